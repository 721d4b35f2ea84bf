#include "service/engine/rewind/history.h"

#include <algorithm>
#include <tuple>

#include "service/base/assert.h"
#include "service/engine/rewind/internal/appearances.h"
#include "service/engine/rewind/internal/broad_phase.h"
#include "service/engine/rewind/internal/hitbox_sweep.h"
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

  void PrefetchAhead(Slot slot) const {
    // Poses mostly come in order of slot, and this many cover a trip to memory.
    constexpr Slot kAhead = 5;
    // Each track is on pages of its own, and the CPU looks up several only if asked together. That
    // saves about 3% of a served frame.
    constexpr Slot kPagesAtOnce = 32;
    if (slot % kPagesAtOnce == 0) {
      const size_t end = std::min<size_t>(slot + kPagesAtOnce + kAhead, tracks.size());
      for (size_t next = slot; next < end; ++next) tracks[next].PrefetchPage();
    }
    if (slot + kAhead < tracks.size()) tracks[slot + kAhead].PrefetchForAdd();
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
    for (const Slot slot : broad_phase.Near({ray, range, 0, time_us, time_us})) {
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

  [[gnu::noinline]] const KeptAppearance* Keep(Slot slot, Appearance appearance) {
    bytes -= appearances[slot].bytes();
    const KeptAppearance* const kept =
        appearances[slot].Keep(std::move(appearance), tracks[slot], slot, pose_cache);
    bytes += appearances[slot].bytes();
    return kept;
  }

  [[gnu::noinline]] PoseFault ChangeAppearance(Slot slot, const PoseInput& pose,
                                               HeldValues& values) {
    const Track& track = tracks[slot];
    std::optional<Appearance> next;
    const PoseFault fault =
        NextAppearance(track.body(), values.appearance, track.size() == 0, pose, next);
    if (fault == PoseFault::kOk && next) values.appearance = Keep(slot, *std::move(next));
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
    const Extent extent = appearances[slot].empty() ? Extent{sample.bounds, track.hitbox_reach()}
                                                    : track.ExtentAt(track.size() - 1);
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
  BroadPhase broad_phase;
  // The times that poses have come at, back to the horizon.
  Timeline frames;
  bool is_frame_finished = true;
};

const size_t History::kBytesPerSlot =
    sizeof(Track) + sizeof(Appearances) + sizeof(HeldValues) + BroadPhase::kBytesPerBody;

size_t History::BytesPerPose(const Body& body) {
  return Track::BytesPerPose(body) + MaxAppearanceBytes(body);
}

History::History(const MoveSource* moves) : storage_(std::make_unique<Storage>(moves)) {}

History::~History() = default;

void History::Open(Slot slot, const Body* body) {
  std::vector<Track>& tracks = storage_->tracks;
  if (tracks.size() <= slot) tracks.resize(slot + size_t{1});
  HINDSIGHT_ASSERT(!tracks[slot].is_open());
  storage_->broad_phase.Reserve(tracks.size());
  tracks[slot] = Track(body);
  storage_->appearances.resize(tracks.size());
  storage_->held.resize(tracks.size());
  storage_->held[slot] = {};
  storage_->bytes_per_frame += BytesPerPose(*body);
}

void History::Close(Slot slot) {
  storage_->bytes -= storage_->TrackOf(slot).charged_bytes() + storage_->appearances[slot].bytes();
  storage_->bytes_per_frame -= BytesPerPose(storage_->TrackOf(slot).body());
  storage_->tracks[slot] = Track();
  storage_->appearances[slot] = {};
  storage_->broad_phase.Remove(slot);
}

[[gnu::flatten]] PoseFault History::Add(Slot slot, const PoseInput& pose,
                                        const IngestRules& rules) {
  Storage& storage = *storage_;
  HINDSIGHT_ASSERT(slot < storage.tracks.size() && storage.tracks[slot].is_open());
  storage.PrefetchAhead(slot);
  HeldValues values = storage.held[slot];
  values.carrier_id = pose.carrier_id.value_or(values.carrier_id);
  values.aim = pose.aim.value_or(values.aim);
  const bool is_animated = values.appearance != nullptr && values.appearance->is_animated;
  const bool keeps_bones = std::holds_alternative<LastBones>(pose.bones);
  if (pose.change != nullptr || (keeps_bones ? storage.tracks[slot].size() == 0 : is_animated)) {
    const PoseFault fault = storage.ChangeAppearance(slot, pose, values);
    if (fault != PoseFault::kOk) return fault;
  }
  return storage.Add(slot, pose, values, rules);
}

void History::FinishFrame() {
  storage_->broad_phase.FinishFrame();
  storage_->is_frame_finished = true;
  std::swap(storage_->late_slots, storage_->late_slots_so_far);
  std::sort(storage_->late_slots.begin(), storage_->late_slots.end());
  storage_->late_slots_so_far.clear();
}

std::span<const Slot> History::late_slots() const { return storage_->late_slots; }

void History::Thin(const Thinning& thinning) {
  Storage& storage = *storage_;
  HINDSIGHT_ASSERT(storage.is_frame_finished);
  bool has_changed = false;
  for (Track& track : storage.tracks) has_changed |= track.Thin(thinning);
  if (has_changed) storage.Reindex(thinning.horizon_us);
}

void History::ShrinkToFit() {
  storage_->bytes = 0;
  for (Slot slot = 0; slot < storage_->tracks.size(); ++slot) {
    Track& track = storage_->tracks[slot];
    track.ShrinkToFit();
    storage_->appearances[slot].FreeUnused(track);
    storage_->bytes += track.charged_bytes() + storage_->appearances[slot].bytes();
  }
}

size_t History::bytes() const { return storage_->bytes; }

size_t History::BytesNeededFrom(int64_t time_us) const {
  size_t bytes = 0;
  for (Slot slot = 0; slot < storage_->tracks.size(); ++slot) {
    if (storage_->tracks[slot].size() > 0) bytes += storage_->BytesNeeded(slot, time_us);
  }
  return bytes;
}

size_t History::bytes_per_frame() const { return storage_->bytes_per_frame; }

std::optional<Motion> History::MotionAt(Slot slot, int64_t time_us, const DrawnSpan& drawn) const {
  const Track& track = storage_->TrackOf(slot);
  if (!track.Covers(time_us)) return std::nullopt;
  if (drawn.Overlaps(time_us, time_us)) {
    const std::optional<Motion> chord = track.ChordOf(drawn);
    if (chord && chord->begin_us() <= time_us && time_us < chord->end_us()) {
      return track.WithAppearanceAt(*chord, time_us);
    }
  }
  return track.MotionAt(time_us);
}

std::optional<PosedBody> History::PoseAt(Slot slot, int64_t time_us, const DrawnSpan& drawn) const {
  const std::optional<Motion> motion = MotionAt(slot, time_us, drawn);
  if (!motion) return std::nullopt;
  return motion->At(time_us);
}

uint32_t History::CarrierAt(Slot slot, int64_t time_us) const {
  const Track& track = storage_->TrackOf(slot);
  return track.Covers(time_us) ? track.LastBy(time_us).carrier_id : 0;
}

std::vector<StoredPose> History::StoredPoses(Slot slot, int64_t from_us, int64_t to_us) const {
  const Track& track = storage_->TrackOf(slot);
  std::vector<StoredPose> poses;
  for (uint32_t index = track.FirstIndexNeeded(from_us);
       index < track.size() && track.At(index).time_us <= to_us; ++index) {
    const Sample& sample = track.At(index);
    StoredPose pose{sample.time_us, sample.blend_from_us, sample.root, {}, sample.carrier_id,
                    sample.aim};
    if (sample.appearance != nullptr)
      pose.appearance = static_cast<const Appearance&>(*sample.appearance);
    const int32_t bone_count = sample.is_animated() ? 0 : track.body().bone_count();
    pose.bones.reserve(size_t{packed::kFloatsPerBone} * bone_count);
    for (int32_t bone = 0; bone < bone_count; ++bone) {
      BoneFloats unpacked;
      const float* const floats = sample.Bone(bone, unpacked);
      pose.bones.insert(pose.bones.end(), floats, floats + packed::kFloatsPerBone);
    }
    poses.push_back(std::move(pose));
  }
  return poses;
}

bool History::AddStored(Slot slot, const StoredPose& pose, int64_t horizon_us) {
  // With no gap allowed, every pose blends from the previous frame.
  const IngestRules rules{horizon_us, /*previous_frame_us=*/pose.blend_from_us, /*max_gap_us=*/0};
  const Body& body = storage_->TrackOf(slot).body();
  if (!IsValidAppearance(body, pose.appearance) || !IsValidAim(pose.aim)) return false;
  HeldValues values{storage_->held[slot].appearance, pose.aim, pose.carrier_id};
  if (!AreAlike(values.appearance, &pose.appearance)) {
    values.appearance = storage_->Keep(slot, pose.appearance);
  }
  // Never LastBones for one that needs some, or a few bytes could ask for much memory.
  const BoneInput bones =
      pose.appearance.is_animated ? BoneInput(LastBones{}) : BoneInput(FloatBones{pose.bones});
  return storage_->Add(slot, {pose.time_us, pose.root, bones}, values, rules) == PoseFault::kOk;
}

void History::ForEachMotion(Slot slot, int64_t from_us, int64_t to_us, Motion::Visitor visit,
                            const DrawnSpan& drawn) const {
  const Track& track = storage_->TrackOf(slot);
  if (!track.Covers(to_us)) return;
  const std::optional<Motion> chord =
      drawn.Overlaps(from_us, to_us) ? track.ChordOf(drawn) : std::nullopt;
  int64_t time_us = std::max(from_us, track.oldest_us());
  for (;;) {
    const bool is_on_chord = chord && chord->begin_us() <= time_us && time_us < chord->end_us();
    const Motion motion =
        is_on_chord ? track.WithAppearanceAt(*chord, time_us) : track.MotionAt(time_us);
    int64_t end_us = motion.end_us();
    if (is_on_chord) end_us = track.NextChangeOfAppearance(time_us, end_us);
    if (chord && time_us < chord->begin_us()) end_us = std::min(end_us, chord->begin_us());
    visit(motion, time_us, std::min(end_us, to_us));
    if (end_us > to_us) return;
    if (end_us == to_us && !track.TeleportsAt(to_us)) return;
    time_us = end_us;
  }
}

bool History::TeleportsBetween(Slot slot, int64_t after_us, int64_t by_us) const {
  return storage_->TrackOf(slot).TeleportsBetween(after_us, by_us);
}

SlotList History::Near(const MovingBall& ball, const DrawnSpan& drawn) const {
  HINDSIGHT_ASSERT(storage_->is_frame_finished);
  MovingBall grown = ball;
  if (drawn.Overlaps(ball.from_us, ball.to_us)) grown.radius += drawn.max_stray;
  const std::span<const Slot> slots = storage_->broad_phase.Near(grown);
  return {slots.begin(), slots.end()};
}

CastResult History::Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                            const DrawnSpan& drawn) const {
  if (drawn.Overlaps(time_us, time_us)) return RaycastAsDrawn(ray, range, time_us, accept, drawn);
  return storage_->Cast({ray, range, time_us, accept, /*stops_at_first=*/false});
}

CastResult History::RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                                 const DrawnSpan& drawn) const {
  if (drawn.Overlaps(time_us, time_us)) return RaycastAsDrawn(ray, range, time_us, accept, drawn);
  return storage_->Cast({ray, range, time_us, accept, /*stops_at_first=*/true});
}

CastResult History::RaycastAsDrawn(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                                   const DrawnSpan& drawn) const {
  // This many exact tests cost about as much as the kernel does for a body.
  constexpr size_t kHitboxesPerBody = 4;
  const auto is_near = [&](const PosedBody& pose, double margin) {
    const Vec3& root = pose.root().position;
    return Distance(root, NearestOnSegment(ray.origin, ray.At(range), root)) <=
           pose.reach() + margin;
  };
  CastResult result;
  for (const Slot slot : Near({ray, range, 0, time_us, time_us}, drawn)) {
    const std::optional<PosedBody> truly = accept(slot) ? PoseAt(slot, time_us) : std::nullopt;
    if (!truly || !is_near(*truly, drawn.max_stray)) continue;
    ++result.bodies_tested;
    const std::optional<PosedBody> pose = PoseAt(slot, time_us, drawn);
    if (!pose || !is_near(*pose, 0)) continue;
    result.bodies_tested += pose->effort() / kHitboxesPerBody;
    pose->Raycast(ray, range, slot, result.hits);
  }
  return result;
}

CastResult History::Sweep(const MovingBall& ball, SlotFilter accept, const DrawnSpan& drawn) const {
  CastResult result;
  for (const Slot slot : Near(ball, drawn)) {
    if (!accept(slot)) continue;
    const Body& body = storage_->TrackOf(slot).body();
    const auto sweep = [&](const Motion& motion, int64_t from_us, int64_t to_us) {
      SweepBody(ball, {slot, body, motion, from_us, to_us}, result);
    };
    ForEachMotion(slot, ball.from_us, ball.to_us, sweep, drawn);
  }
  return result;
}

void History::Validate() const {
  const Storage& storage = *storage_;
  storage.broad_phase.Validate();
  size_t charged_bytes = 0;
  for (Slot slot = 0; slot < storage.tracks.size(); ++slot) {
    const Track& track = storage.tracks[slot];
    track.Validate();
    charged_bytes += track.charged_bytes() + storage.appearances[slot].bytes();
    HINDSIGHT_CHECK(storage.broad_phase.Has(slot) == (track.size() > 0));
  }
  HINDSIGHT_CHECK(charged_bytes == bytes());
}

}  // namespace hindsight
