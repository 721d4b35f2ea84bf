#include <iostream>

#include "absl/strings/str_format.h"
#include "tools/cli/common.h"
#include "tools/report/text_table.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

struct InspectFlags {
  std::vector<std::string> files;
  std::string content = SampleContent();
  std::string output;
  bool json = false;
  InspectorOptions options;
};

absl::Status InspectFiles(InspectFlags& flags) {
  flags.options.content = flags.content;
  flags.options.is_for_page = !flags.json;
  const Replay::Options recording{{flags.files.begin(), flags.files.end()}, flags.content};
  if (flags.json) {
    if (!flags.output.empty()) {
      return absl::InvalidArgumentError(
          "--json prints to standard output, so it takes no --output");
    }
    ASSIGN_OR_RETURN(const v1::Inspection inspection, Inspect(recording, flags.options));
    return PrintJson(inspection);
  }
  const std::filesystem::path output =
      flags.output.empty()
          ? std::filesystem::path(flags.files.front()).filename().replace_extension(".html")
          : std::filesystem::path(flags.output);
  RETURN_IF_ERROR(CheckPagePath(output));
  ASSIGN_OR_RETURN(const v1::Inspection inspection, Inspect(recording, flags.options));
  RETURN_IF_ERROR(WritePage(output, InspectorPage(inspection)));
  for (const std::string& warning : inspection.warnings()) {
    std::cerr << "Note: " << Printable(warning) << ".\n";
  }
  std::cout << output.string() << " has " << inspection.shots_size() << " shots";
  if (static_cast<uint32_t>(inspection.shots_size()) < inspection.selected_shots()) {
    std::cout << " of " << inspection.selected_shots()
              << "; choose others with --player, --command, --from-seconds and --to-seconds, or "
                 "raise --max-shots";
  }
  std::cout << ".\n";
  return absl::OkStatus();
}

std::string ClockToSeconds(const std::string& text) {
  const std::optional<double> seconds = ParseClock(text);
  if (!seconds) {
    throw CLI::ValidationError(Quoted(text) + " is not seconds, or a time such as 10:15.250");
  }
  return absl::StrFormat("%.17g", *seconds);
}

}  // namespace

Run DeclareInspect(CLI::App& command) {
  const auto flags = std::make_shared<InspectFlags>();
  ShotSelection& selection = flags->options.selection;
  command.add_option("files", flags->files, "A recording, or the parts of a match that moved")
      ->required();
  Flag(command, "output", flags->output,
       "The page to write; by default the recording's name with .html, here");
  Flag(command, "json", flags->json, "Print each shot's account as JSON, and write no page");
  Flag(command, "content", flags->content,
       "Where the characters' meshes are, and the level if the recording only names it");
  Flag(command, "player", selection.players, "Only these shooters' ids, between commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  Flag(command, "command", selection.commands, "Only these command ids")
      ->delimiter(',')
      ->allow_extra_args(false);
  Flag(command, "from-seconds", selection.from_seconds,
       "Only shots this long after the first frame, or later: 615.25, or 10:15.250")
      ->transform(ClockToSeconds);
  Flag(command, "to-seconds", selection.to_seconds,
       "Only shots up to this long after the first frame")
      ->transform(ClockToSeconds);
  Flag(command, "max-shots", selection.max_shots, "The most that are listed");
  Flag(command, "left-handed", flags->options.is_left_handed,
       "Say left and right as in Unreal and Unity, where no hitbox's name tells which is which");
  return [flags] { return InspectFiles(*flags); };
}

}  // namespace hindsight
