#include <iostream>

#include "tools/cli/common.h"

namespace hindsight {
namespace {

struct InspectFlags {
  std::vector<std::string> files;
  std::string content = SampleContent();
  std::string output;
  ShotSelection selection;
};

absl::Status InspectFiles(const InspectFlags& flags) {
  const std::filesystem::path output =
      flags.output.empty()
          ? std::filesystem::path(flags.files.front()).filename().replace_extension(".html")
          : std::filesystem::path(flags.output);
  RETURN_IF_ERROR(CheckPagePath(output));
  ASSIGN_OR_RETURN(
      const v1::Inspection inspection,
      Inspect({{flags.files.begin(), flags.files.end()}, flags.content}, flags.selection));
  RETURN_IF_ERROR(WritePage(output, InspectorPage(inspection)));
  std::cout << output.string() << " has " << inspection.shots_size() << " shots";
  if (static_cast<uint32_t>(inspection.shots_size()) < inspection.selected_shots()) {
    std::cout << " of " << inspection.selected_shots()
              << "; choose others with --player, --command, --from-seconds and --to-seconds, or "
                 "raise --max-shots";
  }
  std::cout << ".\n";
  return absl::OkStatus();
}

}  // namespace

Run DeclareInspect(CLI::App& command) {
  const auto flags = std::make_shared<InspectFlags>();
  ShotSelection& selection = flags->selection;
  command.add_option("files", flags->files, "A recording, or the parts of a match that moved")
      ->required();
  Flag(command, "output", flags->output,
       "The page to write; by default the recording's name with .html, here");
  Flag(command, "content", flags->content, "Where the level is, if the recording only names it");
  Flag(command, "player", selection.players, "Only these shooters' ids, between commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  Flag(command, "command", selection.commands, "Only these command ids")
      ->delimiter(',')
      ->allow_extra_args(false);
  Flag(command, "from-seconds", selection.from_seconds,
       "Only shots this long after the first frame, or later");
  Flag(command, "to-seconds", selection.to_seconds,
       "Only shots up to this long after the first frame");
  Flag(command, "max-shots", selection.max_shots,
       "The most that go in the page, at about 30 KB each");
  return [flags] { return InspectFiles(*flags); };
}

}  // namespace hindsight
