// What a mesh file holds, in its own units and axes, whatever its format.
//
// A level's hash covers its triangles' order and their every bit, and checkpoints and recordings
// name levels by hash. So no reader may change the order that it lists things in, or how it rounds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "service/content/affine.h"
#include "service/engine/geometry/shape.h"
#include "service/formats/level_size.h"

namespace hindsight {

using Vertex = std::array<float, 3>;

inline Vec3 ToVec3(const Vertex& vertex) { return {vertex[0], vertex[1], vertex[2]}; }

struct IndexedMesh {
  struct Face {
    // Indices of vertices, counter-clockwise seen from outside.
    std::array<uint32_t, 3> corners;
    uint32_t material = 0;
  };
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
};

struct MeshScene {
  // One use of a mesh.
  struct Instance {
    Affine placement;
    uint32_t mesh = 0;
    // Set for a collision shape, and stands for the material of every face.
    std::optional<uint32_t> collider_material;
    // Unless it is empty, a face's material is an index into this.
    std::vector<uint32_t> materials;

    uint32_t MaterialOf(const IndexedMesh::Face& face) const {
      if (collider_material) return *collider_material;
      return materials.empty() ? face.material : materials[face.material];
    }
  };
  // A collision shape. A box is where the cube from -1 to 1 is placed, with no shear.
  struct Solid {
    std::variant<Affine, Capsule> shape;
    uint32_t material = 0;
  };
  // A mesh that bones move.
  struct Skin {
    std::string name;
    uint32_t material = 0;
  };

  std::vector<std::string> materials;
  std::vector<IndexedMesh> meshes;
  std::vector<Instance> instances;
  std::vector<Solid> solids;
  // These are not among the instances.
  std::vector<Skin> skins;
  std::vector<std::string> warnings;
};

// Assimp, which many tools export with, calls no material "DefaultMaterial".
inline std::string MaterialName(absl::string_view in_file) {
  return in_file == "DefaultMaterial" ? "" : std::string(in_file);
}

inline absl::Status CheckPrimitiveCount(uint64_t count) {
  if (count <= kMaxFilePrimitives) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("it has over ", kMaxFilePrimitives,
                   " primitives, counting every instance; export simpler shapes for collision"));
}

}  // namespace hindsight
