// Where a moving blade touches a moving body.
#pragma once

#include "service/engine/rewind/hitbox_cull.h"
#include "service/engine/rewind/motion.h"
#include "service/engine/state/work.h"

namespace hindsight {

// A capsule on a bone, before the body's scale.
struct Blade {
  int32_t bone = 0;
  Capsule shape;

  Capsule InWorld(const PosedBody& holder) const;
};

// Some of a target's motion.
struct SweptBody {
  const Motion& motion;
  int64_t from_us = 0;
  int64_t to_us = 0;
  // As in View.
  std::optional<Transform> shift;
};

// It is valid only during the call that it is given to.
struct BladeTouch {
  // The attacker's.
  int64_t time_us = 0;
  const PosedBody& attacker;
  const PosedBody& target;
  Capsule blade;
  // Of the hitboxes that it overlaps: the one of the highest priority, and then the deepest.
  NearestHitbox nearest;
  Vec3 on_blade;
};

// A blade, over a span of a motion that is not animated. All that it is given must outlive it.
class BladeSweep {
 public:
  struct Settings {
    Blade blade;
    // Targets are taken this much earlier.
    int64_t lag_us = 0;
    double units_per_meter = 1;
  };
  // True if the search is over.
  using OnTouch = absl::FunctionRef<bool(const BladeTouch&)>;

  BladeSweep(const Settings& settings, const Motion& motion, int64_t from_us, int64_t to_us,
             WorkBudget& budget);

  // It holds the blade throughout.
  const Capsule& bounds() const { return bounds_; }

  // Gives each step at which the two overlap, earliest first, up to the target's time `last_us`.
  // True if `on_touch` ended the search.
  bool FindTouches(const SweptBody& target, int64_t last_us, OnTouch on_touch) const;

 private:
  class Approach;

  const Settings& settings_;
  const Motion& motion_;
  WorkBudget& budget_;
  // No point of the blade moves further in a microsecond.
  double speed_;
  Capsule bounds_;
};

}  // namespace hindsight
