// Who can be struck at a past time.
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

}  // namespace hindsight
