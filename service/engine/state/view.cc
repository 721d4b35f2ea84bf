#include "service/engine/state/view.h"

#include <algorithm>

namespace hindsight {

View View::Of(const Scene& scene, const Actor* viewer, const Viewpoint& viewpoint) {
  CarrierFrames frames;
  const Actor* link = viewer;
  for (size_t depth = 0; link != nullptr && depth <= kMaxCarrierDepth; ++depth) {
    const Slot slot = scene.actors().SlotOf(*link);
    const auto is_link = [&](const CarrierFrame& frame) { return frame.carrier == slot; };
    const bool has_come_round = std::any_of(frames.begin(), frames.end(), is_link);
    if (has_come_round) break;
    if (link != viewer || viewer->is_carrier) {
      const std::optional<PosedBody> pose = scene.PoseAt(*link, viewpoint.own_us);
      if (pose) frames.push_back({slot, pose->root()});
    }
    link = scene.CarrierOf(*link, viewpoint.own_us);
  }
  return {scene, viewpoint, std::move(frames)};
}

View View::At(int64_t seen_us) const {
  View view = *this;
  view.viewpoint_.seen_us = seen_us;
  return view;
}

const CarrierFrame* View::FrameOf(const Actor& actor) const {
  if (frames_.empty()) return nullptr;
  const Actor* link = &actor;
  for (size_t depth = 0; link != nullptr && depth <= kMaxCarrierDepth; ++depth) {
    const Slot slot = scene_->actors().SlotOf(*link);
    for (const CarrierFrame& frame : frames_) {
      if (frame.carrier == slot && scene_->PoseAt(*link, seen_us())) return &frame;
    }
    link = scene_->CarrierOf(*link, seen_us());
  }
  return nullptr;
}

std::optional<Transform> View::ShiftOf(const Actor& actor) const {
  const CarrierFrame* frame = FrameOf(actor);
  return frame != nullptr ? ShiftOf(*frame) : std::nullopt;
}

std::optional<Transform> View::ShiftOf(const CarrierFrame& frame) const {
  const std::optional<PosedBody> carrier =
      scene_->PoseAt(scene_->actors()[frame.carrier], seen_us(), viewpoint_.drawn);
  if (!carrier) return std::nullopt;
  return frame.placement * Inverse(carrier->root());
}

Transform View::ShiftTo(const View& other, const Actor& actor) const {
  HINDSIGHT_ASSERT(other.seen_us() == seen_us());
  return other.ShiftOf(actor).value_or(Transform{}) * Inverse(ShiftOf(actor).value_or(Transform{}));
}

std::optional<PosedBody> View::PoseOf(const Actor& actor) const {
  const std::optional<PosedBody> pose = scene_->PoseAt(actor, seen_us(), viewpoint_.drawn);
  const std::optional<Transform> shift = pose ? ShiftOf(actor) : std::nullopt;
  return pose && shift ? pose->MovedBy(*shift) : pose;
}

HitboxHits View::Raycast(const Ray& ray, double range, ActorFilter admits,
                         WorkBudget& budget) const {
  return CastInEachFrame(ray, admits, [&](const Ray& in_scene, ActorFilter filter) {
    return scene_->Raycast(in_scene, range, seen_us(), filter, budget, viewpoint_.drawn);
  });
}

HitboxHits View::RaycastFirst(const Ray& ray, double range, ActorFilter admits,
                              WorkBudget& budget) const {
  return CastInEachFrame(ray, admits, [&](const Ray& in_scene, ActorFilter filter) {
    return scene_->RaycastFirst(in_scene, range, seen_us(), filter, budget, viewpoint_.drawn);
  });
}

// No body is moved. The ray is taken back to where each frame's bodies were.
HitboxHits View::CastInEachFrame(const Ray& ray, ActorFilter admits, SceneCast cast) const {
  if (frames_.empty()) return cast(ray, admits);
  HitboxHits hits =
      cast(ray, [&](const Actor& actor) { return admits(actor) && FrameOf(actor) == nullptr; });
  for (const CarrierFrame& frame : frames_) {
    const std::optional<Transform> shift = ShiftOf(frame);
    if (!shift) continue;
    const auto is_aboard = [&](const Actor& actor) {
      return admits(actor) && FrameOf(actor) == &frame;
    };
    for (const HitboxHit& hit : cast(shift->ToLocal(ray), is_aboard)) {
      hits.push_back({hit.slot, hit.hitbox, hit.distance, Rotate(shift->rotation, hit.normal)});
    }
  }
  return hits;
}

SlotList View::LivesNear(const Vec3& from, const Vec3& to, double radius) const {
  SlotList slots = LivesNearInAnyOrder(from, to, radius);
  scene_->SortInTieOrder(slots);
  return slots;
}

SlotList View::LivesNearInAnyOrder(const Vec3& from, const Vec3& to, double radius) const {
  return ListInEachFrame(from, to, [&](const Vec3& start, const Vec3& end) {
    return scene_->LivesNear(start, end, radius, seen_us(), seen_us(), viewpoint_.drawn);
  });
}

SlotList View::LivesTouching(const Capsule& capsule, int64_t span_us) const {
  SlotList slots = ListInEachFrame(capsule.a, capsule.b, [&](const Vec3& start, const Vec3& end) {
    return scene_->LivesTouching({start, end, capsule.radius}, seen_us(), seen_us() + span_us,
                                 viewpoint_.drawn);
  });
  scene_->SortInTieOrder(slots);
  return slots;
}

SlotList View::ListInEachFrame(const Vec3& from, const Vec3& to, SceneListing near) const {
  if (frames_.empty()) return near(from, to);
  SlotList slots;
  for (const Slot slot : near(from, to)) {
    if (FrameOf(scene_->actors()[slot]) == nullptr) slots.push_back(slot);
  }
  for (const CarrierFrame& frame : frames_) {
    const std::optional<Transform> shift = ShiftOf(frame);
    if (!shift) continue;
    for (const Slot slot : near(shift->ToLocal(from), shift->ToLocal(to))) {
      if (FrameOf(scene_->actors()[slot]) == &frame) slots.push_back(slot);
    }
  }
  return slots;
}

}  // namespace hindsight
