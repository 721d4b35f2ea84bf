#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "service/engine/geometry/shape.h"
#include "service/engine/geometry/triangle.h"
#include "service/engine/level/bvh.h"

namespace hindsight {

// Coordinates must be in range, and each `surface` an index into `surfaces`.
struct LevelGeometry {
  struct Block {
    Box box;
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
  std::vector<Block> blocks;
  std::vector<Face> faces;
  std::vector<std::string> surfaces;
};

struct LevelHit {
  double distance = 0;
  Vec3 normal;
  // Blocks are numbered first, then faces.
  uint32_t primitive = 0;
};

// A way into a block or a closed mesh, or through a sheet.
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
  // See Bvh::Build for `isa`.
  static absl::StatusOr<std::shared_ptr<const Level>> Build(LevelGeometry geometry,
                                                            const std::string& isa = "");

  // A ray that starts inside a block hits it at 0. One that starts on a surface may leave it.
  std::optional<LevelHit> Raycast(const Ray& ray, double range) const;
  // The same for a ball. Meant for short steps: it tests all that is near the whole of the path.
  std::optional<LevelHit> Sweep(const Ray& ray, double range, double radius) const;

  // For a ball that passes through some primitives. `radius` must be above 0.
  std::optional<LevelHit> SweepPast(const Ray& ray, double range, double radius,
                                    absl::FunctionRef<bool(uint32_t)> passes) const;

  // Every wall along the whole ray, nearest first. Solids may touch and overlap, and each is a wall
  // of its own.
  WallList ListWalls(const Ray& ray) const;

  // The unit normals of the surfaces within `gap` of a point, on either side of it: out of a block,
  // or by a triangle's winding. They are in order of primitive.
  absl::InlinedVector<Vec3, 8> FrontsAt(const Vec3& point, double gap) const;

  // The primitives that may come within `radius` of a point, in no order.
  void ForEachNear(const Vec3& point, double radius,
                   absl::FunctionRef<void(uint32_t)> visit) const {
    bvh_.InSphere(point, radius, visit);
  }

  const std::string& SurfaceOf(uint32_t primitive) const;
  const LevelGeometry& geometry() const { return geometry_; }
  size_t primitive_count() const { return geometry_.blocks.size() + geometry_.faces.size(); }
  // Of the primitives, their order and their surfaces' names. Never 0.
  uint64_t hash() const { return hash_; }

 private:
  Level(LevelGeometry geometry, Bvh bvh);
  bool IsBlock(uint32_t primitive) const { return primitive < geometry_.blocks.size(); }
  std::optional<Wall> CrossBlock(const Ray& ray, uint32_t primitive) const;
  // How far apart rounding may put two faces that are meant to touch.
  double RoundingAt(const Wall& face, double epsilon) const;
  void PairFaces(WallList& walls, double epsilon) const;
  const LevelGeometry::Face& FaceOf(uint32_t primitive) const {
    return geometry_.faces[primitive - geometry_.blocks.size()];
  }

  LevelGeometry geometry_;
  Bvh bvh_;
  uint64_t hash_ = 0;
};

// A length that is nothing in play, yet well above the rounding of coordinates near `point`.
inline double Epsilon(const Vec3& point) {
  constexpr double kAbsolute = 1e-8;
  constexpr double kRelative = 1e-13;
  return kAbsolute + MaxAbs(point) * kRelative;
}

}  // namespace hindsight
