// Who can be struck or seen at a past moment.
#pragma once

#include <algorithm>
#include <span>

#include "service/engine/state/world.h"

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
  return {credit.actor_id, rules.source.shots_pass_allies() ? credit.team : 0, ignored};
}

// Settles ties between lives without regard to their slots: the living first, then by id.
inline auto TieOrder(const Actor& actor) {
  return std::tuple(!actor.alive(), actor.id, actor.serial);
}

// Of the parts entered before `limit`: the nearest actor's, and of those that come before any other
// actor, the one of the highest priority. Null if there is none.
const PartHit* FirstStruck(const World& world, std::span<const PartHit> hits, double limit);

// `to`, if the level and obstacles leave a line clear. Touching at either end does not block it. A
// point on the level comes back a hair to the near side, since a triangle has no inside to tell by.
std::optional<Vec3> SeenFrom(World& world, const Vec3& from, const Vec3& to, int64_t time_us,
                             const TargetFilter& filter, const Actor* looked_at = nullptr);
inline bool InSight(World& world, const Vec3& from, const Vec3& to, int64_t time_us,
                    const TargetFilter& filter, const Actor* looked_at = nullptr) {
  return SeenFrom(world, from, to, time_us, filter, looked_at).has_value();
}

// The lives that may have been within `radius` of a segment in a span of time, in order of id.
// Valid until the next call.
std::span<const Slot> LivesNear(World& world, const Vec3& from, const Vec3& to, double radius,
                                int64_t from_us, int64_t to_us);

// The part nearest to `point`, if any is within `radius`.
std::optional<NearestPart> NearestWithin(World& world, const PosedBody& pose, const Vec3& point,
                                         double radius);

// Whether `eye` sees any of eight points of any of the actor's hitboxes: the nearest, the middle,
// the ends and four on the outline.
bool AnyPartInSight(World& world, const Vec3& eye, const Actor& actor, const PosedBody& pose,
                    int64_t time_us, const TargetFilter& filter);

}  // namespace hindsight
