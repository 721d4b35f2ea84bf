#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <span>
#include "service/engine/rewind/hits.h"
#include "service/engine/rewind/motion.h"
#include "service/engine/rewind/pose_input.h"

namespace hindsight {

// A pose that History has kept, in a form that it takes again.
struct StoredPose {
  int64_t time_us = 0;
  // The pose before this one holds until then. For a teleport, it is `time_us`.
  int64_t blend_from_us = 0;
  Transform root;
  // Seven floats for each bone, unless it is animated.
  std::vector<float> bones;
  uint32_t carrier_id = 0;
  AimAngles aim;
  Appearance appearance;
};

// Where every body has been lately. Nothing is ever moved back and restored: queries read the past.
// One thread at a time may use it, and a filter must not cast or call Near.
class History {
 public:
  // What an open slot takes beside its poses. It is a fixed figure, so that a limit on it is
  // reached in the same frame by a restored match.
  static const size_t kBytesPerSlot;

  // The most that one pose counts for in the figures below.
  static size_t BytesPerPose(const Body& body);

  // `moves` may be null, and otherwise must outlive it.
  explicit History(const MoveSource* moves = nullptr);
  ~History();

  // For a new one, between the other's frames. It keeps its own MoveSource.
  void CopyFrom(const History& other);

  // The slot must be closed. `body` must outlive it.
  void Open(Slot slot, const Body* body);
  void Close(Slot slot);

  // A slot's poses must come in order of time. One at the time of the last replaces it, and a
  // refused one changes nothing.
  PoseFault Add(Slot slot, const PoseInput& pose, const IngestRules& rules);
  // Call it after each frame's poses, and before any cast.
  void FinishFrame();
  // In order: the slots whose poses in the last finished frame changed their past before
  // IngestRules::settled_us. They had skipped frames, and were thought to be standing still.
  std::span<const Slot> late_slots() const;

  // These two are for between frames.
  void Thin(const Thinning& thinning);
  // Frees the room that holds no pose.
  void ShrinkToFit();

  // The room that poses have been given. It depends on the past, and so no result may depend on it.
  size_t bytes() const;
  // The part of that which questions from this time on can need. It looks at every slot.
  size_t BytesNeededFrom(int64_t time_us) const;
  // Of one pose for each open slot.
  size_t bytes_per_frame() const;

  // Each is nothing before the slot's first pose.
  std::optional<Motion> MotionAt(Slot slot, int64_t time_us, const DrawnSpan& drawn = {}) const;
  std::optional<PosedBody> PoseAt(Slot slot, int64_t time_us, const DrawnSpan& drawn = {}) const;
  // Of its last pose by then. 0 before its first.
  uint32_t CarrierAt(Slot slot, int64_t time_us) const;

  // The slot's last pose by `from_us`, and those after it up to `to_us`.
  std::vector<StoredPose> StoredPoses(Slot slot, int64_t from_us, int64_t to_us) const;
  // As Add, for one of those. They must come in order of time, whatever their slots. False if it
  // does not fit the body.
  bool AddStored(Slot slot, const StoredPose& pose, int64_t horizon_us);

  // Calls visit(motion, from_us, to_us) for each motion that overlaps a span of time. One that ends
  // in a teleport is given up to its end, still without the teleport.
  void ForEachMotion(Slot slot, int64_t from_us, int64_t to_us, Motion::Visitor visit,
                     const DrawnSpan& drawn = {}) const;
  // Whether it teleports after one time, and by the other.
  bool TeleportsBetween(Slot slot, int64_t after_us, int64_t by_us) const;

  // The slots, in order, whose roots may have come within the ball's radius, and their own reach,
  // of its path during its time.
  SlotList Near(const MovingBall& ball, const DrawnSpan& drawn = {}) const;
  // The same for those whose hitboxes the ball may have touched, which are fewer.
  SlotList Touching(const MovingBall& ball, const DrawnSpan& drawn = {}) const;

  // Every hitbox that the ray enters.
  CastResult Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                     const DrawnSpan& drawn = {}) const;
  // For a ray that stops at the first body. It may leave out a hit that lies behind one on the same
  // body of no lower a priority, or behind all that it reports of another body. Which of those it
  // does leave out differs between CPUs, so no result may depend on them.
  CastResult RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                          const DrawnSpan& drawn = {}) const;
  // Each body moves as it really did meanwhile. Distances are along the ball's path.
  CastResult Sweep(const MovingBall& ball, SlotFilter accept, const DrawnSpan& drawn = {}) const;

  // Aborts if an invariant of the tracks or the trees is broken. It reads every pose.
  void Validate() const;

 private:
  // The trees and the kernels know only the true motions, so this tests each body in turn.
  CastResult RaycastAsDrawn(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                            const DrawnSpan& drawn) const;

  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace hindsight
