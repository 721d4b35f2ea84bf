// `hindsight prepare`: a content folder with no meshes, characters or workbooks left to read.
#include <fstream>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "service/content/levels/level_wire.h"
#include "service/formats/packed_level.h"
#include "tools/cli/common.h"

namespace hindsight {
namespace {

// Tells a folder that may be replaced from one that holds somebody's work.
constexpr const char* kPreparedMark = ".prepared";

struct PrepareFlags {
  std::string content;
  std::string output;
};

// Their bytes, by their paths in the prepared folder.
using PreparedFiles = std::map<std::filesystem::path, std::string>;

absl::Status CheckPreparedPath(const PrepareFlags& flags) {
  const std::filesystem::path output = flags.output;
  if (!exists(output)) return absl::OkStatus();
  std::error_code ignored;
  const bool is_ours = is_directory(output) && (is_empty(output) || exists(output / kPreparedMark));
  if (is_ours && !equivalent(output, flags.content, ignored)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      flags.output, " would be overwritten; name a new folder, or one that was prepared before"));
}

absl::StatusOr<PreparedFiles> PrepareFiles(const std::filesystem::path& content) {
  PreparedFiles files;
  absl::Status status;
  const auto add_ruleset = [&](const std::string& name, const Rules& rules) {
    const absl::StatusOr<std::string> json = ToJson(SelfContained(rules), JsonLayout::kIndented);
    status.Update(json.status());
    files["rulesets/" + name + ".json"] = json.value_or("");
  };
  const auto add_level = [&](const std::string& name, const Level& level) {
    files["levels/" + name + std::string(kPackedLevelExtension)] = PackLevel(level);
  };
  Warnings warnings;
  const absl::Status loaded =
      LoadContentFolder(content, {.on_ruleset = add_ruleset, .on_level = add_level}, warnings);
  for (const std::string& warning : warnings) std::cerr << warning << '\n';
  RETURN_IF_ERROR(loaded);
  RETURN_IF_ERROR(status);
  return files;
}

absl::Status WritePreparedFile(const std::filesystem::path& path, const std::string& bytes) {
  create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? absl::OkStatus() : absl::UnavailableError("cannot write " + path.string());
}

absl::Status PrepareFolder(const PrepareFlags& flags) {
  RETURN_IF_ERROR(CheckPreparedPath(flags));
  ASSIGN_OR_RETURN(const PreparedFiles files, PrepareFiles(flags.content));
  const std::filesystem::path output = flags.output;
  RETURN_IF_ERROR(WritePreparedFile(output / kPreparedMark,
                                    "`hindsight prepare` replaces rulesets/ and levels/ here.\n"));
  // What has left the content must not linger in the game.
  remove_all(output / "rulesets");
  remove_all(output / "levels");
  for (const auto& [path, bytes] : files) RETURN_IF_ERROR(WritePreparedFile(output / path, bytes));
  std::cout << "Wrote " << files.size() << " files into " << flags.output << '\n';
  return absl::OkStatus();
}

}  // namespace

Run DeclarePrepare(CLI::App& command) {
  const auto flags = std::make_shared<PrepareFlags>();
  command.add_option("content", flags->content, "A content folder")->required();
  command.add_option("output", flags->output, "The folder to write")->required();
  return [flags] { return PrepareFolder(*flags); };
}

}  // namespace hindsight
