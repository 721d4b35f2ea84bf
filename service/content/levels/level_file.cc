#include "service/content/levels/level_file.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "hindsight/v1/files.pb.h"
#include "service/base/status_macros.h"
#include "service/content/levels/heightmap_file.h"
#include "service/content/levels/level_wire.h"
#include "service/content/levels/mesh_settings.h"
#include "service/content/levels/scene_placement.h"
#include "service/content/model_readers.h"
#include "service/content/text.h"
#include "service/formats/packed_level.h"

namespace hindsight {
namespace {

using LevelSettings = MeshSettings<v1::LevelImport>;

absl::StatusOr<LevelGeometry> LoadMesh(const std::filesystem::path& path,
                                       const LevelSettings& settings, FileProblems& problems) {
  ASSIGN_OR_RETURN(const MeshScene scene,
                   InFile(path, ReadMeshModel(path, settings.import.geometry())));
  for (const std::string& warning : scene.warnings) problems.Warn({path.string()}, warning);
  ASSIGN_OR_RETURN(const SceneSettings resolved,
                   InFile(settings.file, ResolveSettings(settings.import, scene)));
  return InFile(path, PlaceScene(scene, resolved));
}

// Nothing if it is outside the level's folder.
std::optional<std::filesystem::path> HeightmapPath(const LevelSettings& settings,
                                                   const v1::LevelImport::Heightmap& heightmap) {
  const std::filesystem::path name =
      std::filesystem::path(absl::StrReplaceAll(heightmap.file(), {{"\\", "/"}}))
          .lexically_normal();
  if (name.empty() || name.is_absolute() || *name.begin() == "..") return std::nullopt;
  return settings.file.parent_path() / name;
}

absl::Status AddHeightmaps(const LevelSettings& settings, LevelGeometry& geometry) {
  uint64_t primitives = geometry.solids.size() + geometry.faces.size();
  for (const v1::LevelImport::Heightmap& heightmap : settings.import.heightmaps()) {
    const std::optional<std::filesystem::path> path = HeightmapPath(settings, heightmap);
    std::error_code error;
    const uintmax_t size = path ? std::filesystem::file_size(*path, error) : 0;
    if (!path || error) {
      return FaultInFile(settings.file,
                         "the level's folder has no file " + Quoted(heightmap.file()));
    }
    std::ifstream file(*path, std::ios::binary);
    ASSIGN_OR_RETURN(Heightfield heightfield, InFile(*path, ReadHeightmap(file, size, heightmap)));
    primitives += PrimitivesInHeights(heightfield.grid().heights.size());
    if (const absl::Status within = CheckPrimitiveCount(primitives); !within.ok()) {
      return FaultInFile(settings.file, within.message());
    }
    geometry.terrains.push_back(
        {std::move(heightfield), static_cast<uint32_t>(geometry.surfaces.size())});
    geometry.surfaces.push_back(heightmap.surface());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Level>> LoadPackedLevel(const std::filesystem::path& path) {
  constexpr size_t kMaxPackedMebibytes = 2047;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxPackedMebibytes));
  RETURN_IF_ERROR(RefuseLfsPointer(bytes));
  return BuildPackedLevel(bytes, kMaxFilePrimitives);
}

}  // namespace

bool IsPackedLevelFile(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.extension().string()) == kPackedLevelExtension;
}

bool IsMeshFile(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return extension == ".obj" || extension == ".glb" || extension == ".gltf" || extension == ".fbx";
}

absl::StatusOr<std::vector<std::filesystem::path>> FilesBeside(
    const std::filesystem::path& mesh, std::initializer_list<const char*> extensions) {
  std::vector<std::filesystem::path> found;
  std::error_code error;
  std::filesystem::directory_iterator entry(mesh.has_parent_path() ? mesh.parent_path() : ".",
                                            error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    for (const char* extension : extensions) {
      const std::string name = mesh.stem().string() + extension;
      if (absl::EqualsIgnoreCase(entry->path().filename().string(), name)) {
        found.push_back(entry->path());
      }
    }
  }
  if (error) return FaultInFile(mesh, "its folder cannot be listed: " + error.message());
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<std::filesystem::path> MeshBeside(const std::filesystem::path& file) {
  const auto meshes = FilesBeside(file, {".obj", ".glb", ".gltf", ".fbx"});
  if (!meshes.ok() || meshes->empty()) return std::nullopt;
  return meshes->front();
}

std::vector<std::filesystem::path> LevelFiles(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> files = {path};
  if (const auto beside = FilesBeside(path, {".yaml", ".yml", ".bin"}); beside.ok()) {
    files.insert(files.end(), beside->begin(), beside->end());
  }
  if (const absl::StatusOr<LevelSettings> settings = LoadMeshSettings<v1::LevelImport>(path);
      settings.ok()) {
    for (const v1::LevelImport::Heightmap& heightmap : settings->import.heightmaps()) {
      if (const auto file = HeightmapPath(*settings, heightmap)) files.push_back(*file);
    }
  }
  return files;
}

absl::StatusOr<std::shared_ptr<const Level>> LoadLevel(const std::filesystem::path& path,
                                                       Warnings* warnings) {
  if (IsPackedLevelFile(path)) return InFile(path, LoadPackedLevel(path));
  ASSIGN_OR_RETURN(const LevelSettings settings, LoadMeshSettings<v1::LevelImport>(path));
  FileProblems problems;
  LevelGeometry geometry;
  if (IsMeshFile(path)) {
    ASSIGN_OR_RETURN(geometry, LoadMesh(path, settings, problems));
  } else {
    // Otherwise a misnamed file would go unnoticed, and its mesh would load unscaled.
    v1::LevelImport for_mesh = settings.import;
    for_mesh.clear_heightmaps();
    for_mesh.clear_format_version();
    if (settings.import.heightmaps().empty() || for_mesh.ByteSizeLong() > 0) {
      return FaultInFile(path, "no mesh has its name; the settings of NAME.obj go in NAME.yaml");
    }
  }
  RETURN_IF_ERROR(AddHeightmaps(settings, geometry));
  std::shared_ptr<const Level> level = Level::Build(std::move(geometry));
  if (level->primitive_count() == 0) return FaultInFile(path, "it has no triangles");
  problems.AppendWarningsTo(warnings);
  return level;
}

}  // namespace hindsight
