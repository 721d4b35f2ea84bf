// Which files of a content folder are rulesets, levels and characters.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace hindsight {

// What one of those is read from.
struct ContentSource {
  std::filesystem::path file;
  // The files and folders that its contents depend on.
  std::vector<std::filesystem::path> depends_on;
  // Why it cannot be used, whatever is in it.
  absl::Status fault;
};

// By name, in lower case.
using ContentSources = std::map<std::string, ContentSource>;

ContentSources ListRulesets(const std::filesystem::path& folder);
ContentSources ListCharacters(const std::filesystem::path& folder);
ContentSources ListLevels(const std::filesystem::path& folder);

absl::Status FaultOfFolder(const std::filesystem::path& folder);
// Why a folder such as `rulesets/` cannot be used, if so. One that has never held anything may be
// absent.
absl::Status FaultOfSubfolder(const std::filesystem::path& folder, bool had_files);

}  // namespace hindsight
