#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <map>
#include "absl/status/statusor.h"
#include "service/content/characters/character_file.h"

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

// How a character goes into a content folder.
struct Installation {
  // Writes nothing.
  static absl::StatusOr<Installation> Plan(const CharacterSource& source,
                                           const std::filesystem::path& content);
  absl::Status Run() const;

  // Where it will be, and what a server will then load. That has its meshes.
  std::filesystem::path file;
  LoadedCharacter loaded;
  // By destination, the file that goes there.
  std::map<std::filesystem::path, std::filesystem::path> copies;
  // Empty if it has settings already, or needs none.
  std::string new_settings;
};

// A server that watches the folder never sees part of it.
absl::Status WriteWhole(const std::filesystem::path& path, const std::string& bytes);

}  // namespace hindsight
