#include "service/content/characters/character_file.h"

#include "absl/strings/match.h"
#include "service/base/status_macros.h"
#include "service/content/characters/fbx_character.h"
#include "service/content/characters/gltf_character.h"
#include "service/content/file_state.h"
#include "service/content/levels/mesh_settings.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

bool IsFbxPath(const fs::path& path) { return absl::EndsWithIgnoreCase(path.string(), ".fbx"); }

fs::path ClipFolderOf(const fs::path& path) { return fs::path(path).replace_extension(); }

absl::StatusOr<CharacterScene> ParseCharacter(const fs::path& path, WithMeshes with_meshes) {
  if (!IsCharacterFile(path)) {
    return absl::InvalidArgumentError("a character must be a .glb, .gltf or .fbx file");
  }
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxMeshMebibytes));
  RETURN_IF_ERROR(RefuseLfsPointer(bytes));
  if (IsFbxPath(path) && !bytes.starts_with(kGlbMagic)) {
    return ReadFbxCharacter(std::move(bytes), with_meshes);
  }
  absl::StatusOr<GltfFile> file = GltfFile::Parse(std::move(bytes), path.parent_path());
  if (absl::IsUnimplemented(file.status())) {
    return absl::InvalidArgumentError("it is glTF 1; export the character as glTF 2");
  }
  RETURN_IF_ERROR(file.status());
  return ReadGltfCharacter(*file, with_meshes);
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
  ASSIGN_OR_RETURN(CharacterScene scene, InFile(path, ParseCharacter(path, with_meshes)));
  if (scene.clips.size() > kMaxClips) {
    return FaultInFile(path, absl::StrCat("it has over ", kMaxClips, " clips"));
  }
  MakeNamesUnique(scene);
  return scene;
}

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

absl::StatusOr<LoadedCharacter> LoadCharacter(const fs::path& path, WithMeshes with_meshes) {
  ASSIGN_OR_RETURN(const auto settings, LoadMeshSettings<v1::CharacterImport>(path));
  LoadedCharacter loaded{.settings = settings.import};
  ASSIGN_OR_RETURN(loaded.to_game, InFile(settings.file, ToGameSpace(settings.import)));
  ASSIGN_OR_RETURN(loaded.scene, ReadCharacterScene(path, with_meshes));
  for (const fs::path& file : VisibleIn(ClipFolderOf(path))) {
    if (IsCharacterFile(file)) RETURN_IF_ERROR(AddClipFile(file, path, loaded.scene));
    if (loaded.scene.clips.size() > kMaxClips) break;
  }
  ConvertScene(loaded.to_game, loaded.scene);
  ASSIGN_OR_RETURN(loaded.character, InFile(path, Character::Unpack(PackScene(loaded.scene))));
  return loaded;
}

}  // namespace hindsight
