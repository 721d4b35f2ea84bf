#include "tools/doctor/doctor.h"

#include <iostream>

#include "tools/cli/common.h"
#include "tools/report/text_table.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

struct DoctorFlags {
  std::vector<std::string> files;
  std::string content = SampleContent();
};

const char* LabelOf(Remark::Kind kind) {
  if (kind == Remark::Kind::kFault) return "FAULT    ";
  return kind == Remark::Kind::kSound ? "ok       " : "unknown  ";
}

absl::Status Examine(const DoctorFlags& flags) {
  const auto play = [](Replay& replay, const std::function<absl::Status()>& on_frame) {
    return PlayOut(replay, nullptr, on_frame);
  };
  ASSIGN_OR_RETURN(const Diagnosis diagnosis,
                   Diagnose({{flags.files.begin(), flags.files.end()}, flags.content}, play));
  for (const std::string& note : diagnosis.notes) std::cout << "Note: " << note << ".\n";
  std::cout << "Match " << Quoted(diagnosis.match_id) << " has "
            << Counted(diagnosis.attacks, "attack") << ".\n\n";
  for (const Remark& remark : diagnosis.remarks) {
    std::cout << LabelOf(remark.kind) << Printable(remark.text) << '\n';
  }
  const auto faults = std::ranges::count(diagnosis.remarks, Remark::Kind::kFault, &Remark::kind);
  std::cout << '\n'
            << (faults == 0 ? "Nothing is wrong that it can find"
                            : "It found " + Counted(faults, "fault"))
            << ".\n";
  return absl::OkStatus();
}

}  // namespace

Run DeclareDoctor(CLI::App& command) {
  const auto flags = std::make_shared<DoctorFlags>();
  command.add_option("files", flags->files, "A recording, or the parts of a match that moved")
      ->required();
  Flag(command, "content", flags->content, "Where the level is, if the recording only names it");
  return [flags] { return Examine(*flags); };
}

}  // namespace hindsight
