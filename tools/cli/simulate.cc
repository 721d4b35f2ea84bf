#include <iostream>

#include "service/content/message_reader.h"
#include "tools/cli/common.h"

namespace hindsight {
namespace {

// The results go to standard output, so the limit can be far above a server's.
constexpr uint32_t kMaxResultsMib = 1024;

struct SimulateFlags {
  std::string file;
  std::string content = SampleContent();
  std::string record;
};

absl::Status SimulateFile(const SimulateFlags& flags) {
  v1::SimulateRequest request;
  RETURN_IF_ERROR(LoadMessage(flags.file, request));
  ContentCache content(flags.content);
  const v1::MatchSetup& setup = request.setup();
  const auto has_character = [](const v1::Rig& rig) { return !rig.character().empty(); };
  if (setup.has_ruleset_name() || setup.has_level_name() ||
      std::ranges::any_of(setup.ruleset().rigs(), has_character)) {
    content.Reload();
  }
  absl::Status recorded;
  v1::SimulateResponse response;
  {
    std::optional<Recorder> recorder;
    if (!flags.record.empty()) {
      const auto on_loss = [&](RecordingLoss, const std::string& why) {
        recorded = absl::DataLossError(why);
      };
      recorder.emplace(Recorder::Options{.folder = flags.record, .on_loss = on_loss});
    }
    const SessionHost host{.content = &content,
                           .max_message_mib = kMaxResultsMib,
                           .recorder = recorder ? &*recorder : nullptr};
    RETURN_IF_ERROR(Simulate(host, request, response, [](const Session&, const v1::FrameResult&) {
      return absl::OkStatus();
    }));
  }
  RETURN_IF_ERROR(PrintJson(response));
  return recorded;
}

}  // namespace

Run DeclareSimulate(CLI::App& command) {
  const auto flags = std::make_shared<SimulateFlags>();
  command.add_option("file", flags->file, "A SimulateRequest")->required();
  Flag(command, "content", flags->content, "Where named rulesets and levels are");
  Flag(command, "record", flags->record,
       "A folder to record the match into, for replay and inspect");
  return [flags] { return SimulateFile(*flags); };
}

}  // namespace hindsight
