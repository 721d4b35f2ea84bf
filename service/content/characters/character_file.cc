#include "service/content/characters/character_file.h"

#include "absl/strings/match.h"
#include "service/base/status_macros.h"
#include "service/content/characters/clip_adoption.h"
#include "service/content/characters/scene_conversion.h"
#include "service/content/characters/scene_packing.h"
#include "service/content/file_state.h"
#include "service/content/model_readers.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

bool IsFbxPath(const fs::path& path) { return absl::EndsWithIgnoreCase(path.string(), ".fbx"); }

fs::path ClipFolderOf(const fs::path& path) { return fs::path(path).replace_extension(); }

absl::Status AddClipFile(const fs::path& path, const fs::path& character_path,
                         CharacterScene& scene) {
  ASSIGN_OR_RETURN(CharacterScene other, ReadCharacterScene(path, WithMeshes::kNo));
  if (IsFbxPath(path) != IsFbxPath(character_path)) {
    return FaultInFile(path,
                       "a character and its clips must both be glTF or both be FBX, since "
                       "converting turns the joints' axes");
  }
  if (other.clips.empty()) return FaultInFile(path, "it has no clips");
  // Mixamo and others give the one clip of every file the same name.
  if (other.clips.size() == 1) {
    ASSIGN_OR_RETURN(other.clips.front().name, InFile(path, DecodeText(path.stem().string())));
  }
  const absl::Status adopted = AdoptClips(std::move(other), scene);
  return adopted.ok() ? adopted : FaultInFile(path, adopted.message());
}

}  // namespace

bool IsCharacterFile(const fs::path& path) {
  return IsMeshFile(path) && !absl::EndsWithIgnoreCase(path.string(), ".obj");
}

std::vector<fs::path> CharacterFiles(const fs::path& path) {
  std::vector<fs::path> files = {path, ClipFolderOf(path)};
  if (const auto beside = FilesBeside(path, {".yaml", ".yml"}); beside.ok()) {
    files.insert(files.end(), beside->begin(), beside->end());
  }
  if (!absl::EndsWithIgnoreCase(path.string(), ".gltf")) return files;
  // Its buffers may have any names.
  for (const fs::path& other : VisibleIn(path.parent_path())) {
    if (absl::EndsWithIgnoreCase(other.string(), ".bin")) files.push_back(other);
  }
  return files;
}

absl::StatusOr<CharacterScene> ReadCharacterScene(const fs::path& path, WithMeshes with_meshes) {
  if (!IsCharacterFile(path)) {
    return FaultInFile(path, "a character must be a .glb, .gltf or .fbx file");
  }
  ASSIGN_OR_RETURN(CharacterScene scene, InFile(path, ReadCharacterModel(path, with_meshes)));
  if (scene.clips.size() > kMaxClips) {
    return FaultInFile(path, absl::StrCat("it has over ", kMaxClips, " clips"));
  }
  MakeNamesUnique(scene);
  return scene;
}

std::vector<fs::path> ClipFilesOf(const fs::path& path) {
  std::vector<fs::path> files = VisibleIn(ClipFolderOf(path));
  std::erase_if(files, std::not_fn(IsCharacterFile));
  return files;
}

absl::StatusOr<LoadedCharacter> AssembleCharacter(
    const fs::path& path, CharacterScene scene, std::span<const fs::path> clip_files,
    const MeshSettings<v1::CharacterImport>& settings) {
  LoadedCharacter loaded{.scene = std::move(scene), .settings = settings.import};
  ASSIGN_OR_RETURN(loaded.to_game, InFile(settings.file, ToGameSpace(settings.import)));
  for (const fs::path& file : clip_files) {
    RETURN_IF_ERROR(AddClipFile(file, path, loaded.scene));
    if (loaded.scene.clips.size() > kMaxClips) break;
  }
  ConvertScene(loaded.to_game, loaded.scene);
  const auto character = Character::Unpack(PackScene(loaded.scene));
  // Only now is it worth finding out whether the fault is in one of those.
  for (size_t i = 0; i < clip_files.size() && !character.ok(); ++i) {
    ASSIGN_OR_RETURN(const CharacterScene alone,
                     ReadCharacterScene(clip_files[i], WithMeshes::kNo));
    RETURN_IF_ERROR(InFile(clip_files[i], Character::Unpack(PackScene(alone))).status());
  }
  ASSIGN_OR_RETURN(loaded.character, InFile(path, character));
  return loaded;
}

absl::StatusOr<LoadedCharacter> LoadCharacter(const fs::path& path) {
  ASSIGN_OR_RETURN(const auto settings, LoadMeshSettings<v1::CharacterImport>(path));
  ASSIGN_OR_RETURN(CharacterScene scene, ReadCharacterScene(path, WithMeshes::kNo));
  return AssembleCharacter(path, std::move(scene), ClipFilesOf(path), settings);
}

}  // namespace hindsight
