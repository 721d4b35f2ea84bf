#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "service/rewind/kernels.h"
#include "service/rewind/track.h"

namespace hindsight {

// A life's place in History. The caller hands these out, small and dense, and may reuse them.
using Slot = uint32_t;

// Finds the bodies near a segment. Moving ones are scanned, since that costs less than keeping a
// tree of them. Ones that have had no pose for a while settle into a tree.
class BroadPhase {
 public:
  void Reserve(size_t slots);
  void Set(Slot slot, const Envelope& envelope);
  void Remove(Slot slot);
  // Call it once a frame. It changes the cost of queries, and never what they can find.
  void Settle();

  // The slots, in order, that may have come within `radius` of a segment in the `age_us` before
  // their newest poses. Valid until the next call.
  std::span<const Slot> Near(const Ray& ray, double length, double radius, int64_t age_us) const;

 private:
  static constexpr uint32_t kNoLeaf = UINT32_MAX;

  struct Ball {
    Vec3 center;
    double radius;
    Slot slot;
  };
  struct Place {
    uint32_t leaf = kNoLeaf;
    bool posed_lately = false;
  };

  void LeaveTree(Slot slot);
  void BuildTree(std::vector<Ball> balls);

  CullKernels cull_ = BestCullKernels();
  // By slot. A settled body's lane is empty.
  std::vector<SphereGroup> moving_;
  std::vector<Place> places_;
  // In order: the groups of `moving_` that may have a body.
  std::vector<uint32_t> moving_groups_;
  std::vector<uint8_t> is_listed_;
  // The leaves first. Sphere i of each later level holds group i of the one before.
  std::vector<std::vector<SphereGroup>> tree_;
  std::vector<Slot> leaf_slots_;
  uint32_t frames_ = 0;
  std::vector<Ball> resting_;
  mutable std::vector<Slot> found_;
  mutable std::vector<uint32_t> frontier_[2];
};

}  // namespace hindsight
