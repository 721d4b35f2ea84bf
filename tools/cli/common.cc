#include "tools/cli/common.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace hindsight {

std::string WithoutLeadingZeros(std::string number) {
  while (number.size() > 1 && number[0] == '0' && absl::ascii_isdigit(number[1])) {
    number.erase(0, 1);
  }
  return number;
}

std::string VariableFor(const CLI::App& command, const std::string& name) {
  const bool is_plain = command.get_name() == "serve" || name == "content";
  const std::string words = is_plain ? name : command.get_name() + "-" + name;
  return "HINDSIGHT_" + absl::StrReplaceAll(absl::AsciiStrToUpper(words), {{"-", "_"}});
}

void FlagThatMayBeEmpty(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help) {
  Flag(command, name, value, help);
  const char* const variable = std::getenv(VariableFor(command, name).c_str());
  if (variable != nullptr && *variable == '\0') value.clear();
}

std::string SampleContent() {
  std::error_code ignored;
  return (std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
          "share/hindsight/content")
      .string();
}

absl::Status CheckPagePath(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path.has_parent_path() && !std::filesystem::is_directory(path.parent_path(), ignored)) {
    return absl::NotFoundError(
        absl::StrCat("cannot write ", path.string(), ": its folder does not exist"));
  }
  char first = '<';
  if (std::filesystem::is_regular_file(path, ignored)) std::ifstream(path) >> first;
  if (first == '<') return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the page would overwrite ", path.string(), ", which is not a page"));
}

absl::Status WritePage(const std::filesystem::path& path, const std::string& html) {
  RETURN_IF_ERROR(CheckPagePath(path));
  std::ofstream file(path, std::ios::binary);
  file << html << std::flush;
  if (file) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("cannot write ", path.string(), ": ", std::generic_category().message(errno)));
}

absl::Status LoadContentFolder(const std::filesystem::path& folder, const ContentOptions& options,
                               Warnings& warnings) {
  ContentCache content(std::filesystem::proximate(folder), options);
  const ContentCache::ReloadReport report = content.Reload();
  warnings = report.warnings;
  if (report.loaded + report.broken == 0) {
    return absl::NotFoundError(
        absl::StrCat(folder.string(), " has nothing in rulesets/ or levels/"));
  }
  if (report.failures.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrJoin(report.failures, "\n", [](std::string* out, const absl::Status& failure) {
        absl::StrAppend(out, failure.message());
      }));
}

absl::Status PrintJson(const google::protobuf::Message& message) {
  ASSIGN_OR_RETURN(const std::string json, ToJson(message, JsonLayout::kIndented));
  std::cout << json;
  return absl::OkStatus();
}

absl::Status PlayOut(Replay& replay, TraceObserver* observer,
                     const std::function<absl::Status()>& on_frame) {
  constexpr size_t kBarWidth = 40;
  constexpr std::chrono::milliseconds kRedrawInterval{100};
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  auto next_draw = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  absl::StatusOr<bool> more = true;
  while (true) {
    more = replay.Next(observer);
    if (!more.ok() || !*more) break;
    RETURN_IF_ERROR(on_frame());
    if (!on_terminal || std::chrono::steady_clock::now() < next_draw) continue;
    next_draw += kRedrawInterval;
    const std::string bar(static_cast<size_t>(replay.progress() * kBarWidth), '#');
    std::cerr << absl::StrFormat("\r[%-40s] %d frames", bar, replay.frames());
  }
  if (on_terminal) std::cerr << "\r\x1b[K";
  if (more.ok()) return absl::OkStatus();
  return {more.status().code(),
          absl::StrCat(more.status().message(), " (after ", replay.frames(), " frames)")};
}

absl::StatusOr<v1::Inspection> Inspect(const Replay::Options& recording,
                                       const InspectorOptions& options) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Replay> replay, Replay::Open(recording));
  Inspector inspector(*replay, options);
  RETURN_IF_ERROR(PlayOut(*replay, &inspector, [&] {
    inspector.AddFrame();
    return absl::OkStatus();
  }));
  return std::move(inspector).Finish();
}

}  // namespace hindsight
