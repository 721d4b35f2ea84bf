#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "service/engine/rewind/internal/box_tree.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

// Keeps a box around each body for every time that can be asked about. A body that has had only one
// pose, or none since the horizon, stays in a tree of still ones, which has no need of slices.
class BroadPhase {
 public:
  // About the most that a body takes.
  static constexpr size_t kBytesPerBody =
      sizeof(MotionBounds) + BoxTree::kSlices * sizeof(BoxGroup) / kLanes;

  void Reserve(size_t slots);
  // Takes a body's newest pose, which replaces one of the same time.
  void Set(Slot slot, const Sample& sample, const Extent& extent, int64_t horizon_us);
  void Remove(Slot slot);
  // Call it once a frame. Queries may miss the poses set since the last call.
  void FinishFrame();

  std::array<const BoxTree*, 2> trees() const { return {&moving_.tree, &still_.tree}; }

  // As History::Near, or without `by_reach` as History::Touching. Valid until the next call.
  std::span<const Slot> Near(const MovingBall& ball, bool by_reach) const;

  bool Has(Slot slot) const { return moving_.tree.Has(slot) || still_.tree.Has(slot); }
  // Aborts if an invariant of the trees is broken.
  void Validate() const;

 private:
  // A tree, and which of its groups have poses that it has not seen.
  struct Side {
    void MarkStale(uint32_t group, int64_t since_us);

    BoxTree tree;
    std::vector<uint32_t> stale_groups;
    // By group, and kForeverUs for one that is up to date.
    std::vector<int64_t> stale_since_us;
  };
  struct Newest {
    int64_t time_us = 0;
    // Which of the Move's ends it is.
    uint32_t end = 0;
  };

  void MakeStill(Slot slot);
  void MakeMoving(Slot slot);
  void Flush();
  void Flush(Side& side);

  BoxKernels kernels_ = BestBoxKernels();
  Side moving_;
  Side still_;
  // By slot.
  std::vector<MotionBounds> motions_;
  std::vector<Newest> newest_;
  // Of the poses since the last flush, which all have one time.
  int64_t time_us_ = kNeverUs;
  int64_t horizon_us_ = kNeverUs;
  uint32_t frames_ = 0;
  mutable std::vector<Slot> found_;
  mutable std::vector<uint32_t> leaves_;
};

}  // namespace hindsight
