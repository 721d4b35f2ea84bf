#include "service/content/model_readers.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "service/base/status_macros.h"
#include "service/content/characters/fbx_character.h"
#include "service/content/characters/gltf_character.h"
#include "service/content/levels/fbx_scene.h"
#include "service/content/levels/gltf1_scene.h"
#include "service/content/levels/gltf_scene.h"
#include "service/content/levels/obj_scene.h"
#include "service/content/text.h"

namespace hindsight {

absl::StatusOr<MeshScene> ReadMeshModel(const std::filesystem::path& path,
                                        v1::LevelImport::Geometry geometry) {
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxMeshMebibytes));
  RETURN_IF_ERROR(RefuseLfsPointer(bytes));
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  const bool is_gltf = extension == ".glb" || extension == ".gltf" || bytes.starts_with(kGlbMagic);
  if (!is_gltf && geometry == v1::LevelImport::GEOMETRY_COLLISION) {
    return absl::InvalidArgumentError("only a glTF file has collision shapes to take alone");
  }
  if (!is_gltf) {
    return extension == ".obj" ? ReadObjScene(std::move(bytes)) : ReadFbxScene(std::move(bytes));
  }
  absl::StatusOr<GltfFile> file = GltfFile::Parse(std::move(bytes), path.parent_path());
  if (absl::IsUnimplemented(file.status())) return ReadGltf1Scene(path);
  RETURN_IF_ERROR(file.status());
  return ReadGltfScene(*file, geometry);
}

absl::StatusOr<CharacterScene> ReadCharacterModel(const std::filesystem::path& path,
                                                  WithMeshes with_meshes) {
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxMeshMebibytes));
  RETURN_IF_ERROR(RefuseLfsPointer(bytes));
  if (absl::EndsWithIgnoreCase(path.string(), ".fbx") && !bytes.starts_with(kGlbMagic)) {
    return ReadFbxCharacter(std::move(bytes), with_meshes);
  }
  absl::StatusOr<GltfFile> file = GltfFile::Parse(std::move(bytes), path.parent_path());
  if (absl::IsUnimplemented(file.status())) {
    return absl::InvalidArgumentError("it is glTF 1; export the character as glTF 2");
  }
  RETURN_IF_ERROR(file.status());
  return ReadGltfCharacter(*file, with_meshes);
}

}  // namespace hindsight
