#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "service/engine/level/level.h"
#include "service/engine/rewind/history.h"
#include "service/engine/state/actors.h"
#include "service/engine/state/work.h"

namespace hindsight {

using ActorFilter = absl::FunctionRef<bool(const Actor&)>;

// Settles ties between lives without regard to their slots: the living first, then by id.
inline auto TieOrder(const Actor& actor) {
  return std::tuple(!actor.alive(), actor.id, actor.serial);
}

// Answers questions about where things are, at any time in the rewind window. It changes nothing.
class Scene {
 public:
  // All must outlive it. `level` is null for an empty world.
  Scene(const Rules& rules, const Level* level, const Actors& actors, const History& history)
      : rules_(rules), level_(level), actors_(actors), history_(history) {}

  const Rules& rules() const { return rules_; }
  const Level* level() const { return level_; }
  const Actors& actors() const { return actors_; }

  // Nothing before its first pose.
  std::optional<PosedBody> PoseAt(const Actor& actor, int64_t time_us) const {
    return history_.PoseAt(actors_.SlotOf(actor), time_us);
  }
  Vec3 EyeOf(const Actor& actor, const PosedBody& pose) const;
  Vec3 FacingOf(const Actor& actor, const PosedBody& pose) const;

  // In lengths a second, over the motion that brought the actor to `time_us`.
  Vec3 RootVelocity(const Actor& actor, int64_t time_us) const;
  Vec3 SurfaceVelocity(const Actor& actor, uint32_t hitbox, const Vec3& point,
                       int64_t time_us) const;

  // These five are as in History. A cast leaves its cost with `budget`.
  void ForEachMotion(const Actor& actor, int64_t from_us, int64_t to_us,
                     History::MotionVisitor visit) const {
    history_.ForEachMotion(actors_.SlotOf(actor), from_us, to_us, visit);
  }
  bool TeleportsBetween(const Actor& actor, int64_t after_us, int64_t by_us) const {
    return history_.TeleportsBetween(actors_.SlotOf(actor), after_us, by_us);
  }
  HitboxHits Raycast(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                     WorkBudget& budget) const;
  HitboxHits RaycastFirst(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                          WorkBudget& budget) const;
  HitboxHits Sweep(const MovingBall& ball, ActorFilter admits, WorkBudget& budget) const;

  // The lives that may have been within `radius` of a segment in a span of time, in TieOrder.
  SlotList LivesNear(const Vec3& from, const Vec3& to, double radius, int64_t from_us,
                     int64_t to_us) const;

  int32_t PriorityOf(const HitboxHit& hit) const;
  // Of the hitboxes entered before `limit`: the nearest actor's, and of those that come before any
  // other actor, the one of the highest priority.
  std::optional<HitboxHit> FirstStruck(std::span<const HitboxHit> hits, double limit) const;

 private:
  const Rules& rules_;
  const Level* level_;
  const Actors& actors_;
  const History& history_;
};

}  // namespace hindsight
