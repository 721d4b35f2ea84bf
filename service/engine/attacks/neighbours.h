#pragma once

#include <optional>

#include "service/engine/state/view.h"

namespace hindsight {

struct Neighbour {
  Slot slot = 0;
  NearestHitbox nearest;
};

// The lives that have a hitbox within a radius of a point: nearest first, and then in TieOrder. It
// looks and poses only as far out as it is asked to go. All that it is given must outlive it.
class Neighbours {
 public:
  Neighbours(const View& view, const Vec3& center, double radius, ActorFilter admits,
             WorkBudget& budget)
      : view_(view), center_(center), radius_(radius), admits_(admits), budget_(budget) {}

  std::optional<Neighbour> Next();

 private:
  struct Candidate {
    Neighbour neighbour;
    // Otherwise it has only a distance, which is the least that it can be.
    bool is_measured = false;
  };

  bool ComesAfter(const Candidate& a, const Candidate& b) const;
  void Add(const Candidate& candidate);
  Candidate TakeFirst();
  void LookFurther();

  const View& view_;
  const Vec3 center_;
  const double radius_;
  const ActorFilter admits_;
  WorkBudget& budget_;
  // Every life that can be this near has been added.
  double searched_ = -HUGE_VAL;
  // A heap.
  absl::InlinedVector<Candidate, 32> candidates_;
};

}  // namespace hindsight
