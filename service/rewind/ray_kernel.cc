#include "service/rewind/ray_kernel.h"

#include <algorithm>
#include <optional>

#include "service/rewind/exact_hit.h"
#include "service/rewind/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/rewind/ray_kernel.cc"
#include <hwy/foreach_target.h>

#include "service/rewind/boxes-inl.h"
#include "service/rewind/parts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

// The bodies of some groups whose boxes a segment may enter, nearest first.
class Candidates {
 public:
  HWY_INLINE Candidates(const Slabs& segment, const BoxTree& tree, int64_t time_us,
                        std::span<const uint32_t> groups)
      : tree_(tree), groups_(groups) {
    const Probe probe(segment, tree.SliceAt(time_us)->data());
    if (groups.size() < Shortlist::kGroups) list_.Clear();
    Shortlist::Keys indices = hn::Iota(Words(), 0);
    Shortlist::Keys least = Shortlist::NoKeys();
    for (size_t i = 0; i < groups.size(); ++i) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        Floats enter;
        const hn::Mask<Wide> missed = probe.Misses<false>(groups[i], lane, enter);
        least = hn::Min(least, list_.Put(i * kLanes + lane, missed, enter, indices));
        indices += hn::Set(Words(), kWidth);
      }
    }
    key_ = Shortlist::Least(least);
  }

  HWY_INLINE bool AnyWithin(double range) const { return key_.earliest() <= range; }
  HWY_INLINE Slot Nearest() const {
    return tree_.slots()[groups_[key_.index() / kLanes] * kLanes + key_.index() % kLanes];
  }
  HWY_INLINE void DropNearest() { key_ = list_.After(key_); }

 private:
  Shortlist list_;
  const BoxTree& tree_;
  std::span<const uint32_t> groups_;
  Shortlist::Key key_;
};

// A query under way.
struct Progress {
  const Sight sight;
  const RayQuery& query;
  const FrameGap& gap;
  const Track* tracks;
  std::vector<PartHit>& hits;
  // It shrinks as the ray finds bodies to stop at.
  double range;
  size_t bodies = 0;
};

// Tests a body's listed parts, nearest first.
class PartCaster {
 public:
  HWY_INLINE PartCaster(Progress& progress, Slot slot, const Moment& moment)
      : progress_(progress), slot_(slot), moment_(moment), limit_(progress.range) {}

  HWY_NOINLINE HWY_FLATTEN void Run(const Shortlist& parts, Shortlist::Key key, size_t first_part) {
    while (key.earliest() <= limit_) {
      const auto index = static_cast<uint32_t>(first_part + key.index());
      const BodyPart& part = moment_.body->parts()[index];
      const bool hidden = key.earliest() > nearest_ && part.priority <= nearest_priority_;
      key = parts.After(key);
      if (hidden) continue;
      const std::optional<RayHit> hit = ExactHit(progress_.query.ray, moment_, part);
      if (!hit || hit->distance > limit_) continue;
      PartHit& added = progress_.hits.emplace_back();
      added = {slot_, index, hit->distance, hit->normal};
      if (progress_.query.stops_at_first) Stop(hit->distance, part.priority);
    }
  }

 private:
  HWY_INLINE void Stop(double distance, int32_t priority) {
    farthest_ = std::max(farthest_, distance);
    progress_.range = farthest_;
    if (priority == moment_.body->top_priority()) limit_ = distance;
    if (distance >= nearest_) return;
    nearest_ = distance;
    nearest_priority_ = priority;
  }

  Progress& progress_;
  Slot slot_;
  const Moment& moment_;
  // No part past this can count.
  double limit_;
  double nearest_ = kEndless;
  double farthest_ = 0;
  int32_t nearest_priority_ = 0;
};

HWY_NOINLINE bool Search(const Track& track, int64_t time_us, Moment& moment) {
  if (!track.Covers(time_us)) return false;
  const Stretch stretch = track.StretchAt(time_us);
  moment = {&track.body(), stretch.from.sample, stretch.to.sample, stretch.BlendAt(time_us)};
  return true;
}

HWY_INLINE void CastAtBody(Progress& progress, Slot slot, const Moment& moment) {
  const bool packed = moment.from->packed_step + moment.to->packed_step > 0;
  PartCaster caster(progress, slot, moment);
  for (size_t group = 0; group < moment.body->groups().size(); group += Shortlist::kGroups) {
    Shortlist parts;
    const Shortlist::Key first = packed
                                     ? ListParts<AnyPoses>(progress.sight, moment, group, parts)
                                     : ListParts<FloatPoses>(progress.sight, moment, group, parts);
    if (first.bits != Shortlist::Key::kNone) caster.Run(parts, first, group * kLanes);
  }
}

HWY_NOINLINE HWY_FLATTEN void CastAtGroups(Progress& progress, const Slabs& segment,
                                           const BoxTree& tree, std::span<const uint32_t> groups) {
  const RayQuery& query = progress.query;
  Candidates bodies(segment, tree, query.time_us, groups);
  while (bodies.AnyWithin(progress.range)) {
    const Slot slot = bodies.Nearest();
    const Track& track = progress.tracks[slot];
    Moment moment;
    moment.body = &track.body();
    const bool posed = track.FindMove(progress.gap, moment) || Search(track, query.time_us, moment);
    bodies.DropNearest();
    ++progress.bodies;
    if (posed && query.accept(slot)) CastAtBody(progress, slot, moment);
  }
}

HWY_FLATTEN size_t CastRay(const RayQuery& query, const FrameGap& gap,
                           const BroadPhase& broad_phase, const Track* tracks,
                           std::vector<PartHit>& hits) {
  const Slabs segment(query.ray, query.range, 0);
  Progress progress{Sight(query.ray), query, gap, tracks, hits, query.range};
#pragma GCC unroll 2
  for (const BoxTree* tree : broad_phase.trees()) {
    for (std::span groups = tree->GroupsNear(segment); !groups.empty();) {
      const std::span chosen = groups.first(std::min<size_t>(groups.size(), Shortlist::kGroups));
      groups = groups.subspan(chosen.size());
      CastAtGroups(progress, segment, *tree, chosen);
    }
  }
  return progress.bodies;
}

}  // namespace

RayKernel RayKernelOfTarget() { return CastRay; }

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(RayKernelOfTarget);
RayKernel BestRayKernel() { return HWY_DYNAMIC_DISPATCH(RayKernelOfTarget)(); }

}  // namespace hindsight
#endif
