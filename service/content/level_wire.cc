#include "service/content/level_wire.h"

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_level.h"

namespace hindsight {
namespace {

absl::Status BadLevel(absl::string_view list, int index, absl::string_view fault) {
  return absl::InvalidArgumentError(absl::StrCat("bad level: ", list, "[", index, "] ", fault));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Level>> BuildLevel(const v1::Level& wire) {
  LevelGeometry geometry;
  geometry.faces.reserve(PrimitiveCount(wire) - wire.blocks_size());
  const auto surface_index = [&](const std::string& name) {
    if (geometry.surfaces.empty() || geometry.surfaces.back() != name) {
      geometry.surfaces.push_back(name);
    }
    return static_cast<uint32_t>(geometry.surfaces.size() - 1);
  };
  for (int i = 0; i < wire.blocks_size(); ++i) {
    const Box box = FromWire(wire.blocks(i).box());
    const Vec3& half = box.half_extents;
    if (!InRange(box.placement.position) || !InRange(half) || !IsFinite(box.placement.rotation)) {
      return BadLevel("blocks", i, "has a number that is not finite, or is beyond 1e9");
    }
    if (half != Abs(half)) return BadLevel("blocks", i, "has negative half_extents");
    geometry.blocks.push_back({box, surface_index(wire.blocks(i).surface())});
  }
  for (int i = 0; i < wire.meshes_size(); ++i) {
    const v1::Level::Mesh& mesh = wire.meshes(i);
    if (mesh.vertices_size() % 3 != 0 || mesh.indices_size() % 3 != 0) {
      return BadLevel("meshes", i, "needs its vertices and indices in threes");
    }
    if (!std::all_of(mesh.vertices().begin(), mesh.vertices().end(),
                     [](float v) { return InRange(v); })) {
      return BadLevel("meshes", i, "has a vertex that is not finite, or is beyond 1e9");
    }
    const uint32_t surface = surface_index(mesh.surface());
    for (int corner = 0; corner < mesh.indices_size(); ++corner) {
      const size_t vertex = mesh.indices(corner);
      if (vertex * 3 >= static_cast<size_t>(mesh.vertices_size())) {
        return BadLevel("meshes", i,
                        absl::StrCat("has the index ", vertex, ", and only ",
                                     mesh.vertices_size() / 3, " vertices"));
      }
      if (corner % 3 == 0) geometry.faces.push_back({{}, surface});
      const size_t corner_of_face = corner % 3;
      std::copy_n(mesh.vertices().data() + vertex * 3, 3,
                  &geometry.faces.back().corners[corner_of_face * 3]);
    }
  }
  return Level::Build(std::move(geometry));
}

void AppendPrimitive(const Level& level, uint32_t primitive, v1::Level& wire) {
  const LevelGeometry& geometry = level.geometry();
  const std::string& surface = level.SurfaceOf(primitive);
  if (primitive < geometry.blocks.size()) {
    v1::Level::Block& block = *wire.add_blocks();
    ToWire(geometry.blocks[primitive].box, block.mutable_box());
    block.set_surface(surface);
    return;
  }
  if (wire.meshes().empty() || wire.meshes().rbegin()->surface() != surface) {
    wire.add_meshes()->set_surface(surface);
  }
  v1::Level::Mesh& mesh = *wire.mutable_meshes()->rbegin();
  for (int corner = 0; corner < 3; ++corner) mesh.add_indices(mesh.indices_size());
  for (const float value : geometry.faces[primitive - geometry.blocks.size()].corners) {
    mesh.add_vertices(value);
  }
}

void ToWire(const Level& level, v1::Level* wire) {
  for (uint32_t primitive = 0; primitive < level.primitive_count(); ++primitive) {
    AppendPrimitive(level, primitive, *wire);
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
