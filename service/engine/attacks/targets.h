// Who can be struck or seen at a past time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "service/engine/state/scene.h"

namespace hindsight {

struct TargetFilter {
  // None of this id's lives is a target.
  uint32_t source_id = 0;
  // Nor is anyone of this team, unless it is 0.
  uint32_t passed_team = 0;
  // Nor these ids, which are in order.
  std::span<const uint32_t> ignored;

  bool Admits(const Actor& actor, int64_t time_us) const {
    return time_us <= actor.ended_us && actor.id != source_id && !AreAllies(passed_team, actor) &&
           !std::binary_search(ignored.begin(), ignored.end(), actor.id);
  }
};

inline TargetFilter FilterFor(const Rules& rules, const Credit& credit,
                              std::span<const uint32_t> ignored) {
  HINDSIGHT_ASSERT(std::is_sorted(ignored.begin(), ignored.end()));
  return {credit.actor_id, rules.source.shots_pass_allies() ? credit.team : 0, ignored};
}

// The hitbox nearest to `point`, if any is within `radius`.
std::optional<NearestHitbox> NearestWithin(const PosedBody& pose, const Vec3& point, double radius,
                                           WorkBudget& budget);

// Lines of sight at one time. The level blocks them, and so do the obstacles that the filter
// admits.
class Sight {
 public:
  Sight(const Scene& scene, WorkBudget& budget, int64_t time_us, const TargetFilter& filter)
      : scene_(scene), budget_(budget), time_us_(time_us), filter_(filter) {}

  // `to`, if the line is clear. Touching at either end does not block it, nor does `looked_at`. A
  // point on the level comes back an epsilon to the near side, since a triangle has no inside.
  std::optional<Vec3> Reach(const Vec3& from, const Vec3& to,
                            const Actor* looked_at = nullptr) const;
  bool IsClear(const Vec3& from, const Vec3& to, const Actor* looked_at = nullptr) const {
    return Reach(from, to, looked_at).has_value();
  }

  // Whether `eye` sees any of eight points of any of the actor's hitboxes: the nearest, the middle,
  // the ends and four on the outline.
  bool SeesAnyHitbox(const Vec3& eye, const Actor& actor, const PosedBody& pose) const;

 private:
  bool SeesShape(const Vec3& eye, const Actor& actor, const Shape& shape) const;

  const Scene& scene_;
  WorkBudget& budget_;
  int64_t time_us_;
  TargetFilter filter_;
};

}  // namespace hindsight
