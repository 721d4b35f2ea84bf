// A collision shape, as the nearest thing that a level has.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/levels/gltf_colliders.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Nothing unless it is a box, sphere or capsule, and is still one where it is placed.
std::optional<std::variant<Affine, Capsule>> AsSolid(const GltfCollider& collider);

// For a box, capsule or cylinder: points in its own space whose hull stands in for it.
std::vector<Vertex> OutlineOf(const GltfCollider& collider);

// The faces have material 0. An error is in words that follow the shape's name.
absl::StatusOr<IndexedMesh> HullAround(std::vector<Vertex> points);

}  // namespace hindsight
