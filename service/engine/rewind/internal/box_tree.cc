#include "service/engine/rewind/internal/box_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace hindsight {
namespace {

constexpr int64_t kSpareSlices = 3;
// Scanning this many groups costs less than another level does. The first level costs the most,
// since the bodies must then be kept clustered.
constexpr size_t kMaxGroupsWithNoLevel = 16;
constexpr size_t kMaxTopGroups = 4;

constexpr BoxGroup kEmpty = [] {
  BoxGroup group = {};
  for (auto& row : group.low) std::fill_n(row, kLanes, kFloatInfinity);
  for (auto& row : group.high) std::fill_n(row, kLanes, -kFloatInfinity);
  return group;
}();

size_t GroupsFor(size_t boxes) { return (boxes + kLanes - 1) / kLanes; }

void CopyBox(const BoxGroup& from, uint32_t from_lane, BoxGroup& to, uint32_t to_lane) {
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    to.low[axis][to_lane] = from.low[axis][from_lane];
    to.high[axis][to_lane] = from.high[axis][from_lane];
  }
  to.reach[to_lane] = from.reach[from_lane];
}

bool IsEmptyBox(const BoxGroup& group, uint32_t lane) {
  return !(group.low[0][lane] <= group.high[0][lane]);
}

bool HoldsBox(const BoxGroup& outer, uint32_t outer_lane, const BoxGroup& inner,
              uint32_t inner_lane) {
  if (IsEmptyBox(inner, inner_lane)) return true;
  for (int axis = 0; axis < 3; ++axis) {
    if (outer.low[axis][outer_lane] > inner.low[axis][inner_lane]) return false;
    if (outer.high[axis][outer_lane] < inner.high[axis][inner_lane]) return false;
  }
  return outer.reach[outer_lane] >= inner.reach[inner_lane];
}

// Orders them so that each run of a power of two, counted from the start, is a compact cluster.
template <typename Leaf>
void Cluster(std::span<Leaf> leaves) {
  if (leaves.size() <= kLanes) return;
  Vec3 low = Splat(kFloatInfinity);
  Vec3 high = Splat(-kFloatInfinity);
  for (const Leaf& leaf : leaves) {
    const Vec3 center{leaf.center[0], leaf.center[1], leaf.center[2]};
    low = Min(low, center);
    high = Max(high, center);
  }
  const Vec3 size = high - low;
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const size_t half = std::bit_ceil(leaves.size()) / 2;
  std::nth_element(leaves.begin(), leaves.begin() + half, leaves.end(),
                   [&](const Leaf& a, const Leaf& b) { return a.center[axis] < b.center[axis]; });
  Cluster(leaves.first(half));
  Cluster(leaves.subspan(half));
}

}  // namespace

void BoxTree::Add(Slot slot) {
  HINDSIGHT_ASSERT(!Has(slot));
  if (leaf_count_ == slots_.size()) {
    slots_.resize(slots_.size() + kLanes, kNoSlot);
    all_groups_.push_back(all_groups_.size());
    for (Slice& slice : slices_) slice.push_back(kEmpty);
    for (std::vector<uint32_t>& frontier : frontier_) frontier.resize(all_groups_.size() + kLanes);
  }
  if (leaf_of_.size() <= slot) leaf_of_.resize(slot + size_t{1}, kNoLeaf);
  slots_[leaf_count_] = slot;
  leaf_of_[slot] = leaf_count_;
  ++leaf_count_;
  ++changes_;
}

void BoxTree::AddFrom(const BoxTree& other, Slot slot) {
  Add(slot);
  BoxGroup boxes = kEmpty;
  CopyBox(other.slices_.back()[other.GroupOf(slot)], other.leaf_of_[slot] % kLanes, boxes,
          leaf_of_[slot] % kLanes);
  Grow(GroupOf(slot), boxes, kNeverUs);
}

void BoxTree::Remove(Slot slot) {
  HINDSIGHT_ASSERT(Has(slot));
  const uint32_t leaf = leaf_of_[slot];
  leaf_of_[slot] = kNoLeaf;
  for (Slice& slice : slices_) CopyBox(kEmpty, 0, slice[leaf / kLanes], leaf % kLanes);
  slots_[leaf] = kNoSlot;
  ++changes_;
}

bool BoxTree::Advance(int64_t time_us, int64_t horizon_us) {
  if (time_us <= newest_us_) return false;
  const int64_t start_us = newest_us_;
  newest_us_ = time_us;
  if (start_us == kNeverUs) return false;
  if (starts_.size() > 0 && start_us - starts_.last() < (time_us - horizon_us) / kSlices) {
    return false;
  }
  // A few spare slices stay, so that uneven frames do not free and allocate them by turns.
  while (starts_.size() > kSpareSlices && starts_[kSpareSlices] <= horizon_us) {
    starts_.DropFirst();
    slices_.erase(slices_.begin());
  }
  if (starts_.size() > 0 && starts_[0] <= horizon_us) {
    starts_.DropFirst();
    std::rotate(slices_.begin(), slices_.begin() + 1, slices_.end());
  } else {
    slices_.emplace_back();
  }
  starts_.Append(start_us);
  slices_.back().assign(all_groups_.size(), kEmpty);
  return true;
}

void BoxTree::Grow(uint32_t group, const BoxGroup& boxes, int64_t since_us) {
  int64_t slice = starts_.size();
  kernels_.unite(boxes, slices_[slice][group]);
  while (slice > 0 && starts_[slice - 1] > since_us) {
    --slice;
    kernels_.unite(boxes, slices_[slice][group]);
  }
  if (group < held_groups_) GrowParents(group, boxes);
}

void BoxTree::GrowParents(uint32_t group, const BoxGroup& boxes) {
  for (std::vector<BoxGroup>& level : levels_) {
    kernels_.unite_in_lane(boxes, level[group / kLanes], group % kLanes);
    group /= kLanes;
  }
}

void BoxTree::Rebuild() {
  sorted_.clear();
  for (uint32_t leaf = 0; leaf < leaf_count_; ++leaf) {
    if (slots_[leaf] == kNoSlot) continue;
    const BoxGroup& group = slices_.back()[leaf / kLanes];
    const auto center = [&](int axis) {
      return (group.low[axis][leaf % kLanes] + group.high[axis][leaf % kLanes]) / 2;
    };
    sorted_.push_back({{center(0), center(1), center(2)}, leaf, slots_[leaf]});
  }
  Cluster(std::span(sorted_));

  leaf_count_ = sorted_.size();
  all_groups_.resize(GroupsFor(leaf_count_));
  slots_.assign(all_groups_.size() * kLanes, kNoSlot);
  for (uint32_t leaf = 0; leaf < leaf_count_; ++leaf) {
    slots_[leaf] = sorted_[leaf].slot;
    leaf_of_[slots_[leaf]] = leaf;
  }
  for (Slice& slice : slices_) {
    spare_groups_.assign(all_groups_.size(), kEmpty);
    for (uint32_t leaf = 0; leaf < leaf_count_; ++leaf) {
      const uint32_t was = sorted_[leaf].index;
      CopyBox(slice[was / kLanes], was % kLanes, spare_groups_[leaf / kLanes], leaf % kLanes);
    }
    std::swap(slice, spare_groups_);
  }

  size_t depth = 0;
  for (size_t below = all_groups_.size();
       below > (depth == 0 ? kMaxGroupsWithNoLevel : kMaxTopGroups); below = GroupsFor(below)) {
    if (levels_.size() == depth) levels_.emplace_back();
    levels_[depth].assign(GroupsFor(below), kEmpty);
    ++depth;
  }
  levels_.resize(depth);
  held_groups_ = depth > 0 ? all_groups_.size() : 0;
  for (uint32_t group = 0; group < held_groups_; ++group) {
    BoxGroup ever = kEmpty;
    for (const Slice& slice : slices_) kernels_.unite(slice[group], ever);
    GrowParents(group, ever);
  }
  changes_ = 0;
}

void BoxTree::Validate() const {
  HINDSIGHT_CHECK(slots_.size() == all_groups_.size() * kLanes && leaf_count_ <= slots_.size());
  HINDSIGHT_CHECK(std::ssize(slices_) == starts_.size() + 1);
  for (const Slice& slice : slices_) HINDSIGHT_CHECK(slice.size() == all_groups_.size());
  for (Slot slot = 0; slot < leaf_of_.size(); ++slot) {
    if (Has(slot)) HINDSIGHT_CHECK(leaf_of_[slot] < leaf_count_ && slots_[leaf_of_[slot]] == slot);
  }
  for (uint32_t leaf = 0; leaf < slots_.size(); ++leaf) {
    if (slots_[leaf] != kNoSlot) {
      HINDSIGHT_CHECK(leaf_of_[slots_[leaf]] == leaf);
      continue;
    }
    for (const Slice& slice : slices_) {
      HINDSIGHT_CHECK(IsEmptyBox(slice[leaf / kLanes], leaf % kLanes));
    }
  }
  ValidateLevels();
}

// Each box above a leaf holds it, in every slice.
void BoxTree::ValidateLevels() const {
  for (uint32_t leaf = 0; leaf < held_groups_ * kLanes; ++leaf) {
    uint32_t parent = leaf / kLanes;
    for (const std::vector<BoxGroup>& level : levels_) {
      for (const Slice& slice : slices_) {
        HINDSIGHT_CHECK(
            HoldsBox(level[parent / kLanes], parent % kLanes, slice[leaf / kLanes], leaf % kLanes));
      }
      parent /= kLanes;
    }
  }
}

std::span<const uint32_t> BoxTree::Descend(const SlabSegment& segment) const {
  std::span<const uint32_t> chosen = std::span(all_groups_).first(levels_.back().size());
  for (size_t level = levels_.size(); level-- > 0;) {
    uint32_t* const next = frontier_[level % 2].data();
    chosen = {next, kernels_.list(levels_[level].data(), chosen, segment, next)};
  }
  uint32_t* const groups = frontier_[0].data();
  return {groups,
          std::copy(all_groups_.begin() + held_groups_, all_groups_.end(), groups + chosen.size())};
}

}  // namespace hindsight
