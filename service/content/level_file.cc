#include "service/content/level_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "hindsight/v1/files.pb.h"
#include "service/base/status_macros.h"
#include "service/content/message_reader.h"
#include "service/content/obj_text.h"
#include "service/content/text.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

constexpr uint32_t kLevelImportFormatVersion = 1;

// For each of the game's axes, the file's direction, at the import's scale.
using AxisMap = std::array<Vec3, 3>;

absl::Status Fault(const std::filesystem::path& path, absl::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", message));
}

absl::StatusOr<AxisMap> ReadAxes(const v1::LevelImport& import, const std::filesystem::path& path) {
  const double scale = import.has_scale() ? import.scale() : 1;
  if (!(scale > 0 && InRange(scale))) return Fault(path, "scale must be above 0, and at most 1e9");
  AxisMap axes = {{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
  if (import.axes().empty()) return axes;
  Vec3 used;
  for (int i = 0; i < 3 && import.axes_size() == 3; ++i) {
    absl::string_view name = absl::StripPrefix(import.axes(i), "+");
    const bool negated = absl::ConsumePrefix(&name, "-");
    const double sign = negated ? -1 : 1;
    const int axis = name.size() == 1 ? absl::ascii_tolower(name[0]) - 'x' : -1;
    axes[i] = AlongAxis(axis, sign * scale);
    used = used + AlongAxis(axis, 1);
  }
  if (used != Splat(1)) return Fault(path, "axes must name x, y and z once each, as in [x, -z, y]");
  return axes;
}

// Each material's surface, or nothing for one that is ignored.
absl::StatusOr<std::vector<std::optional<std::string>>> ReadSurfaces(
    const aiScene& scene, const v1::LevelImport& import, const std::filesystem::path& path) {
  std::vector<std::string> materials;
  for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    aiString name;
    material->Get(AI_MATKEY_NAME, name);
    // A name in some legacy code page must still be valid in a result.
    const std::string text = DecodeText(name.C_Str(), "ISO-8859-1").value_or("");
    materials.push_back(text == AI_DEFAULT_MATERIAL_NAME ? "" : text);
  }
  std::vector<std::optional<std::string>> surfaces(materials.begin(), materials.end());
  const auto rename = [&](const std::string& material, const std::optional<std::string>& surface) {
    bool found = false;
    for (size_t i = 0; i < materials.size(); ++i) {
      if (!absl::EqualsIgnoreCase(materials[i], material)) continue;
      surfaces[i] = surface;
      found = true;
    }
    return found ? absl::OkStatus()
                 : Fault(path, absl::StrCat("the mesh has no material ", Quoted(material),
                                            DidYouMean(material, materials)));
  };
  for (const auto* entry : SortedEntries(import.surfaces())) {
    RETURN_IF_ERROR(rename(entry->first, entry->second));
  }
  for (const std::string& material : import.ignore_materials()) {
    RETURN_IF_ERROR(rename(material, std::nullopt));
  }
  return surfaces;
}

// False if a corner is out of range.
bool AddFaces(const aiMesh& mesh, const aiMatrix4x4t<double>& placement, const AxisMap& axes,
              LevelGeometry& geometry) {
  // Mirroring reverses the winding, which penetration depends on, so the corners are reversed too.
  const bool mirrored =
      (Dot(Cross(axes[0], axes[1]), axes[2]) < 0) != (placement.Determinant() < 0);
  for (const aiFace& source : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (source.mNumIndices != 3) continue;  // points and lines survive triangulation
    LevelGeometry::Face& face =
        geometry.faces.emplace_back(LevelGeometry::Face{{}, mesh.mMaterialIndex});
    for (size_t i = 0; i < face.corners.size(); ++i) {
      // `corners` holds x, y and z for each of the three corners in turn.
      const size_t corner = mirrored ? 2 - i / 3 : i / 3;
      const aiVector3D& local = mesh.mVertices[source.mIndices[corner]];
      const aiVector3t<double> v = placement * aiVector3t<double>(local.x, local.y, local.z);
      const double coordinate = Dot(axes[i % 3], {v.x, v.y, v.z});
      if (!InRange(coordinate)) return false;
      face.corners[i] = static_cast<float>(coordinate);
    }
  }
  return true;
}

absl::StatusOr<const aiScene*> ReadScene(const std::filesystem::path& path,
                                         Assimp::Importer& importer) {
  constexpr unsigned kSteps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
  const aiScene* scene = nullptr;
  if (absl::EqualsIgnoreCase(path.extension().string(), ".obj")) {
    absl::StatusOr<std::string> text = ReadFile(path);
    if (text.ok()) text = PlainObj(*text);
    if (!text.ok()) return Fault(path, text.status().message());
    scene = importer.ReadFileFromMemory(text->data(), text->size(), kSteps, "obj");
  } else {
    scene = importer.ReadFile(path.string(), kSteps);
  }
  if (scene != nullptr) return scene;
  const absl::Status pointer = RefuseLfsPointer(ReadFile(path).value_or(""));
  return Fault(path, pointer.ok() ? importer.GetErrorString() : pointer.message());
}

}  // namespace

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
  if (error) return Fault(mesh, "its folder cannot be listed: " + error.message());
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<std::filesystem::path> MeshBeside(const std::filesystem::path& file) {
  const auto meshes = FilesBeside(file, {".obj", ".glb", ".gltf", ".fbx"});
  if (!meshes.ok() || meshes->empty()) return std::nullopt;
  return meshes->front();
}

std::vector<std::filesystem::path> LevelFiles(const std::filesystem::path& mesh) {
  std::vector<std::filesystem::path> files = {mesh};
  if (const auto beside = FilesBeside(mesh, {".yaml", ".yml", ".bin"}); beside.ok()) {
    files.insert(files.end(), beside->begin(), beside->end());
  }
  return files;
}

absl::StatusOr<std::shared_ptr<const Level>> LoadLevel(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const auto settings, FilesBeside(path, {".yaml", ".yml"}));
  if (settings.size() > 1) {
    return Fault(path, absl::StrCat("both ", settings[0].string(), " and ", settings[1].string(),
                                    " say how to read it"));
  }
  v1::LevelImport import;
  const std::filesystem::path& beside = settings.empty() ? path : settings.front();
  if (!settings.empty()) RETURN_IF_ERROR(LoadMessage(beside, import, OnlyComments::kIsEmptyMap));
  if (import.format_version() > kLevelImportFormatVersion) {
    return Fault(beside, absl::StrCat("format_version: this release reads formats up to ",
                                      kLevelImportFormatVersion));
  }
  ASSIGN_OR_RETURN(const AxisMap axes, ReadAxes(import, beside));

  Assimp::Importer importer;
  ASSIGN_OR_RETURN(const aiScene* scene, ReadScene(path, importer));
  ASSIGN_OR_RETURN(const auto surfaces, ReadSurfaces(*scene, import, beside));
  LevelGeometry geometry;
  for (const std::optional<std::string>& surface : surfaces) {
    geometry.surfaces.push_back(surface.value_or(""));
  }
  // Assimp can place the nodes itself, but leaves a mirrored one inside out.
  std::vector<std::pair<const aiNode*, aiMatrix4x4t<double>>> nodes = {{scene->mRootNode, {}}};
  for (size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i].first;
    const aiMatrix4x4t<double> placement =
        nodes[i].second * static_cast<aiMatrix4x4t<double>>(node.mTransformation);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      nodes.emplace_back(child, placement);
    }
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& mesh = *scene->mMeshes[index];
      if (surfaces[mesh.mMaterialIndex] && !AddFaces(mesh, placement, axes, geometry)) {
        return Fault(path, "a vertex is not finite, or is beyond 1e9");
      }
    }
  }
  if (geometry.faces.empty()) return Fault(path, "it has no triangles");
  return Level::Build(std::move(geometry));
}

}  // namespace hindsight
