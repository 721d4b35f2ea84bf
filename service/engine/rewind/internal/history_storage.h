// What History keeps, and how a pose or a ray reaches all of it.
#pragma once

#include <algorithm>
#include <tuple>

#include "service/base/assert.h"
#include "service/engine/rewind/history.h"
#include "service/engine/rewind/internal/appearances.h"
#include "service/engine/rewind/internal/broad_phase.h"
#include "service/engine/rewind/internal/pose_cache.h"
#include "service/engine/rewind/internal/ray_kernel.h"
#include "service/engine/rewind/internal/track.h"

namespace hindsight {

struct History::Storage {
  // A ray's first bodies are included in its own price, so that most rays need not count theirs.
  static constexpr uint64_t kFreeBodies = 16;

  explicit Storage(const MoveSource* moves) : pose_cache(moves) {}

  const Track& TrackOf(Slot slot) const {
    HINDSIGHT_ASSERT(slot < tracks.size() && tracks[slot].is_open());
    return tracks[slot];
  }

  // Poses mostly come in the order that they did in the last frame.
  void PrefetchAhead(Slot slot) {
    // This many cover a trip to memory.
    constexpr size_t kAhead = 5;
    // Each track is on pages of its own, and the CPU looks up several only if asked together.
    constexpr size_t kPagesAtOnce = 32;
    const size_t place = order_so_far.size();
    order_so_far.push_back(slot);
    if (place % kPagesAtOnce == 0) {
      const size_t end = std::min(place + kPagesAtOnce + kAhead, last_order.size());
      for (size_t next = place; next < end; ++next) {
        tracks[last_order[next]].PrefetchPage();
        const KeptAppearance* const appearance = held[last_order[next]].appearance;
        if (appearance != nullptr) Prefetch(appearance, sizeof *appearance);
      }
    }
    if (place + kAhead < last_order.size()) tracks[last_order[place + kAhead]].PrefetchForAdd();
  }

  void NoteFrame(int64_t time_us, int64_t horizon_us) {
    if (frames.size() > 0 && time_us <= frames.last()) return;
    while (frames.size() > 1 && frames[1] <= horizon_us) frames.DropFirst();
    frames.Append(time_us);
  }

  FrameGap GapAt(int64_t time_us) const {
    const int64_t earlier = frames.CountUpTo(time_us);
    if (earlier == 0 || earlier == frames.size()) return {};
    const int64_t begin_us = frames[earlier - 1];
    const int64_t end_us = frames[earlier];
    return {begin_us, end_us, static_cast<uint32_t>(frames.size() - earlier),
            static_cast<double>(time_us - begin_us) / static_cast<double>(end_us - begin_us)};
  }

  CastResult Cast(const RayQuery& query) const {
    HINDSIGHT_ASSERT(is_frame_finished);
    CastResult result;
    const size_t looked_at =
        ray_kernel(query, GapAt(query.time_us), broad_phase, tracks.data(), result.hits);
    // The kernel's own count differs between CPUs, and a budget must not. It is never the lower.
    if (looked_at <= kFreeBodies) return result;
    double range = query.range;
    if (query.stops_at_first) {
      for (const HitboxHit& hit : result.hits) range = std::min(range, hit.distance);
    }
    const uint64_t entered = CountBodiesEntered(query.ray, range, query.time_us);
    result.bodies_tested = std::max(entered, kFreeBodies) - kFreeBodies;
    return result;
  }

  uint64_t CountBodiesEntered(const Ray& ray, double range, int64_t time_us) const {
    uint64_t entered = 0;
    for (const Slot slot : broad_phase.Near({ray, range, 0, time_us, time_us}, /*by_reach=*/true)) {
      if (!tracks[slot].Covers(time_us)) continue;
      const PosedBody pose = tracks[slot].MotionAt(time_us).At(time_us);
      const AxisAlignedBox box = pose.BoxInWorld();
      const auto crossing = CrossBox({ray.origin - box.center, ray.direction}, box.half_extents);
      if (crossing && crossing->leave >= 0 && crossing->enter <= range) {
        entered += 1 + pose.extra_bodies();
      }
    }
    return entered;
  }

  // The trees hold a box for each motion, so they are built again when motions have changed.
  void Reindex(int64_t horizon_us) {
    std::vector<std::tuple<int64_t, Slot, uint32_t>> samples;
    for (Slot slot = 0; slot < tracks.size(); ++slot) {
      for (uint32_t index = 0; index < tracks[slot].size(); ++index) {
        samples.emplace_back(tracks[slot].At(index).time_us, slot, index);
      }
    }
    std::sort(samples.begin(), samples.end());
    frames = {};
    broad_phase = {};
    broad_phase.Reserve(tracks.size());
    for (const auto& [time_us, slot, index] : samples) {
      NoteFrame(time_us, horizon_us);
      broad_phase.Set(slot, tracks[slot].At(index), tracks[slot].ExtentAt(index), horizon_us);
    }
    broad_phase.FinishFrame();
  }

  [[gnu::noinline]] void Keep(Slot slot, Appearance appearance, HeldValues& values) {
    bytes -= appearances[slot].bytes();
    values.has_had_appearance = true;
    values.appearance =
        appearances[slot].Keep(std::move(appearance), tracks[slot], slot, pose_cache);
    bytes += appearances[slot].bytes();
  }

  [[gnu::noinline]] PoseFault ChangeAppearance(Slot slot, const PoseInput& pose,
                                               HeldValues& values) {
    const Track& track = tracks[slot];
    std::optional<Appearance> next;
    const PoseFault fault =
        NextAppearance(track.body(), values.appearance, track.size() == 0, pose, next);
    if (fault == PoseFault::kOk && next) Keep(slot, *std::move(next), values);
    return fault;
  }

  PoseFault Add(Slot slot, const PoseInput& pose, const HeldValues& values,
                const IngestRules& rules) {
    Track& track = tracks[slot];
    const PoseFault fault = track.Add(pose, values, rules, ingest_kernels, bytes);
    if (fault != PoseFault::kOk) return fault;
    held[slot] = values;
    const Sample& sample = track.newest();
    if (sample.blend_from_us < rules.settled_us) late_slots_so_far.push_back(slot);
    NoteFrame(pose.time_us, rules.horizon_us);
    const Extent extent = values.has_had_appearance ? track.ExtentAt(track.size() - 1)
                                                    : Extent{sample.bounds, track.hitbox_reach()};
    broad_phase.Set(slot, sample, extent, rules.horizon_us);
    is_frame_finished = false;
    return PoseFault::kOk;
  }

  size_t BytesNeeded(Slot slot, int64_t time_us) const {
    const Track& track = tracks[slot];
    const uint32_t first = track.FirstIndexNeeded(time_us);
    const size_t each =
        track.HasBonesFrom(first) ? Track::BytesPerPose(track.body()) : sizeof(Sample);
    size_t needed = (track.size() - first) * each;
    const KeptAppearance* last = nullptr;
    for (uint32_t index = first; index < track.size() && !appearances[slot].empty(); ++index) {
      const KeptAppearance* const appearance = track.At(index).appearance;
      if (appearance != nullptr && !AreAlike(appearance, last)) needed += BytesOf(*appearance);
      last = appearance;
    }
    return needed;
  }

  size_t bytes = 0;
  size_t bytes_per_frame = 0;
  IngestKernels ingest_kernels = BestIngestKernels();
  RayKernel ray_kernel = BestRayKernel();
  // By slot.
  std::vector<Track> tracks;
  std::vector<Appearances> appearances;
  // Those of each track's newest pose, which spares a cache miss.
  std::vector<HeldValues> held;
  PoseCache pose_cache;
  // Of the frame that is being added, and of the last that was finished.
  std::vector<Slot> late_slots_so_far;
  std::vector<Slot> late_slots;
  // The same, of every slot that was given a pose.
  std::vector<Slot> order_so_far;
  std::vector<Slot> last_order;
  BroadPhase broad_phase;
  // The times that poses have come at, back to the horizon.
  Timeline frames;
  bool is_frame_finished = true;
};

}  // namespace hindsight
