#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "service/rewind/broad_phase.h"
#include "service/rewind/track.h"

namespace hindsight {

struct PartHit {
  Slot slot = 0;
  uint32_t part = 0;
  double distance = 0;
  Vec3 normal;
};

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
  using SlotFilter = absl::FunctionRef<bool(Slot)>;

  explicit History(size_t max_bytes) : max_bytes_(max_bytes), free_bytes_(max_bytes) {}

  // `body` must outlive the slot.
  void Open(Slot slot, const Body* body);
  void Close(Slot slot);
  PoseFault Add(Slot slot, const PoseInput& pose, const IngestRules& rules);
  // Call it after each frame's poses, so that still bodies cost queries less.
  void Settle() { broad_phase_.Settle(); }

  const Track& track(Slot slot) const { return tracks_[slot]; }
  size_t bytes() const { return max_bytes_ - free_bytes_; }
  // Counts what queries have looked at, for the caller's budget.
  uint64_t bodies_tested() const { return bodies_tested_; }

  // The slots, in order, that may have come within `radius` of a segment at `since_us` or later.
  // Valid until the next query.
  std::span<const Slot> Near(const Ray& ray, double length, double radius, int64_t since_us) const {
    return broad_phase_.Near(ray, length, radius, std::max<int64_t>(newest_us_ - since_us, 0));
  }

  // These add to `hits` every part that is entered, in order of slot.
  void Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
               std::vector<PartHit>& hits) const;
  // Each body moves as it really did meanwhile. Distances are along the ball's path.
  void Sweep(const MovingBall& ball, SlotFilter accept, std::vector<PartHit>& hits) const;

  // For a ray that stops at the first body. It may leave out a hit that lies behind one on the same
  // body of no lower a priority, or behind all that it reports of another body. Which of those it
  // does leave out differs between CPUs, so no result may depend on them.
  void RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                    std::vector<PartHit>& hits) const;

 private:
  // A body whose bounding sphere a ray enters.
  struct Candidate {
    Slot slot;
    Keyframe from;
    Keyframe to;
    double blend;
    // How far along the ray it is nearest to the root, and where that is from the root.
    double approach;
    Vec3 nearest;
    double reach;
  };
  class Decider;

  std::span<const Candidate> FindCandidates(const Ray& ray, double range, int64_t time_us) const;
  // Valid until the next call.
  std::span<const NearPart> FindNearParts(const Candidate& candidate, const Ray& ray) const;
  // Returns the distance of the farthest hit that it added, or else `range`.
  double CastAtLeadingParts(const Candidate& candidate, const Ray& ray, double range,
                            std::vector<PartHit>& hits) const;
  void SweepBody(Slot slot, const MovingBall& ball, std::vector<PartHit>& hits) const;

  IngestKernels ingest_ = BestIngestKernels();
  CullKernels cull_ = BestCullKernels();
  std::vector<Track> tracks_;
  BroadPhase broad_phase_;
  int64_t newest_us_ = -kForeverUs;
  size_t max_bytes_;
  size_t free_bytes_;
  mutable uint64_t bodies_tested_ = 0;
  mutable std::vector<Candidate> candidates_;
  mutable std::vector<NearPart> near_parts_;
};

}  // namespace hindsight
