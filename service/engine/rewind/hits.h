// What History's casts take and give.
#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "service/base/vec3.h"

namespace hindsight {

// A life's place in History. The caller hands these out, small and dense, and may reuse them.
using Slot = uint32_t;
using SlotList = absl::InlinedVector<Slot, 64>;
using SlotFilter = absl::FunctionRef<bool(Slot)>;

// A ball that moves in a straight line over a span of time.
struct MovingBall {
  Ray path;
  double length = 0;
  double radius = 0;
  int64_t from_us = 0;
  int64_t to_us = 0;
};

// Two times between which a client drew each body going in a straight line, since it had no
// snapshot in between. A body is seen on that chord, unless it spawned or teleported meanwhile, or
// the chord is further than `max_stray` from its path. By default there is no such span.
struct DrawnSpan {
  int64_t from_us = 0;
  int64_t to_us = 0;
  double max_stray = 0;

  bool Overlaps(int64_t begin_us, int64_t end_us) const {
    return from_us < to_us && from_us < end_us && begin_us < to_us;
  }
};

struct HitboxHit {
  Slot slot = 0;
  uint32_t hitbox = 0;
  double distance = 0;
  Vec3 normal;
};
using HitboxHits = absl::InlinedVector<HitboxHit, 16>;

struct CastResult {
  // In no order that a result may depend on.
  HitboxHits hits;
  // For the caller's budget, and the same on every CPU: the bodies that a sweep came near, or those
  // whose boxes a ray entered before it stopped, past its first few.
  uint64_t bodies_tested = 0;
};

}  // namespace hindsight
