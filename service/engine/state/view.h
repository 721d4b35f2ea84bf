// The scene as one attacker saw it.
//
// Other actors are where they were at the time seen. But a rider's carrier is under its feet, in
// the present, and so is all else that the carrier holds. With C for the carrier's root and P for a
// fellow rider's, the view shows
//
//   C(own time) * C(time seen)^-1 * P(time seen).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "service/engine/state/scene.h"

namespace hindsight {

struct Viewpoint {
  // When the viewer saw the others, and when it was itself.
  int64_t seen_us = 0;
  int64_t own_us = 0;
  DrawnSpan drawn;
};

// A carrier, and where a view puts its root.
struct CarrierFrame {
  Slot carrier = 0;
  Transform placement;
};
// Innermost first: a jeep, and then the ferry that it stands on.
using CarrierFrames = std::vector<CarrierFrame>;

// The most carriers that are followed, each riding the next.
inline constexpr size_t kMaxCarrierDepth = 4;

// It is valid until the scene's next frame.
class View {
 public:
  View(const Scene& scene, const Viewpoint& viewpoint, CarrierFrames frames)
      : scene_(&scene), viewpoint_(viewpoint), frames_(std::move(frames)) {}

  // With the frames of what `viewer` rides at its own time, and its own if it has riders. It may be
  // null.
  static View Of(const Scene& scene, const Actor* viewer, const Viewpoint& viewpoint);

  // Of another time, with the carriers kept where they are.
  View At(int64_t seen_us) const;

  const Scene& scene() const { return *scene_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  int64_t seen_us() const { return viewpoint_.seen_us; }
  std::span<const CarrierFrame> frames() const { return frames_; }

  // The first frame whose carrier is this actor or holds it. Null if it is in the world's.
  const CarrierFrame* FrameOf(const Actor& actor) const;
  // From where the scene has an actor, or all of a frame, to where the view does. Nothing if they
  // are the same.
  std::optional<Transform> ShiftOf(const Actor& actor) const;
  std::optional<Transform> ShiftOf(const CarrierFrame& frame) const;
  // From where this view has an actor to where another, of the same time, does.
  Transform ShiftTo(const View& other, const Actor& actor) const;

  // These are as in Scene.
  std::optional<PosedBody> PoseOf(const Actor& actor) const;
  HitboxHits Raycast(const Ray& ray, double range, ActorFilter admits, WorkBudget& budget) const;
  HitboxHits RaycastFirst(const Ray& ray, double range, ActorFilter admits,
                          WorkBudget& budget) const;
  SlotList LivesNearInAnyOrder(const Vec3& from, const Vec3& to, double radius) const;
  // These two are in TieOrder.
  SlotList LivesNear(const Vec3& from, const Vec3& to, double radius) const;
  // From the time seen, for `span_us`. Shifts stay as they are at its start.
  SlotList LivesTouching(const Capsule& capsule, int64_t span_us) const;

 private:
  using SceneCast = absl::FunctionRef<HitboxHits(const Ray&, ActorFilter)>;
  HitboxHits CastInEachFrame(const Ray& ray, ActorFilter admits, SceneCast cast) const;
  using SceneListing = absl::FunctionRef<SlotList(const Vec3& from, const Vec3& to)>;
  SlotList ListInEachFrame(const Vec3& from, const Vec3& to, SceneListing near) const;

  const Scene* scene_;
  Viewpoint viewpoint_;
  CarrierFrames frames_;
};

}  // namespace hindsight
