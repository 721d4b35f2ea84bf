#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace hindsight {

struct CharacterSource {
  std::filesystem::path file;
  std::vector<std::filesystem::path> clip_files;
  // What rigs call it.
  std::string name;
  // As in CharacterImport. They are for a character that has no settings yet.
  std::optional<double> scale;
  std::vector<std::string> axes;
};

// Copies a character into a content folder, and writes its settings if it needs some and has none.
// Nothing is copied unless all of it loads. Returns where it now is.
absl::StatusOr<std::filesystem::path> InstallCharacter(const CharacterSource& source,
                                                       const std::filesystem::path& content);

// A server that watches the folder never sees part of it.
absl::Status WriteWhole(const std::filesystem::path& path, const std::string& bytes);

}  // namespace hindsight
