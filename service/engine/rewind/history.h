#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "service/engine/rewind/broad_phase.h"
#include "service/engine/rewind/ray_kernel.h"
#include "service/engine/rewind/track.h"

namespace hindsight {

// A ball that moves in a straight line over a span of time.
struct MovingBall {
  Ray path;
  double length = 0;
  double radius = 0;
  int64_t from_us = 0;
  int64_t to_us = 0;
};

// Where every body has been lately. Nothing is ever moved back and restored: queries read the past.
// Queries share scratch space, so one thread at a time may use it, and they do not nest.
class History {
 public:
  // What an open slot takes beside its poses. It is a fixed figure, so that a limit on it is
  // reached in the same frame by a restored match.
  static constexpr size_t kBytesPerSlot = sizeof(Track) + BroadPhase::kBytesPerBody;

  explicit History(size_t max_bytes) : max_bytes_(max_bytes), free_bytes_(max_bytes) {}

  // `body` must outlive the slot.
  void Open(Slot slot, const Body* body);
  void Close(Slot slot);
  PoseFault Add(Slot slot, const PoseInput& pose, const IngestRules& rules);
  // Call it after each frame's poses. Until then, queries may miss them.
  void Settle() { broad_phase_.Settle(); }

  const Track& track(Slot slot) const { return tracks_[slot]; }
  size_t bytes() const { return max_bytes_ - free_bytes_; }
  // For the caller's budget, and the same on every CPU: the bodies that sweeps have come near, and
  // those whose boxes each ray has entered before it stopped, past its first few.
  uint64_t bodies_tested() const { return bodies_tested_; }

  // The slots, in order, whose roots may have come within `radius` and their own reach of a segment
  // in a span of time. Valid until the next query.
  std::span<const Slot> Near(const Ray& ray, double length, double radius, int64_t from_us,
                             int64_t to_us) const {
    return broad_phase_.Near(ray, length, radius, from_us, to_us);
  }

  // These add to `hits` every part that is entered, in no order that a result may depend on.
  void Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
               std::vector<PartHit>& hits) const;
  // Each body moves as it really did meanwhile. Distances are along the ball's path.
  void Sweep(const MovingBall& ball, SlotFilter accept, std::vector<PartHit>& hits) const;

  // For a ray that stops at the first body. It may leave out a hit that lies behind one on the same
  // body of no lower a priority, or behind all that it reports of another body. Which of those it
  // does leave out differs between CPUs, so no result may depend on them.
  void RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                    std::vector<PartHit>& hits) const;

  // Asks the cache for every body's last pose by that time, so that the misses overlap.
  void PrefetchPoses(int64_t time_us) const;

 private:
  void NoteFrame(int64_t time_us, int64_t horizon_us);
  FrameGap GapAt(int64_t time_us) const;
  void Cast(const RayQuery& query, std::vector<PartHit>& hits) const;
  uint64_t CountBodiesEntered(const Ray& ray, double range, int64_t time_us) const;
  void SweepBody(Slot slot, const MovingBall& ball, std::vector<PartHit>& hits) const;

  IngestKernels ingest_ = BestIngestKernels();
  RayKernel cast_ = BestRayKernel();
  std::vector<Track> tracks_;
  BroadPhase broad_phase_;
  // The times that poses have come at, back to the horizon.
  Timeline frames_;
  size_t max_bytes_;
  size_t free_bytes_;
  mutable uint64_t bodies_tested_ = 0;
};

}  // namespace hindsight
