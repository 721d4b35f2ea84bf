#include "service/engine/rewind/ray_kernel.h"

#include <algorithm>
#include <optional>

#include "service/engine/rewind/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/engine/rewind/ray_kernel.cc"
#include <hwy/foreach_target.h>

#include "service/engine/rewind/boxes-inl.h"
#include "service/engine/rewind/exact-inl.h"
#include "service/engine/rewind/parts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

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

// Casts a ray at one body's parts.
template <typename Poses>
class BodyCaster {
 public:
  HWY_INLINE BodyCaster(Progress& progress, Slot slot, const Moment& moment)
      : root_(moment, progress.query.ray),
        view_(progress.sight, moment, root_),
        progress_(progress),
        moment_(moment),
        limit_(progress.range),
        slot_(slot) {}

  HWY_INLINE void Run() {
    std::span groups = moment_.body->groups();
    for (size_t first_part = 0; !groups.empty(); first_part += Key::kIndices) {
      const std::span chosen = groups.first(std::min<size_t>(groups.size(), Key::kGroups));
      groups = groups.subspan(chosen.size());
      uint8_t places[Key::kIndices + kLanes];
      const size_t count = ListInReach(poses(), view_, chosen, places);
      // Few parts are left, so the costly test usually takes one vector.
      for (size_t i = 0; i < count; i += kWidth) CastAtParts(first_part, places + i, count - i);
    }
  }

 private:
  HWY_INLINE Poses poses() const { return {*moment_.from, *moment_.to}; }

  // Takes a vector's worth of them, nearest first.
  HWY_NOINLINE HWY_FLATTEN void CastAtParts(size_t first_part, const uint8_t* places,
                                            size_t count) {
    auto [keys, all_missed] =
        KeysOfParts(poses(), view_, &moment_.body->capsules()[first_part], places, count);
    if (all_missed) return;
    for (Key key = Least(keys); key <= Key::LastWithin(limit_);) {
      const auto index = static_cast<uint32_t>(first_part + key.index());
      const BodyPart& part = moment_.body->parts()[index];
      const bool hidden = key.earliest() > nearest_ && part.priority <= nearest_priority_;
      keys = Without(keys, key);
      key = Least(keys);
      if (hidden) continue;
      const std::optional<RayHit> hit =
          ExactHit(progress_.query.ray.direction, moment_, root_, part);
      if (!hit || hit->distance > limit_) continue;
      PartHit& added = progress_.hits.emplace_back();
      added = {slot_, index, hit->distance, hit->normal};
      if (progress_.query.stops_at_first) Stop(hit->distance, part.priority);
    }
  }

  HWY_INLINE void Stop(double distance, int32_t priority) {
    farthest_ = std::max(farthest_, distance);
    progress_.range = farthest_;
    if (priority == moment_.body->top_priority()) limit_ = distance;
    if (distance >= nearest_) return;
    nearest_ = distance;
    nearest_priority_ = priority;
  }

  const RootAt root_;
  const View view_;
  Progress& progress_;
  const Moment& moment_;
  // No part past this can count.
  double limit_;
  double nearest_ = kEndless;
  double farthest_ = 0;
  Slot slot_;
  int32_t nearest_priority_ = 0;
};

HWY_NOINLINE bool Search(const Track& track, int64_t time_us, Moment& moment) {
  if (!track.Covers(time_us)) return false;
  const Stretch stretch = track.StretchAt(time_us);
  moment = {&track.body(), stretch.from.sample, stretch.to.sample, stretch.BlendAt(time_us)};
  return true;
}

HWY_INLINE void ListBodies(const Probe& probe, std::span<const uint32_t> groups, Shortlist& list) {
  if (groups.size() < Key::kGroups) list.Clear();
  Keys indices = hn::Iota(Words(), 0);
#pragma GCC unroll 8
  for (size_t i = 0; i < Key::kGroups; ++i) {
    if (i == groups.size()) break;
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Floats enter;
      const hn::Mask<Wide> missed = probe.Misses<false>(groups[i], lane, enter);
      list.Put(i * kLanes + lane, KeysOf(missed, enter, indices));
      indices += hn::Set(Words(), kWidth);
    }
  }
}

// Takes the bodies whose boxes the segment may enter, nearest first.
HWY_INLINE void CastAtGroups(Progress& progress, const Slabs& segment, const BoxTree& tree,
                             std::span<const uint32_t> groups) {
  const RayQuery& query = progress.query;
  Shortlist bodies;
  ListBodies(Probe(segment, tree.SliceAt(query.time_us)->data()), groups, bodies);
  for (Key key = bodies.Nearest(); key <= Key::LastWithin(progress.range);) {
    const Slot slot = tree.slots()[groups[key.index() / kLanes] * kLanes + key.index() % kLanes];
    bodies.Drop(key);
    const Track& track = progress.tracks[slot];
    Moment moment;
    moment.body = &track.body();
    const bool posed = track.FindMove(progress.gap, moment) || Search(track, query.time_us, moment);
    ++progress.bodies;
    const bool accepted = posed && query.accept(slot);
    key = bodies.Nearest();
    if (!accepted) continue;
    if (moment.from->packed_step + moment.to->packed_step > 0) {
      BodyCaster<AnyPoses>(progress, slot, moment).Run();
    } else {
      BodyCaster<FloatPoses>(progress, slot, moment).Run();
    }
  }
}

HWY_FLATTEN size_t CastRay(const RayQuery& query, const FrameGap& gap,
                           const BroadPhase& broad_phase, const Track* tracks,
                           std::vector<PartHit>& hits) {
  const Slabs segment(query.ray, query.range, 0);
  Progress progress{Sight(query.ray), query, gap, tracks, hits, query.range};
  for (const BoxTree* tree : broad_phase.trees()) {
    for (std::span groups = tree->GroupsNear(segment); !groups.empty();) {
      const std::span chosen = groups.first(std::min<size_t>(groups.size(), Key::kGroups));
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
