#include "service/content/levels/scene_placement.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "service/base/status_macros.h"
#include "service/content/levels/mesh_settings.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

// Nothing if it is out of range.
std::optional<Shape> PlaceSolid(const MeshScene::Solid& solid, const Affine& to_game) {
  if (const auto* capsule = std::get_if<Capsule>(&solid.shape)) {
    const Capsule placed{to_game.ToParent(capsule->a), to_game.ToParent(capsule->b),
                         capsule->radius * Length(to_game.axes[0])};
    if (!InRange(placed.a) || !InRange(placed.b) || !InRange(placed.radius)) return std::nullopt;
    return placed;
  }
  const auto [axes, center] = to_game * std::get<Affine>(solid.shape);
  const Vec3 half{Length(axes[0]), Length(axes[1]), Length(axes[2])};
  const std::optional<Vec3> x = UnitVector(axes[0]);
  const std::optional<Vec3> y = UnitVector(axes[1]);
  if (!InRange(center) || !InRange(half) || !x || !y) return std::nullopt;
  // A box is its own mirror image, so its third axis may point either way.
  return Box{{center, RotationOnto(*x, *y, Cross(*x, *y))}, half};
}

// False if a corner is out of range.
bool PlaceInstance(const MeshScene::Instance& instance, const IndexedMesh& mesh,
                   const SceneSettings& settings, LevelGeometry& geometry) {
  // Mirroring reverses the winding, which penetration depends on, so the corners are reversed too.
  const bool is_mirrored = settings.to_game.is_mirror() != instance.placement.is_mirror();
  for (const IndexedMesh::Face& source : mesh.faces) {
    const uint32_t material = instance.MaterialOf(source);
    if (!settings.surfaces[material]) continue;
    LevelGeometry::Face& face = geometry.faces.emplace_back(LevelGeometry::Face{{}, material});
    for (int corner = 0; corner < 3; ++corner) {
      const Vertex& local = mesh.vertices[source.corners[is_mirrored ? 2 - corner : corner]];
      const Vec3 point = settings.to_game.ToParent(instance.placement.ToParent(ToVec3(local)));
      if (!InRange(point)) return false;
      for (int axis = 0; axis < 3; ++axis) {
        face.corners[corner * 3 + axis] = static_cast<float>(point[axis]);
      }
    }
  }
  return true;
}

}  // namespace

absl::StatusOr<SceneSettings> ResolveSettings(const v1::LevelImport& import,
                                              const MeshScene& scene) {
  SceneSettings settings{.surfaces = {scene.materials.begin(), scene.materials.end()}};
  ASSIGN_OR_RETURN(settings.to_game, ToGameSpace(import));
  absl::flat_hash_map<std::string, std::vector<size_t>> by_name;
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    by_name[absl::AsciiStrToLower(scene.materials[i])].push_back(i);
  }
  const auto rename = [&](const std::string& material, const std::optional<std::string>& surface) {
    const auto found = by_name.find(absl::AsciiStrToLower(material));
    if (found == by_name.end()) {
      return absl::InvalidArgumentError(absl::StrCat("the mesh has no material ", Quoted(material),
                                                     DidYouMean(material, scene.materials)));
    }
    for (const size_t i : found->second) settings.surfaces[i] = surface;
    return absl::OkStatus();
  };
  for (const auto* entry : SortedEntries(import.surfaces())) {
    RETURN_IF_ERROR(rename(entry->first, entry->second));
  }
  for (const std::string& material : import.ignore_materials()) {
    RETURN_IF_ERROR(rename(material, std::nullopt));
  }
  return settings;
}

absl::StatusOr<LevelGeometry> PlaceScene(const MeshScene& scene, const SceneSettings& settings) {
  for (const MeshScene::Skin& skin : scene.skins) {
    if (!settings.surfaces[skin.material]) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "the mesh ", Quoted(skin.name), " is skinned, as a character is, and a level cannot move; ",
        "remove it, or list ", Quoted(scene.materials[skin.material]),
        " in ignore_materials, or give the file to `hindsight import`"));
  }
  uint64_t triangles = 0;
  for (const MeshScene::Instance& instance : scene.instances) {
    triangles += scene.meshes[instance.mesh].faces.size();
  }
  RETURN_IF_ERROR(CheckPrimitiveCount(triangles + scene.solids.size()));

  LevelGeometry geometry;
  for (const std::optional<std::string>& surface : settings.surfaces) {
    geometry.surfaces.push_back(surface.value_or(""));
  }
  geometry.faces.reserve(triangles);
  for (const MeshScene::Instance& instance : scene.instances) {
    if (!PlaceInstance(instance, scene.meshes[instance.mesh], settings, geometry)) {
      return absl::InvalidArgumentError("a vertex is not finite, or is beyond 1e9");
    }
  }
  for (const MeshScene::Solid& solid : scene.solids) {
    if (!settings.surfaces[solid.material]) continue;
    const std::optional<Shape> shape = PlaceSolid(solid, settings.to_game);
    if (!shape) return absl::InvalidArgumentError("a collision shape is beyond 1e9");
    geometry.solids.push_back({*shape, solid.material});
  }
  return geometry;
}

}  // namespace hindsight
