#include "service/content/levels/gltf_scene.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "absl/strings/match.h"
#include "service/base/status_macros.h"
#include "service/content/gltf/gltf_accessor.h"
#include "service/content/gltf/gltf_nodes.h"
#include "service/content/levels/collider_shapes.h"
#include "service/content/levels/gltf_colliders.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

bool IsUnderstood(const std::string& extension) {
  constexpr std::array kRead = {"KHR_mesh_quantization",
                                "EXT_meshopt_compression",
                                "KHR_draco_mesh_compression",
                                "EXT_mesh_gpu_instancing",
                                "OMI_physics_shape",
                                "OMI_physics_body",
                                "OMI_collider",
                                "GODOT_single_root"};
  // These change only how things look.
  constexpr std::array kCosmetic = {"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                    "MSFT_texture_",  "KHR_lights_",  "EXT_lights_"};
  return std::ranges::count(kRead, extension) > 0 ||
         std::ranges::any_of(kCosmetic,
                             [&](const char* start) { return extension.starts_with(start); });
}

class GltfSceneReader {
 public:
  explicit GltfSceneReader(GltfFile& file) : file_(file), model_(file.model()), accessors_(file) {}

  absl::StatusOr<MeshScene> Read(v1::LevelImport::Geometry geometry) {
    for (const std::string& extension : model_.extensionsRequired) {
      if (IsUnderstood(extension)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          "it requires the extension ", Quoted(extension), ", which this release does not read"));
    }
    for (const tinygltf::Material& material : model_.materials) {
      scene_.materials.push_back(material.name == "DefaultMaterial" ? "" : material.name);
    }
    scene_.materials.emplace_back();
    ASSIGN_OR_RETURN(const std::vector<PlacedNode> nodes, PlaceNodes(model_));
    if (geometry != v1::LevelImport::GEOMETRY_COLLISION) RETURN_IF_ERROR(AddVisible(nodes));
    const bool has_visible = !scene_.instances.empty();
    std::vector<GltfCollider> colliders;
    if (geometry != v1::LevelImport::GEOMETRY_VISIBLE) {
      ASSIGN_OR_RETURN(colliders, FindColliders(file_, nodes, scene_.warnings));
    }
    if (geometry == v1::LevelImport::GEOMETRY_COLLISION && colliders.empty()) {
      return absl::InvalidArgumentError("it has no collision shapes to take alone");
    }
    for (const GltfCollider& collider : colliders) RETURN_IF_ERROR(AddCollider(collider));
    if (geometry == v1::LevelImport::GEOMETRY_UNSPECIFIED) {
      WarnOfChoices(has_visible && !colliders.empty());
    }
    if (model_.scenes.size() > 1 && model_.defaultScene < 0) {
      scene_.warnings.emplace_back("it has several scenes and no default, so the first is read");
    }
    return std::move(scene_);
  }

 private:
  void WarnOfChoices(bool has_both) {
    if (has_both) {
      scene_.warnings.emplace_back(
          "its visible meshes and its collision shapes both stop shots, so a wall may be there "
          "twice; set `geometry` to COLLISION, VISIBLE or BOTH");
    }
    if (std::ranges::count(model_.extensionsUsed, "KHR_physics_rigid_bodies") > 0) {
      scene_.warnings.emplace_back(
          "the collision shapes of KHR_physics_rigid_bodies are not read; set `geometry` to "
          "VISIBLE");
    }
  }

  // Before anything is unpacked, so that a small file cannot fill the memory.
  absl::Status Reserve(uint64_t triangles, uint64_t instances) {
    RETURN_IF_ERROR(CheckPrimitiveCount(triangles));
    primitives_ += std::max<uint64_t>(triangles, 1) * instances;
    return CheckPrimitiveCount(primitives_);
  }

  absl::StatusOr<uint64_t> TrianglesOfMesh(int index) {
    ASSIGN_OR_RETURN(const auto* mesh, ItemAt(model_.meshes, index, "mesh"));
    const auto [entry, is_new] = stated_triangles_.try_emplace(index, 0);
    for (size_t i = 0; is_new && i < mesh->primitives.size(); ++i) {
      entry->second += StatedTriangles(model_, mesh->primitives[i]);
    }
    return entry->second;
  }

  absl::StatusOr<uint32_t> MaterialOf(const tinygltf::Primitive& primitive) const {
    if (primitive.material < 0) return static_cast<uint32_t>(model_.materials.size());
    RETURN_IF_ERROR(ItemAt(model_.materials, primitive.material, "material").status());
    return primitive.material;
  }

  // Only the vertices that its triangles use, since many primitives may share one long list.
  absl::StatusOr<IndexedMesh> ReadMesh(int index, const std::vector<double>& weights) {
    IndexedMesh mesh;
    for (const tinygltf::Primitive& primitive : model_.meshes[index].primitives) {
      ASSIGN_OR_RETURN(const uint32_t material, MaterialOf(primitive));
      ASSIGN_OR_RETURN(const GltfVertices triangles, accessors_.Triangles(primitive, weights));
      for (size_t i = 0; i < triangles.indices.size(); ++i) {
        if (i % 3 == 0) mesh.faces.push_back({.material = material});
        mesh.faces.back().corners[i % 3] = static_cast<uint32_t>(mesh.vertices.size());
        std::copy_n(&triangles.positions[size_t{triangles.indices[i]} * 3], 3,
                    mesh.vertices.emplace_back().begin());
      }
      RETURN_IF_ERROR(CheckPrimitiveCount(mesh.faces.size()));
    }
    return mesh;
  }

  // The index in the scene of the mesh that `make` gives, which is called once for each key.
  template <typename Key, typename Make>
  absl::StatusOr<uint32_t> Shared(std::map<Key, uint32_t>& known, const Key& key, Make make) {
    if (const auto found = known.find(key); found != known.end()) return found->second;
    ASSIGN_OR_RETURN(IndexedMesh mesh, make());
    scene_.meshes.push_back(std::move(mesh));
    known[key] = static_cast<uint32_t>(scene_.meshes.size() - 1);
    return known[key];
  }

  absl::StatusOr<uint32_t> SharedMesh(int index, const std::vector<double>& weights) {
    return Shared(meshes_, {index, weights}, [&] { return ReadMesh(index, weights); });
  }

  absl::Status AddVisible(const std::vector<PlacedNode>& nodes) {
    for (const PlacedNode& placed : nodes) {
      const int mesh = model_.nodes[placed.node].mesh;
      if (mesh < 0) continue;
      ASSIGN_OR_RETURN(const uint64_t triangles, TrianglesOfMesh(mesh));
      RETURN_IF_ERROR(Reserve(triangles, StatedInstances(file_, placed.node)));
    }
    for (const PlacedNode& placed : nodes) {
      const tinygltf::Node& node = model_.nodes[placed.node];
      if (node.mesh < 0) continue;
      const tinygltf::Mesh& source = model_.meshes[node.mesh];
      if (node.skin >= 0) {
        for (const tinygltf::Primitive& primitive : source.primitives) {
          ASSIGN_OR_RETURN(const uint32_t material, MaterialOf(primitive));
          scene_.skins.push_back({node.name.empty() ? source.name : node.name, material});
        }
        continue;
      }
      ASSIGN_OR_RETURN(const uint32_t mesh,
                       SharedMesh(node.mesh, node.weights.empty() ? source.weights : node.weights));
      ASSIGN_OR_RETURN(const std::vector<Affine> placements, PlaceInstances(accessors_, placed));
      for (const Affine& placement : placements) scene_.instances.push_back({placement, mesh});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<IndexedMesh> MakeHull(const GltfCollider& collider) {
    std::vector<Vertex> points;
    if (collider.kind == GltfCollider::Kind::kConvex) {
      // Its triangles may be a mere list of the points.
      for (const tinygltf::Primitive& primitive : model_.meshes[collider.mesh].primitives) {
        ASSIGN_OR_RETURN(const GltfVertices vertices, accessors_.Vertices(primitive, {}));
        for (const size_t index : vertices.indices) {
          std::copy_n(&vertices.positions[index * 3], 3, points.emplace_back().begin());
        }
        RETURN_IF_ERROR(CheckPrimitiveCount(points.size()));
      }
    } else {
      points = OutlineOf(collider);
    }
    absl::StatusOr<IndexedMesh> hull = HullAround(std::move(points));
    if (hull.ok()) return hull;
    return absl::InvalidArgumentError(
        absl::StrCat("the collision shape of ", collider.node, " ", hull.status().message()));
  }

  absl::StatusOr<uint32_t> MeshOfCollider(const GltfCollider& collider) {
    if (collider.kind == GltfCollider::Kind::kConvex ||
        collider.kind == GltfCollider::Kind::kConcave) {
      ASSIGN_OR_RETURN(const uint64_t triangles, TrianglesOfMesh(collider.mesh));
      RETURN_IF_ERROR(CheckPrimitiveCount(triangles));
    }
    if (collider.kind == GltfCollider::Kind::kConcave) return SharedMesh(collider.mesh, {});
    const Vec3& half = collider.half_extents;
    const HullKey key = {collider.kind,
                         collider.mesh,
                         {half.x, half.y, half.z, collider.half_height, collider.bottom_radius,
                          collider.top_radius}};
    return Shared(hulls_, key, [&] { return MakeHull(collider); });
  }

  absl::Status AddCollider(const GltfCollider& collider) {
    const auto material = static_cast<uint32_t>(scene_.materials.size());
    scene_.materials.push_back(collider.material);
    if (const auto solid = AsSolid(collider)) {
      scene_.solids.push_back({*solid, material});
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const uint32_t mesh, MeshOfCollider(collider));
    if (scene_.meshes[mesh].faces.empty()) {
      scene_.warnings.push_back("the collision shape of " + collider.node + " has no area");
    }
    scene_.instances.push_back({collider.placement, mesh, material});
    return Reserve(scene_.meshes[mesh].faces.size(), 1);
  }

  // A shape's kind, mesh and sizes.
  using HullKey = std::tuple<GltfCollider::Kind, int, std::array<double, 6>>;

  const GltfFile& file_;
  const tinygltf::Model& model_;
  GltfAccessors accessors_;
  MeshScene scene_;
  uint64_t primitives_ = 0;
  // By the file's mesh.
  std::map<int, uint64_t> stated_triangles_;
  // These give indices of the scene's meshes. The first is by the file's mesh and its morph.
  std::map<std::pair<int, std::vector<double>>, uint32_t> meshes_;
  std::map<HullKey, uint32_t> hulls_;
};

}  // namespace

absl::StatusOr<MeshScene> ReadGltfScene(GltfFile& file, v1::LevelImport::Geometry geometry) {
  try {
    return GltfSceneReader(file).Read(geometry);
  } catch (const nlohmann::json::exception& error) {
    return DamagedJson(error);
  }
}

}  // namespace hindsight
