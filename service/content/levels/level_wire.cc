#include "service/content/levels/level_wire.h"

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/engine/geometry/convex_hull.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_level.h"

namespace hindsight {
namespace {

using Coordinates = google::protobuf::RepeatedField<float>;

constexpr char kNumberOutOfRange[] = "has a number that is not finite, or is beyond 1e9";

absl::Status AddSolid(const v1::Box& wire, uint32_t surface, LevelGeometry& geometry) {
  const Box box = FromWire(wire);
  const Vec3& half = box.half_extents;
  if (!InRange(box.placement.position) || !InRange(half) || !IsFinite(box.placement.rotation)) {
    return absl::InvalidArgumentError(kNumberOutOfRange);
  }
  if (half != Abs(half)) return absl::InvalidArgumentError("has negative half_extents");
  geometry.solids.push_back({box, surface});
  return absl::OkStatus();
}

absl::Status AddSolid(const Capsule& capsule, uint32_t surface, LevelGeometry& geometry) {
  if (!InRange(capsule.a) || !InRange(capsule.b) || !InRange(capsule.radius)) {
    return absl::InvalidArgumentError(kNumberOutOfRange);
  }
  if (capsule.radius <= 0) return absl::InvalidArgumentError("needs a radius above 0");
  geometry.solids.push_back({capsule, surface});
  return absl::OkStatus();
}

absl::Status CheckVertices(const Coordinates& vertices) {
  if (std::all_of(vertices.begin(), vertices.end(), [](float v) { return InRange(v); })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("has a vertex that is not finite, or is beyond 1e9");
}

void AddFace(const Coordinates& vertices, std::span<const uint32_t> corners, uint32_t surface,
             LevelGeometry& geometry) {
  LevelGeometry::Face& face = geometry.faces.emplace_back(LevelGeometry::Face{{}, surface});
  for (size_t i = 0; i < corners.size(); ++i) {
    std::copy_n(vertices.data() + size_t{corners[i]} * 3, 3, &face.corners[i * 3]);
  }
}

absl::Status AddPart(const v1::Level::Block& block, uint32_t surface, LevelGeometry& geometry) {
  return AddSolid(block.box(), surface, geometry);
}

absl::Status AddPart(const v1::Level::SolidSphere& solid, uint32_t surface,
                     LevelGeometry& geometry) {
  return AddSolid(FromWire(solid.sphere()), surface, geometry);
}

absl::Status AddPart(const v1::Level::SolidCapsule& solid, uint32_t surface,
                     LevelGeometry& geometry) {
  return AddSolid(FromWire(solid.capsule()), surface, geometry);
}

absl::Status AddPart(const v1::Level::Mesh& mesh, uint32_t surface, LevelGeometry& geometry) {
  if (mesh.vertices_size() % 3 != 0 || mesh.indices_size() % 3 != 0) {
    return absl::InvalidArgumentError("needs its vertices and indices in threes");
  }
  RETURN_IF_ERROR(CheckVertices(mesh.vertices()));
  const auto vertex_count = static_cast<uint32_t>(mesh.vertices_size() / 3);
  for (const uint32_t index : mesh.indices()) {
    if (index < vertex_count) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("has the index ", index, ", and only ", vertex_count, " vertices"));
  }
  for (int first = 0; first < mesh.indices_size(); first += 3) {
    AddFace(mesh.vertices(), {mesh.indices().data() + first, 3}, surface, geometry);
  }
  return absl::OkStatus();
}

absl::Status AddPart(const v1::Level::Hull& hull, uint32_t surface, LevelGeometry& geometry) {
  const Coordinates& vertices = hull.vertices();
  if (vertices.size() % 3 != 0) return absl::InvalidArgumentError("needs its vertices in threes");
  if (static_cast<size_t>(vertices.size()) / 3 > kMaxHullPoints) {
    return absl::InvalidArgumentError(absl::StrCat("has over ", kMaxHullPoints, " points"));
  }
  RETURN_IF_ERROR(CheckVertices(vertices));
  std::vector<Vec3> points;
  for (int i = 0; i < vertices.size(); i += 3) {
    points.push_back({vertices[i], vertices[i + 1], vertices[i + 2]});
  }
  const auto triangles = ConvexHull(points);
  if (triangles.empty()) {
    return absl::InvalidArgumentError("needs three points that do not lie in one line");
  }
  for (const auto& corners : triangles) AddFace(vertices, corners, surface, geometry);
  return absl::OkStatus();
}

absl::Status AddPart(const v1::Level::Heightfield& wire, uint32_t surface,
                     LevelGeometry& geometry) {
  HeightGrid grid = PlacementOfGrid(wire);
  grid.heights.assign(wire.heights().begin(), wire.heights().end());
  ASSIGN_OR_RETURN(Heightfield heightfield, Heightfield::Build(std::move(grid)));
  geometry.terrains.push_back({std::move(heightfield), surface});
  return absl::OkStatus();
}

template <typename Parts>
absl::Status AddParts(absl::string_view name, const Parts& parts, LevelGeometry& geometry) {
  for (int i = 0; i < parts.size(); ++i) {
    if (geometry.surfaces.empty() || geometry.surfaces.back() != parts[i].surface()) {
      geometry.surfaces.push_back(parts[i].surface());
    }
    const auto surface = static_cast<uint32_t>(geometry.surfaces.size() - 1);
    if (const absl::Status added = AddPart(parts[i], surface, geometry); !added.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("bad level: ", name, "[", i, "] ", added.message()));
    }
  }
  return absl::OkStatus();
}

void AppendSolid(const Shape& shape, const std::string& surface, v1::Level& wire) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    v1::Level::Block& block = *wire.add_blocks();
    ToWire(*box, block.mutable_box());
    block.set_surface(surface);
  } else if (const auto& capsule = std::get<Capsule>(shape); capsule.a == capsule.b) {
    v1::Level::SolidSphere& solid = *wire.add_spheres();
    ToWire(capsule.a, solid.mutable_sphere()->mutable_center());
    solid.mutable_sphere()->set_radius(capsule.radius);
    solid.set_surface(surface);
  } else {
    v1::Level::SolidCapsule& solid = *wire.add_capsules();
    ToWire(capsule, solid.mutable_capsule());
    solid.set_surface(surface);
  }
}

void AppendHeightfield(const HeightGrid& grid, const std::string& surface, v1::Level& wire) {
  v1::Level::Heightfield& out = *wire.add_heightfields();
  ToWire(grid.origin, out.mutable_origin());
  ToWire(grid.column_step, out.mutable_column_step());
  ToWire(grid.row_step, out.mutable_row_step());
  ToWire(grid.height_step, out.mutable_height_step());
  out.set_columns(grid.columns);
  out.mutable_heights()->Add(grid.heights.begin(), grid.heights.end());
  out.set_flip_diagonals(grid.flip_diagonals);
  out.set_surface(surface);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Level>> BuildLevel(const v1::Level& wire) {
  LevelGeometry geometry;
  size_t triangles = 0;
  for (const v1::Level::Mesh& mesh : wire.meshes()) triangles += mesh.indices_size() / 3;
  geometry.faces.reserve(triangles);
  RETURN_IF_ERROR(AddParts("blocks", wire.blocks(), geometry));
  RETURN_IF_ERROR(AddParts("spheres", wire.spheres(), geometry));
  RETURN_IF_ERROR(AddParts("capsules", wire.capsules(), geometry));
  RETURN_IF_ERROR(AddParts("meshes", wire.meshes(), geometry));
  RETURN_IF_ERROR(AddParts("hulls", wire.hulls(), geometry));
  RETURN_IF_ERROR(AddParts("heightfields", wire.heightfields(), geometry));
  return Level::Build(std::move(geometry));
}

void AppendPrimitive(const Level& level, uint32_t primitive, v1::Level& wire) {
  const std::string& surface = level.SurfaceOf(primitive);
  if (level.IsSolid(primitive)) return AppendSolid(level.SolidOf(primitive), surface, wire);
  if (wire.meshes().empty() || wire.meshes().rbegin()->surface() != surface) {
    wire.add_meshes()->set_surface(surface);
  }
  v1::Level::Mesh& mesh = *wire.mutable_meshes()->rbegin();
  for (const Vec3& corner : level.TriangleOf(primitive)) {
    mesh.add_indices(mesh.indices_size());
    for (int axis = 0; axis < 3; ++axis) mesh.add_vertices(static_cast<float>(corner[axis]));
  }
}

void ToWire(const Level& level, v1::Level* wire) {
  const LevelGeometry& geometry = level.geometry();
  const size_t listed_count = geometry.solids.size() + geometry.faces.size();
  for (uint32_t primitive = 0; primitive < listed_count; ++primitive) {
    AppendPrimitive(level, primitive, *wire);
  }
  for (const auto& [heightfield, surface] : geometry.terrains) {
    AppendHeightfield(heightfield.grid(), geometry.surfaces[surface], *wire);
  }
}

std::string PackLevel(const Level& level) {
  v1::Level wire;
  ToWire(level, &wire);
  return PackLevel(wire);
}

absl::StatusOr<std::shared_ptr<const Level>> BuildPackedLevel(std::string_view packed,
                                                              uint64_t max_primitives) {
  ASSIGN_OR_RETURN(const v1::Level wire, UnpackLevel(packed, max_primitives));
  return BuildLevel(wire);
}

}  // namespace hindsight
