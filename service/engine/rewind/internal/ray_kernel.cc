// A ray meets history in three steps. The first two work in floats, and only rule things out.
//
//   1. Bodies.    The slab test, against the box that holds each body at that time (boxes-inl.h).
//   2. Hitboxes.  Seen along the ray, the ray is a point. Bones that are out of reach of it are
//                 dropped, and then capsules that do not cover it (hitboxes-inl.h).
//   3. Decision.  What is left is posed and cast at in doubles (exact-inl.h).
//
// Steps 1 and 2 also give a distance before which the ray cannot enter. Candidates are taken in
// order of that, so a ray that stops at the first body can skip all that lies behind its hit.
//
// Casting rays in batches, a step at a time, is slower, because it gives up that order.
#include "service/engine/rewind/internal/ray_kernel.h"

#include <algorithm>
#include <optional>

#include "service/engine/rewind/internal/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/engine/rewind/internal/ray_kernel.cc"
#include <hwy/foreach_target.h>

#include "service/engine/rewind/internal/boxes-inl.h"
#include "service/engine/rewind/internal/exact-inl.h"
#include "service/engine/rewind/internal/hitboxes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

// A query under way.
struct RayCast {
  const RayBasis basis;
  const RayQuery& query;
  const FrameGap& gap;
  const Track* tracks;
  HitboxHits& hits;
  // It shrinks as the ray finds bodies to stop at.
  double range;
  size_t bodies = 0;
};

// Casts a ray at one body's hitboxes.
template <typename Poses>
class BodyCaster {
 public:
  HWY_INLINE BodyCaster(RayCast& cast, Slot slot, const SamplePair& pair)
      : root_(pair, cast.query.ray),
        space_(cast.basis, pair, root_),
        cast_(cast),
        pair_(pair),
        limit_(cast.range),
        slot_(slot) {}

  HWY_INLINE void Run() {
    std::span<const HitboxGroup> groups = pair_.body->layout().groups;
    for (size_t first_hitbox = 0; !groups.empty(); first_hitbox += Key::kIndices) {
      const std::span chosen = groups.first(std::min<size_t>(groups.size(), Key::kGroups));
      groups = groups.subspan(chosen.size());
      uint8_t places[Key::kIndices + kLanes];
      const size_t count = ListInReach(poses(), space_, chosen, places);
      // Few hitboxes are left, so the costly test usually takes one vector.
      for (size_t i = 0; i < count; i += kWidth) {
        CastAtHitboxes(first_hitbox, places + i, count - i);
      }
    }
  }

 private:
  HWY_INLINE Poses poses() const { return {*pair_.from, *pair_.to}; }

  // Takes a vector's worth of them, nearest first.
  HWY_NOINLINE HWY_FLATTEN void CastAtHitboxes(size_t first_hitbox, const uint8_t* places,
                                               size_t count) {
    auto [keys, all_missed] = KeysOfHitboxes(
        poses(), space_, &pair_.body->layout().capsules[first_hitbox], places, count);
    if (all_missed) return;
    for (Key key = Least(keys); key <= Key::LastWithin(limit_);) {
      const auto index = static_cast<uint32_t>(first_hitbox + key.index());
      const Hitbox& hitbox = pair_.body->hitboxes()[index];
      const bool hidden = key.earliest() > nearest_ && hitbox.priority <= nearest_priority_;
      keys = Without(keys, key);
      key = Least(keys);
      if (hidden) continue;
      const std::optional<RayHit> hit = ExactHit(cast_.query.ray.direction, pair_, root_, hitbox);
      if (!hit || hit->distance > limit_) continue;
      cast_.hits.push_back({slot_, index, hit->distance, hit->normal});
      if (cast_.query.stops_at_first) Stop(hit->distance, hitbox.priority);
    }
  }

  HWY_INLINE void Stop(double distance, int32_t priority) {
    farthest_ = std::max(farthest_, distance);
    cast_.range = farthest_;
    if (priority == pair_.body->top_priority()) limit_ = distance;
    if (distance >= nearest_) return;
    nearest_ = distance;
    nearest_priority_ = priority;
  }

  const RootAt root_;
  const RaySpace space_;
  RayCast& cast_;
  const SamplePair& pair_;
  // No hitbox past this can count.
  double limit_;
  double nearest_ = kFloatInfinity;
  double farthest_ = 0;
  Slot slot_;
  int32_t nearest_priority_ = 0;
};

// For a body that is animated or scaled, or has a hitbox hidden.
HWY_NOINLINE void CastWithAppearance(RayCast& cast, Slot slot, const SamplePair& pair,
                                     bool is_accepted) {
  const PosedBody pose(*pair.body, *pair.from, *pair.to, pair.blend, pair.from->appearance,
                       cast.query.time_us);
  cast.bodies += pose.extra_bodies();
  if (!is_accepted) return;
  const size_t earlier_hits = cast.hits.size();
  pose.Raycast(cast.query.ray, cast.range, slot, cast.hits);
  if (!cast.query.stops_at_first || cast.hits.size() == earlier_hits) return;
  cast.range = 0;
  for (size_t i = earlier_hits; i < cast.hits.size(); ++i) {
    cast.range = std::max(cast.range, cast.hits[i].distance);
  }
}

HWY_NOINLINE bool SearchSamples(const Track& track, int64_t time_us, SamplePair& pair) {
  if (!track.Covers(time_us)) return false;
  pair = track.SamplesAt(time_us);
  return true;
}

HWY_INLINE void ListBodies(const SlabTest& test, std::span<const uint32_t> groups,
                           Shortlist& list) {
  if (groups.size() < Key::kGroups) list.Clear();
  Keys indices = hn::Iota(Words(), 0);
#pragma GCC unroll 8
  for (size_t i = 0; i < Key::kGroups; ++i) {
    if (i == groups.size()) break;
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Floats enter;
      const hn::Mask<Wide> missed = test.Misses<false>(groups[i], lane, enter);
      list.Put(i * kLanes + lane, KeysOf(missed, enter, indices));
      indices += hn::Set(Words(), kWidth);
    }
  }
}

// Takes the bodies whose boxes the segment may enter, nearest first.
HWY_INLINE void CastAtGroups(RayCast& cast, const SlabSegment& segment, const BoxTree& tree,
                             std::span<const uint32_t> groups) {
  const RayQuery& query = cast.query;
  Shortlist bodies;
  ListBodies(SlabTest(segment, tree.SliceAt(query.time_us)->data()), groups, bodies);
  for (Key key = bodies.Nearest(); key <= Key::LastWithin(cast.range);) {
    const Slot slot = tree.slots()[groups[key.index() / kLanes] * kLanes + key.index() % kLanes];
    bodies.Drop(key);
    const Track& track = cast.tracks[slot];
    SamplePair pair;

    const bool posed =
        track.FindSamples(cast.gap, pair) || SearchSamples(track, query.time_us, pair);
    ++cast.bodies;
    const bool accepted = posed && query.accept(slot);
    key = bodies.Nearest();
    if (posed && (pair.from->appearance != nullptr || pair.to->appearance != nullptr)) {
      CastWithAppearance(cast, slot, pair, accepted);
      continue;
    }
    if (!accepted) continue;
    if (pair.from->packed_step + pair.to->packed_step > 0) {
      BodyCaster<AnyPoses>(cast, slot, pair).Run();
    } else {
      BodyCaster<FloatPoses>(cast, slot, pair).Run();
    }
  }
}

HWY_FLATTEN size_t CastRay(const RayQuery& query, const FrameGap& gap,
                           const BroadPhase& broad_phase, const Track* tracks, HitboxHits& hits) {
  const SlabSegment segment(query.ray, query.range, 0);
  RayCast cast{RayBasis(query.ray), query, gap, tracks, hits, query.range};
  for (const BoxTree* tree : broad_phase.trees()) {
    for (std::span groups = tree->GroupsNear(segment); !groups.empty();) {
      const std::span chosen = groups.first(std::min<size_t>(groups.size(), Key::kGroups));
      groups = groups.subspan(chosen.size());
      CastAtGroups(cast, segment, *tree, chosen);
    }
  }
  return cast.bodies;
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
