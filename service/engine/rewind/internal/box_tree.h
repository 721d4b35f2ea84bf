#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "service/engine/rewind/hits.h"
#include "service/engine/rewind/internal/kernels.h"
#include "service/engine/rewind/internal/timeline.h"

namespace hindsight {

// A box for each body in each slice of time, kLanes bodies to a group. Above many bodies stand
// levels of boxes that each hold a group of the level below, at all times. A change keeps the tree
// correct but makes it slower, until it is rebuilt.
class BoxTree {
 public:
  static constexpr Slot kNoSlot = UINT32_MAX;
  // At most about this many cover the window, however long it is and however many frames it holds.
  static constexpr int64_t kSlices = 40;

  using Slice = std::vector<BoxGroup>;

  bool Has(Slot slot) const { return slot < leaf_of_.size() && leaf_of_[slot] != kNoLeaf; }
  uint32_t GroupOf(Slot slot) const {
    HINDSIGHT_ASSERT(Has(slot));
    return leaf_of_[slot] / kLanes;
  }
  // kLanes for each group, with kNoSlot in the empty lanes.
  std::span<const Slot> slots() const { return slots_; }

  // Its box starts empty.
  void Add(Slot slot);
  // Gives it, at all times, the box that it last has in `other`.
  void AddFrom(const BoxTree& other, Slot slot);
  void Remove(Slot slot);

  // Call it before growing boxes by poses of a new time. True if it began a slice, which is empty.
  bool Advance(int64_t time_us, int64_t horizon_us);
  // Has a group's boxes hold `boxes` too, from `since_us` on.
  void Grow(uint32_t group, const BoxGroup& boxes, int64_t since_us);

  // Waiting for a share of the tree to change spreads the cost of rebuilding it.
  bool needs_rebuild() const { return kLeavesPerChange * changes_ > leaf_count_; }
  bool has_levels() const { return !levels_.empty(); }
  void Rebuild();

  size_t slice_count() const { return slices_.size(); }
  const Slice* SliceAt(int64_t time_us) const { return &slices_[starts_.CountUpTo(time_us)]; }

  // The groups that the segment may touch at any time. Valid until the next call.
  std::span<const uint32_t> GroupsNear(const SlabSegment& segment) const {
    return levels_.empty() ? all_groups_ : Descend(segment);
  }

  // Aborts if an invariant of the tree is broken.
  void Validate() const;

 private:
  static constexpr uint32_t kNoLeaf = UINT32_MAX;
  static constexpr uint32_t kLeavesPerChange = 16;

  struct Leaf {
    float center[3];
    uint32_t index;
    Slot slot;
  };

  void ValidateLevels() const;
  void GrowParents(uint32_t group, const BoxGroup& boxes);
  std::span<const uint32_t> Descend(const SlabSegment& segment) const;

  BoxKernels kernels_ = BestBoxKernels();
  std::vector<Slice> slices_ = std::vector<Slice>(1);
  // Each slice but the first runs from one of these. The last has no end.
  Timeline starts_;
  int64_t newest_us_ = kNeverUs;
  std::vector<Slot> slots_;
  std::vector<uint32_t> leaf_of_;
  // Removed ones count, until the next rebuild.
  uint32_t leaf_count_ = 0;
  uint32_t changes_ = 0;
  // Lowest first. The highest is scanned whole.
  std::vector<std::vector<BoxGroup>> levels_;
  // Groups past these came after the last rebuild, and have no parent.
  uint32_t held_groups_ = 0;
  // 0, 1, 2 and so on, for each group.
  std::vector<uint32_t> all_groups_;
  std::vector<Leaf> sorted_;
  std::vector<BoxGroup> spare_groups_;
  mutable std::vector<uint32_t> frontier_[2];
};

}  // namespace hindsight
