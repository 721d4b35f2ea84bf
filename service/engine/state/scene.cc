#include "service/engine/state/scene.h"

#include <algorithm>

namespace hindsight {

namespace {

HitboxHits ChargeFor(CastResult cast, WorkBudget& budget) {
  budget.Charge(cast.bodies_tested);
  return std::move(cast.hits);
}

}  // namespace

const Actor* Scene::CarrierOf(const Actor& actor, int64_t time_us) const {
  const uint32_t carrier_id = history_.CarrierAt(actors_.SlotOf(actor), time_us);
  return carrier_id != 0 && carrier_id != actor.id ? actors_.Find(carrier_id) : nullptr;
}

Vec3 Scene::EyeOf(const Actor& actor, const PosedBody& pose) const {
  const ArchetypeRules& archetype = ArchetypeOf(rules_, actor);
  return pose.PointInWorld(archetype.eye_bone, archetype.eye);
}

Vec3 Scene::FacingOf(const Actor& actor, const PosedBody& pose) const {
  return Rotate(pose.root().rotation, ArchetypeOf(rules_, actor).forward);
}

Vec3 Scene::RootVelocity(const Actor& actor, int64_t time_us) const {
  const std::optional<Motion> motion = history_.MotionAt(actors_.SlotOf(actor), time_us - 1);
  return motion ? motion->RootVelocity() : Vec3{};
}

Vec3 Scene::PointVelocity(const Actor& actor, int32_t bone, const Vec3& point,
                          int64_t time_us) const {
  const std::optional<Motion> motion = history_.MotionAt(actors_.SlotOf(actor), time_us - 1);
  return motion ? motion->PointVelocity(bone, point, time_us) : Vec3{};
}

bool Scene::WasPosedLate(const Actor& actor) const {
  const std::span<const Slot> late = history_.late_slots();
  return std::binary_search(late.begin(), late.end(), actors_.SlotOf(actor));
}

std::optional<int64_t> Scene::EarliestLateChange(int64_t now_us) const {
  std::optional<int64_t> earliest_us;
  for (const Slot slot : history_.late_slots()) {
    const std::optional<Motion> motion = history_.MotionAt(slot, now_us - 1);
    if (motion) earliest_us = std::min(earliest_us.value_or(now_us), motion->begin_us());
  }
  return earliest_us;
}

HitboxHits Scene::Raycast(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                          WorkBudget& budget, const DrawnSpan& drawn) const {
  const auto accept = [&](Slot slot) { return admits(actors_[slot]); };
  return ChargeFor(history_.Raycast(ray, range, time_us, accept, drawn), budget);
}

HitboxHits Scene::RaycastFirst(const Ray& ray, double range, int64_t time_us, ActorFilter admits,
                               WorkBudget& budget, const DrawnSpan& drawn) const {
  const auto accept = [&](Slot slot) { return admits(actors_[slot]); };
  return ChargeFor(history_.RaycastFirst(ray, range, time_us, accept, drawn), budget);
}

HitboxHits Scene::Sweep(const MovingBall& ball, ActorFilter admits, WorkBudget& budget,
                        const DrawnSpan& drawn) const {
  const auto accept = [&](Slot slot) { return admits(actors_[slot]); };
  return ChargeFor(history_.Sweep(ball, accept, drawn), budget);
}

SlotList Scene::LivesNear(const Vec3& from, const Vec3& to, double radius, int64_t from_us,
                          int64_t to_us, const DrawnSpan& drawn) const {
  return history_.Near({RayThrough(from, to), Distance(from, to), radius, from_us, to_us}, drawn);
}

SlotList Scene::LivesTouching(const Capsule& capsule, int64_t from_us, int64_t to_us,
                              const DrawnSpan& drawn) const {
  const auto& [from, to, radius] = capsule;
  return history_.Touching({RayThrough(from, to), Distance(from, to), radius, from_us, to_us},
                           drawn);
}

void Scene::SortInTieOrder(SlotList& slots) const {
  std::sort(slots.begin(), slots.end(),
            [&](Slot a, Slot b) { return TieOrder(actors_[a]) < TieOrder(actors_[b]); });
}

int32_t Scene::PriorityOf(const HitboxHit& hit) const {
  return ArchetypeOf(rules_, actors_[hit.slot]).rig->body.hitboxes()[hit.hitbox].priority;
}

std::optional<HitboxHit> Scene::FirstStruck(std::span<const HitboxHit> hits, double limit) const {
  const auto is_nearer = [&](const HitboxHit& a, const HitboxHit& b) {
    if (a.distance != b.distance) return a.distance < b.distance;
    return TieOrder(actors_[a.slot]) < TieOrder(actors_[b.slot]);
  };
  const auto first = std::min_element(hits.begin(), hits.end(), is_nearer);
  if (first == hits.end() || first->distance >= limit) return std::nullopt;

  for (const HitboxHit& hit : hits) {
    if (hit.slot != first->slot) limit = std::min(limit, hit.distance);
  }
  const auto rank = [&](const HitboxHit& hit) {
    return std::tuple(-int64_t{PriorityOf(hit)}, hit.distance, hit.hitbox);
  };
  HitboxHit best = *first;
  for (const HitboxHit& hit : hits) {
    const bool is_reached = hit.distance < limit || hit.distance == first->distance;
    if (hit.slot == first->slot && is_reached && rank(hit) < rank(best)) best = hit;
  }
  return best;
}

}  // namespace hindsight
