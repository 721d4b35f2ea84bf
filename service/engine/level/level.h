#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "service/engine/geometry/shape.h"
#include "service/engine/geometry/triangle.h"
#include "service/engine/level/bvh.h"
#include "service/engine/level/heightfield.h"
#include "service/engine/level/solids.h"

namespace hindsight {

// Coordinates must be in range, and each `surface` an index into `surfaces`.
struct LevelGeometry {
  struct Solid {
    Shape shape;
    uint32_t surface = 0;
  };
  struct Face {
    std::array<float, 9> corners;
    uint32_t surface = 0;

    Triangle triangle() const {
      const auto& c = corners;
      return {{{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}}};
    }
  };
  struct Terrain {
    Heightfield heightfield;
    uint32_t surface = 0;
  };
  std::vector<Solid> solids;
  std::vector<Face> faces;
  std::vector<Terrain> terrains;
  std::vector<std::string> surfaces;
};

struct LevelHit {
  double distance = 0;
  Vec3 normal;
  // Solids are numbered first, then faces, then each terrain's triangles.
  uint32_t primitive = 0;
};

// A way into a solid or a closed mesh, or through a sheet.
struct Wall : LevelHit {
  // Along the ray. A sheet has none.
  double thickness = 0;
  // It is a triangle, met from behind.
  bool faces_away = false;
};
using WallList = absl::InlinedVector<Wall, 8>;

// Static geometry, built once and shared by any number of matches and threads. It is watertight,
// and ties go to the lowest primitive, so every CPU gives the same answer.
class Level {
 public:
  static std::shared_ptr<const Level> Build(LevelGeometry geometry);

  // A ray that starts inside a solid hits it at 0. One that starts on a surface may leave it.
  std::optional<LevelHit> Raycast(const Ray& ray, double range) const;
  // The same for a ball. Meant for short steps: it tests all that is near the whole of the path.
  std::optional<LevelHit> Sweep(const Ray& ray, double range, double radius) const;

  // For a ball that passes through some primitives. `radius` must be above 0.
  std::optional<LevelHit> SweepPast(const Ray& ray, double range, double radius,
                                    absl::FunctionRef<bool(uint32_t)> passes) const;

  // Every wall along the whole ray, nearest first. Solids may touch and overlap, and each is a wall
  // of its own.
  WallList ListWalls(const Ray& ray) const;

  // The unit normals of the surfaces within `gap` of a point, on either side of it: out of a solid,
  // or by a triangle's winding. They are in order of primitive.
  absl::InlinedVector<Vec3, 8> FrontsAt(const Vec3& point, double gap) const;

  // The primitives that may come within `radius` of a point, in no order.
  void ForEachNear(const Vec3& point, double radius, absl::FunctionRef<void(uint32_t)> visit) const;

  // A primitive that is not a solid is a triangle.
  bool IsSolid(uint32_t primitive) const { return primitive < geometry_.solids.size(); }
  const Shape& SolidOf(uint32_t primitive) const { return geometry_.solids[primitive].shape; }
  Triangle TriangleOf(uint32_t primitive) const;
  const std::string& SurfaceOf(uint32_t primitive) const;

  const LevelGeometry& geometry() const { return geometry_; }
  const Bounds& bounds() const { return bvh_.bounds(); }
  // As limits count them, which is by the memory that they take.
  size_t primitive_count() const;
  // Of the primitives, their order and their surfaces' names. Never 0.
  uint64_t hash() const { return hash_; }

 private:
  Level(LevelGeometry geometry, Bvh bvh);
  // Solids and faces are each an item of the tree, under their own number. Each terrain is one
  // more.
  size_t listed_count() const { return geometry_.solids.size() + geometry_.faces.size(); }
  // The index of the terrain that has a primitive.
  size_t TerrainOf(uint32_t primitive) const;
  // Calls `visit` with the item, or with each triangle of it that a ball may touch if it is a
  // terrain. Both return how far along the ray still matters.
  template <typename Visit>
  double VisitItem(uint32_t item, const Ray& ray, double range, double radius, Visit visit) const {
    if (item < listed_count()) return visit(item);
    const size_t terrain = item - listed_count();
    geometry_.terrains[terrain].heightfield.AlongRay(ray, range, radius, [&](uint32_t triangle) {
      range = visit(terrain_starts_[terrain] + triangle);
      return range;
    });
    return range;
  }
  std::optional<Wall> CrossSolid(const Ray& ray, uint32_t primitive) const;
  // How far apart rounding may put two faces that are meant to touch.
  double RoundingAt(const Wall& face, double epsilon) const;
  void PairFaces(WallList& walls, double epsilon) const;

  LevelGeometry geometry_;
  // By terrain, the number of its first triangle.
  std::vector<uint32_t> terrain_starts_;
  Bvh bvh_;
  uint64_t hash_ = 0;
};

}  // namespace hindsight
