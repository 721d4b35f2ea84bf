#include <iostream>

#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"
#include "tools/replay/comparison.h"
#include "tools/replay/player_report.h"

namespace hindsight {
namespace {

struct ReplayFlags {
  std::vector<std::string> files;
  std::string content = SampleContent();
  std::string rules;
  bool report = false;
  bool last_frame = false;
  uint32_t max_rows = 40;
};

absl::Status ReplayFiles(const ReplayFlags& flags) {
  Replay::Options options{{flags.files.begin(), flags.files.end()}, flags.content};
  ASSIGN_OR_RETURN(const std::unique_ptr<Replay> replay, Replay::Open(options));
  std::unique_ptr<Replay> other;
  if (!flags.rules.empty()) {
    ASSIGN_OR_RETURN(const auto rules, LoadRuleset(flags.rules));
    options.rules = SelfContained(*rules);
    ASSIGN_OR_RETURN(other, Replay::Open(options));
  }
  PlayerReport report;
  Comparison comparison;
  RETURN_IF_ERROR(PlayOut(*replay, nullptr, [&] {
    if (flags.report) report.Add(replay->match().scene(), replay->frame(), replay->result());
    if (!other) return absl::OkStatus();
    RETURN_IF_ERROR(other->Next().status());
    comparison.Add(replay->frame(), replay->result(), other->result());
    return absl::OkStatus();
  }));

  for (const std::string& note : replay->notes()) std::cout << "Note: " << note << ".\n";
  if (replay->partly_checked_frames() > 0) {
    std::cout << "Note: another engine version recorded " << replay->partly_checked_frames()
              << " of the frames, so only their main values can be checked.\n";
  }
  if (flags.last_frame) {
    const std::optional<absl::Status> last = replay->PlayLastFrame();
    if (!last) return absl::NotFoundError("the recording does not end with a frame that failed");
    std::cout << "Here, the last frame gives " << last->ToString() << ".\n";
  }
  if (flags.report) std::cout << report.Table().Aligned() << '\n';
  if (other) std::cout << comparison.Describe(flags.max_rows) << '\n';
  if (replay->differing_frames() > 0) {
    return absl::DataLossError(
        absl::StrCat(replay->differing_frames(), " of ", replay->frames(),
                     " frames differ from the recording, the first being frame ",
                     replay->first_differing_frame()));
  }
  std::cout << "Match " << Quoted(replay->header().setup().match_id()) << ": all "
            << replay->frames() << " frames give the recorded results.\n";
  return absl::OkStatus();
}

}  // namespace

Run DeclareReplay(CLI::App& command) {
  const auto flags = std::make_shared<ReplayFlags>();
  command.add_option("files", flags->files, "A recording, or the parts of a match that moved")
      ->required();
  Flag(command, "content", flags->content,
       "Where the level is, if it is neither in the recording nor beside it");
  Flag(command, "rules", flags->rules,
       "A ruleset file: show what it would have made of the same input");
  Flag(command, "max-rows", flags->max_rows, "How many differing commands --rules lists");
  Flag(command, "report", flags->report, "Sum up each player");
  Flag(command, "last-frame", flags->last_frame,
       "Also run the frame that the match failed at, which may have crashed a server");
  return [flags] { return ReplayFiles(*flags); };
}

}  // namespace hindsight
