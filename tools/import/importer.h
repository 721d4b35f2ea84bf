#pragma once

#include "hindsight/v1/preview.pb.h"
#include "tools/import/install.h"

namespace hindsight {

struct ImportedCharacter {
  std::filesystem::path character_file;
  std::filesystem::path rig_file;
  // Otherwise the rig was there already, and has been left as it was.
  bool is_newly_fitted = false;
  size_t joint_count = 0;
  size_t clip_count = 0;
  // At rest, in the game's units.
  double height = 0;
  std::vector<std::string> ignored_meshes;
  // It has its mesh and its clips only if they were asked for.
  v1::CharacterPreview preview;
};

// Puts a character into a content folder, fits it a rig if it has none, and measures the rig.
// Nothing is written unless the character loads, and fits any rig that it has.
absl::StatusOr<ImportedCharacter> ImportCharacter(const CharacterSource& source,
                                                  const std::filesystem::path& content,
                                                  bool with_page);

}  // namespace hindsight
