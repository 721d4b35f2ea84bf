#include "service/content/content_folder.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "service/content/characters/character_file.h"
#include "service/content/file_state.h"
#include "service/content/levels/level_file.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

bool HasExtension(const fs::path& path, absl::string_view extension) {
  return absl::EqualsIgnoreCase(path.extension().string(), extension);
}
bool IsYamlFile(const fs::path& path) {
  return HasExtension(path, ".yaml") || HasExtension(path, ".yml");
}
bool IsRulesetFile(const fs::path& path) { return IsYamlFile(path) || HasExtension(path, ".json"); }

// A .yaml with no mesh of its name is a level of heightmaps, or else a broken one.
bool IsLevelFile(const fs::path& path) {
  return IsMeshFile(path) || IsPackedLevelFile(path) || (IsYamlFile(path) && !MeshBeside(path));
}

ContentSources ListSources(const fs::path& folder, bool (*is_wanted)(const fs::path&)) {
  ContentSources sources;
  for (const fs::path& path : VisibleIn(folder)) {
    if (!is_wanted(path)) continue;
    ContentSource& source = sources[absl::AsciiStrToLower(path.stem().string())];
    source.depends_on.push_back(path);
    if (!source.file.empty()) {
      source.fault = absl::InvalidArgumentError(
          absl::StrCat(source.file.string(), " and ", path.string(), " have one name"));
      continue;
    }
    source.file = path;
    // No match could ask for it, and Prometheus refuses a whole scrape for one such label.
    if (!DecodeText(" " + path.stem().string()).ok()) {
      source.fault =
          absl::InvalidArgumentError(path.string() + ": its name is not UTF-8; rename it");
    }
  }
  return sources;
}

}  // namespace

ContentSources ListRulesets(const fs::path& folder) {
  ContentSources sources = ListSources(folder, IsRulesetFile);
  // A ruleset may include any file in the folder and name any character, so any change reloads them
  // all. That is quick.
  for (auto& [key, source] : sources) {
    source.depends_on = {folder, folder.parent_path() / "characters"};
  }
  return sources;
}

ContentSources ListCharacters(const fs::path& folder) {
  ContentSources sources = ListSources(folder, IsCharacterFile);
  for (auto& [key, source] : sources) {
    if (source.fault.ok()) source.depends_on = CharacterFiles(source.file);
  }
  return sources;
}

ContentSources ListLevels(const fs::path& folder) {
  ContentSources sources = ListSources(folder, IsLevelFile);
  for (auto& [key, source] : sources) {
    if (source.fault.ok()) source.depends_on = LevelFiles(source.file);
  }
  return sources;
}

absl::Status FaultOfFolder(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder, ignored)
             ? absl::OkStatus()
             : absl::NotFoundError(folder.string() + " is not a folder");
}

absl::Status FaultOfSubfolder(const fs::path& folder, bool had_files) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (!error) return absl::OkStatus();
  if (had_files || error != std::errc::no_such_file_or_directory) {
    return absl::NotFoundError(
        absl::StrCat(folder.string(), " cannot be listed: ", error.message(),
                     had_files ? "; what it held stays in use until it is back, even empty" : ""));
  }
  for (const fs::path& other : VisibleIn(folder.parent_path())) {
    if (other != folder &&
        absl::EqualsIgnoreCase(other.filename().string(), folder.filename().string())) {
      return absl::NotFoundError(absl::StrCat(other.string(), " must be named in lower case"));
    }
  }
  return absl::OkStatus();
}

}  // namespace hindsight
