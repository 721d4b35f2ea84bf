#pragma once

#include <array>

#include "absl/container/flat_hash_set.h"
#include "hindsight/v1/geometry.pb.h"
#include "service/engine/state/scene.h"

namespace hindsight {

// Gathers the part of a level that is near the shots, since all of a large one would not fit a
// page.
class NearbyLevel {
 public:
  void AddAlong(const Scene& scene, const Vec3& from, const Vec3& to);
  v1::Level Take() && { return std::move(level_); }

 private:
  v1::Level level_;
  // What these two are of.
  uint64_t level_hash_ = 0;
  absl::flat_hash_set<std::array<int64_t, 3>> cells_;
  absl::flat_hash_set<uint32_t> primitives_;
};

}  // namespace hindsight
