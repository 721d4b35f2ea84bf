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

// Compiled for each target only to have its shorter instructions.
HWY_NOINLINE HWY_FLATTEN std::optional<RayHit> Decide(const Ray& ray, const Moment& moment,
                                                      const BodyPart& part) {
  return ExactHit(ray, moment, part);
}

// An index counts through the lanes of the `chosen` groups. Returns the nearest.
HWY_INLINE Shortlist::Key ListBodies(const Probe& probe, std::span<const uint32_t> chosen,
                                     Shortlist& found) {
  if (chosen.size() < Shortlist::kGroups) found.Clear();
  Shortlist::Keys indices = hn::Iota(Words(), 0);
  Shortlist::Keys least = Shortlist::NoKeys();
  for (size_t i = 0; i < chosen.size(); ++i) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Floats enter;
      const hn::Mask<Wide> missed = probe.Misses<false>(chosen[i], lane, enter);
      least = hn::Min(least, found.Put(i * kLanes + lane, missed, enter, indices));
      indices += hn::Set(Words(), kWidth);
    }
  }
  return Shortlist::Least(least);
}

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
      const std::optional<RayHit> hit = Decide(progress_.query.ray, moment_, part);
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
                                           const BoxTree& tree, std::span<const uint32_t> chosen) {
  const RayQuery& query = progress.query;
  Shortlist bodies;
  Shortlist::Key key =
      ListBodies(Probe(segment, tree.SliceAt(query.time_us)->data()), chosen, bodies);
  while (key.earliest() <= progress.range) {
    const Slot slot = tree.slots()[chosen[key.index() / kLanes] * kLanes + key.index() % kLanes];
    const Track& track = progress.tracks[slot];
    Moment moment;
    moment.body = &track.body();
    const bool posed = track.FindMove(progress.gap, moment) || Search(track, query.time_us, moment);
    key = bodies.After(key);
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
