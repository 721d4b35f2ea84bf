#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "service/engine/level/level.h"
#include "service/engine/rewind/history.h"
#include "service/engine/state/actors.h"
#include "service/engine/state/live_areas.h"
#include "service/engine/state/work.h"

namespace hindsight {

using ActorFilter = absl::FunctionRef<bool(const Actor&)>;

// Settles ties between lives without regard to their slots: the living first, then by id.
inline auto TieOrder(const Actor& actor) {
  return std::tuple(!actor.alive(), actor.id, actor.serial);
}

// Answers questions about where things are, at any time in the rewind window. It changes nothing.
// Attacks ask through a View, which shows the scene as one actor saw it.
class Scene {
 public:
  // All must outlive it. `level` is null for an empty world.
  Scene(const Rules& rules, const Level* level, const Actors& actors, const LiveAreas& areas,
        const History& history)
      : rules_(rules), level_(level), actors_(actors), areas_(areas), history_(history) {}

  const Rules& rules() const { return rules_; }
  const Level* level() const { return level_; }
  const Actors& actors() const { return actors_; }
  std::span<const AreaState> areas() const { return areas_.all(); }

  // Nothing before its first pose.
  std::optional<PosedBody> PoseAt(const Actor& actor, int64_t time_us,
                                  const DrawnSpan& drawn = {}) const {
    return history_.PoseAt(actors_.SlotOf(actor), time_us, drawn);
  }
  // The present life of what it rode then. Null for none.
  const Actor* CarrierOf(const Actor& actor, int64_t time_us) const;
  Vec3 EyeOf(const Actor& actor, const PosedBody& pose) const;
  Vec3 FacingOf(const Actor& actor, const PosedBody& pose) const;

  // In lengths a second, over the motion that brought the actor to `time_us`.
  Vec3 RootVelocity(const Actor& actor, int64_t time_us) const;
  Vec3 PointVelocity(const Actor& actor, int32_t bone, const Vec3& point, int64_t time_us) const;
  Vec3 SurfaceVelocity(const Actor& actor, uint32_t hitbox, const Vec3& point,
                       int64_t time_us) const {
    return PointVelocity(actor, BoneOf(actor, hitbox), point, time_us);
  }
  int32_t BoneOf(const Actor& actor, uint32_t hitbox) const {
    return ArchetypeOf(rules_, actor).rig->body.hitboxes()[hitbox].bone;
  }

  // Whether its pose in this frame changed where it was before, as one that skips frames does.
  bool WasPosedLate(const Actor& actor) const;
  // The earliest time that any such pose changed.
  std::optional<int64_t> EarliestLateChange(int64_t now_us) const;

  // These five are as in History. A cast leaves its cost with `budget`.
  void ForEachMotion(const Actor& actor, int64_t from_us, int64_t to_us, Motion::Visitor visit,
                     const DrawnSpan& drawn = {}) const {
    history_.ForEachMotion(actors_.SlotOf(actor), from_us, to_us, visit, drawn);
  }
  bool TeleportsBetween(const Actor& actor, int64_t after_us, int64_t by_us) const {
    return history_.TeleportsBetween(actors_.SlotOf(actor), after_us, by_us);
  }
  HitboxHits Raycast(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                     WorkBudget& budget, const DrawnSpan& drawn = {}) const;
  HitboxHits RaycastFirst(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                          WorkBudget& budget, const DrawnSpan& drawn = {}) const;
  HitboxHits Sweep(const MovingBall& ball, ActorFilter admits, WorkBudget& budget,
                   const DrawnSpan& drawn = {}) const;

  // As History's Near and Touching, for a capsule in a span of time.
  SlotList LivesNear(const Vec3& from, const Vec3& to, double radius, int64_t from_us,
                     int64_t to_us, const DrawnSpan& drawn = {}) const;
  SlotList LivesTouching(const Capsule& capsule, int64_t from_us, int64_t to_us,
                         const DrawnSpan& drawn) const;
  void SortInTieOrder(SlotList& slots) const;

  int32_t PriorityOf(const HitboxHit& hit) const;
  // Of the hitboxes entered before `limit`: the nearest actor's, and of those that come before any
  // other actor, the one of the highest priority.
  std::optional<HitboxHit> FirstStruck(std::span<const HitboxHit> hits, double limit) const;

 private:
  const Rules& rules_;
  const Level* level_;
  const Actors& actors_;
  const LiveAreas& areas_;
  const History& history_;
};

}  // namespace hindsight
