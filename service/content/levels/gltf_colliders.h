// The collision shapes of a glTF file, as Godot writes them: OMI_physics_shape with
// OMI_physics_body, or the older OMI_collider.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/gltf/gltf_nodes.h"

namespace hindsight {

struct GltfCollider {
  enum class Kind { kBox, kCapsule, kCylinder, kConvex, kConcave };

  Kind kind = Kind::kBox;
  Affine placement;
  // The name of its body's node.
  std::string material;
  // For a message.
  std::string node;

  Vec3 half_extents;
  // A capsule or cylinder stands along y, with the centres of its ends this far from the origin. A
  // sphere is a capsule whose ends coincide.
  double half_height = 0;
  double bottom_radius = 0;
  double top_radius = 0;
  // For a convex or concave one, an index of the file's meshes.
  int mesh = 0;
};

// Those that stop things and never move. It may throw, as GltfFile::json does.
absl::StatusOr<std::vector<GltfCollider>> FindColliders(const GltfFile& file,
                                                        const std::vector<PlacedNode>& nodes,
                                                        std::vector<std::string>& warnings);

}  // namespace hindsight
