#include "service/engine/rewind/internal/broad_phase.h"

#include <algorithm>
#include <utility>

namespace hindsight {
namespace {

// How often bodies that have stopped are looked for, and those that move are clustered again.
constexpr uint32_t kFramesBetweenRebuilds = 64;

// Its box comes out empty.
constexpr PoseBounds kEmptyPose = {Quad{0, 0, 0, -kFloatInfinity}, Quad{0, 0, 0, 1}, {}};
constexpr MotionBounds kEmptyMotion = {{kEmptyPose, kEmptyPose}};

}  // namespace

void BroadPhase::Side::MarkStale(uint32_t group, int64_t since_us) {
  int64_t& stale_us = stale_since_us[group];
  if (since_us >= stale_us) return;
  if (stale_us == kForeverUs) stale_groups.push_back(group);
  stale_us = since_us;
}

void BroadPhase::Reserve(size_t slots) {
  if (slots <= motions_.size()) return;
  motions_.resize(slots);
  newest_.resize(slots);
  leaves_.resize(slots + kLanes);
}

void BroadPhase::Set(Slot slot, const Sample& sample, const Extent& extent, int64_t horizon_us) {
  const int64_t time_us = sample.time_us;
  if (time_us != time_us_) [[unlikely]] {
    Flush();
    time_us_ = time_us;
    horizon_us_ = std::max(horizon_us_, horizon_us);
  }
  Newest& newest = newest_[slot];
  if (newest.time_us != time_us) newest.end = 1 - newest.end;
  newest.time_us = time_us;
  PoseBounds& bounds = motions_[slot].ends[newest.end];
  bounds.position = ToQuad(sample.root.position, extent.reach);
  bounds.rotation = ToQuad(sample.root.rotation);
  bounds.bounds = extent.bounds;
  if (!moving_.tree.Has(slot)) [[unlikely]] {
    if (!still_.tree.Has(slot)) return MakeStill(slot);
    MakeMoving(slot);
  }
  moving_.MarkStale(moving_.tree.GroupOf(slot), sample.blend_from_us);
}

[[gnu::noinline]] void BroadPhase::MakeStill(Slot slot) {
  motions_[slot].ends[1 - newest_[slot].end] = motions_[slot].ends[newest_[slot].end];
  still_.tree.Add(slot);
  still_.stale_since_us.resize(still_.tree.slots().size() / kLanes, kForeverUs);
  still_.MarkStale(still_.tree.GroupOf(slot), kNeverUs);
}

[[gnu::noinline]] void BroadPhase::MakeMoving(Slot slot) {
  moving_.tree.AddFrom(still_.tree, slot);
  moving_.stale_since_us.resize(moving_.tree.slots().size() / kLanes, kForeverUs);
  still_.tree.Remove(slot);
}

void BroadPhase::Remove(Slot slot) {
  for (Side* side : {&moving_, &still_}) {
    if (side->tree.Has(slot)) side->tree.Remove(slot);
  }
}

[[gnu::noinline]] void BroadPhase::Flush() {
  if (!moving_.stale_groups.empty() && moving_.tree.Advance(time_us_, horizon_us_)) {
    for (uint32_t group = 0; group < moving_.tree.slots().size() / kLanes; ++group) {
      moving_.MarkStale(group, time_us_);
    }
  }
  Flush(moving_);
  Flush(still_);
}

void BroadPhase::Flush(Side& side) {
  for (const uint32_t group : side.stale_groups) {
    const MotionBounds* motions[kLanes];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) {
      const Slot slot = side.tree.slots()[group * kLanes + lane];
      motions[lane] = slot == BoxTree::kNoSlot ? &kEmptyMotion : &motions_[slot];
    }
    BoxGroup boxes;
    kernels_.bound_motions(motions, boxes);
    side.tree.Grow(group, boxes, side.stale_since_us[group]);
    side.stale_since_us[group] = kForeverUs;
  }
  side.stale_groups.clear();
}

void BroadPhase::FinishFrame() {
  Flush();
  ++frames_;
  const bool is_due = frames_ % kFramesBetweenRebuilds == 0;
  if (is_due) {
    for (const Slot slot : moving_.tree.slots()) {
      if (slot == BoxTree::kNoSlot || newest_[slot].time_us > horizon_us_) continue;
      moving_.tree.Remove(slot);
      MakeStill(slot);
    }
    Flush(still_);
  }
  if (moving_.tree.needs_rebuild() || (is_due && moving_.tree.has_levels())) moving_.tree.Rebuild();
  if (still_.tree.needs_rebuild()) still_.tree.Rebuild();
}

void BroadPhase::Validate() const {
  moving_.tree.Validate();
  still_.tree.Validate();
  for (const Slot slot : moving_.tree.slots()) HINDSIGHT_CHECK(!still_.tree.Has(slot));
}

std::span<const Slot> BroadPhase::Near(const MovingBall& ball, bool by_reach) const {
  SlabSegment segment(ball.path, ball.length, ball.radius);
  segment.by_reach = by_reach;
  found_.clear();
  for (const BoxTree* tree : trees()) {
    const std::span<const uint32_t> groups = tree->GroupsNear(segment);
    if (groups.empty()) continue;
    const BoxTree::Slice* const last = tree->SliceAt(ball.to_us);
    for (const BoxTree::Slice* slice = tree->SliceAt(ball.from_us); slice <= last; ++slice) {
      const size_t count = kernels_.list(slice->data(), groups, segment, leaves_.data());
      for (size_t i = 0; i < count; ++i) found_.push_back(tree->slots()[leaves_[i]]);
    }
  }
  std::sort(found_.begin(), found_.end());
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  return found_;
}

}  // namespace hindsight
