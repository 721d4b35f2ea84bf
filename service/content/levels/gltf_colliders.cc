#include "service/content/levels/gltf_colliders.h"

#include "service/base/status_macros.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

constexpr double kDefaultRadius = 0.5;

struct PhysicsBody {
  // An index of the file's nodes.
  int node = 0;
  bool moves = false;
  bool is_trigger = false;
};

// Nothing if this node starts no body.
std::optional<PhysicsBody> BodyAt(const nlohmann::json& node, int index) {
  const nlohmann::json* body = FindExtension(node, "OMI_physics_body");
  if (body == nullptr) return std::nullopt;
  // The older form has the type at the top, and a trigger among the types.
  const std::string type =
      (body->contains("motion") ? body->at("motion") : *body).value("type", "");
  if (type.empty()) return std::nullopt;
  return PhysicsBody{index, type != "static" && type != "trigger", type == "trigger"};
}

// Null if the node has no solid shape.
const nlohmann::json* ShapeAt(const nlohmann::json& root, const nlohmann::json& node) {
  const auto listed = [&](const char* extension, const char* list, size_t index) {
    const nlohmann::json& shape = root.at("extensions").at(extension).at(list).at(index);
    return shape.value("isTrigger", false) ? nullptr : &shape;
  };
  const nlohmann::json* body = FindExtension(node, "OMI_physics_body");
  if (body != nullptr && body->contains("collider") &&
      body->at("collider").value("shape", -1) >= 0) {
    return listed("OMI_physics_shape", "shapes", body->at("collider").at("shape"));
  }
  if (const nlohmann::json* own = FindExtension(node, "OMI_physics_shape")) {
    return listed("OMI_physics_shape", "shapes", own->at("shape"));
  }
  if (const nlohmann::json* own = FindExtension(node, "OMI_collider")) {
    if (own->contains("collider")) return listed("OMI_collider", "colliders", own->at("collider"));
    return own->value("isTrigger", false) ? nullptr : own;
  }
  return nullptr;
}

void ReadRadii(const nlohmann::json& sizes, GltfCollider& collider) {
  const double radius = sizes.value("radius", kDefaultRadius);
  collider.bottom_radius = sizes.value("radiusBottom", radius);
  collider.top_radius = sizes.value("radiusTop", radius);
}

absl::Status ReadShape(const nlohmann::json& shape, GltfCollider& collider) {
  const std::string type = shape.value("type", "");
  const nlohmann::json& sizes = shape.contains(type) ? shape.at(type) : shape;
  if (type == "box") {
    const auto size = sizes.value("size", std::array<double, 3>{1, 1, 1});
    collider.half_extents = Vec3{size[0], size[1], size[2]} / 2;
    if (sizes.contains("extents")) {
      const std::array<double, 3> half = sizes.at("extents");
      collider.half_extents = {half[0], half[1], half[2]};
    }
  } else if (type == "sphere" || type == "capsule") {
    collider.kind = GltfCollider::Kind::kCapsule;
    ReadRadii(sizes, collider);
    // Beside one `radius` the height includes the ends. Beside two, it is between their centres.
    const double ends = sizes.contains("radius") ? 2 * collider.top_radius : 0;
    const double height = sizes.value("height", sizes.contains("radius") ? 2.0 : 1.0);
    if (type == "capsule") collider.half_height = std::max(height - ends, 0.0) / 2;
  } else if (type == "cylinder") {
    collider.kind = GltfCollider::Kind::kCylinder;
    ReadRadii(sizes, collider);
    collider.half_height = sizes.value("height", 2.0) / 2;
  } else if (type == "convex" || type == "hull" || type == "trimesh" || type == "concave") {
    const bool is_convex = type == "convex" || type == "hull";
    collider.kind = is_convex ? GltfCollider::Kind::kConvex : GltfCollider::Kind::kConcave;
    collider.mesh = sizes.value("mesh", -1);
  } else {
    return absl::InvalidArgumentError(absl::StrCat(
        collider.node, " has a collision shape of the unknown type ", Quoted(type),
        "; Godot cannot export a heightmap or a world boundary, so remove it before exporting"));
  }
  const Vec3 round{collider.half_height, collider.bottom_radius, collider.top_radius};
  for (const Vec3& lengths : {collider.half_extents, round}) {
    if (InRange(lengths) && lengths == Abs(lengths)) continue;
    return absl::InvalidArgumentError(collider.node +
                                      " has a collision shape of a size out of range");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<GltfCollider>> FindColliders(const GltfFile& file,
                                                        const std::vector<PlacedNode>& nodes,
                                                        std::vector<std::string>& warnings) {
  std::vector<GltfCollider> colliders;
  // By position in `nodes`: the nearest body at or above it.
  std::vector<std::optional<PhysicsBody>> bodies;
  std::vector<int> moving;
  for (const PlacedNode& placed : nodes) {
    const nlohmann::json& node = file.json().at("nodes").at(placed.node);
    std::optional<PhysicsBody> nearest = BodyAt(node, placed.node);
    if (!nearest && placed.parent >= 0) nearest = bodies[placed.parent];
    bodies.push_back(nearest);

    const PhysicsBody body = nearest.value_or(PhysicsBody{placed.node});
    const nlohmann::json* shape = ShapeAt(file.json(), node);
    if (shape == nullptr || body.is_trigger) continue;
    if (body.moves) {
      moving.push_back(body.node);
      continue;
    }
    GltfCollider& collider = colliders.emplace_back();
    collider.placement = placed.placement;
    collider.material = file.model().nodes[body.node].name;
    collider.node = DescribeNode(file.model(), placed.node);
    RETURN_IF_ERROR(ReadShape(*shape, collider));
  }
  if (!moving.empty()) {
    warnings.push_back(
        absl::StrCat("the collision shapes of bodies that move are left out (", moving.size(),
                     ", the first in ", DescribeNode(file.model(), moving.front()),
                     "), though any meshes that they have are not; spawn those as obstacles"));
  }
  return colliders;
}

}  // namespace hindsight
