#include "service/engine/rewind/history.h"

#include "service/engine/rewind/internal/history_storage.h"

namespace hindsight {

const size_t History::kBytesPerSlot =
    sizeof(Track) + sizeof(Appearances) + sizeof(HeldValues) + BroadPhase::kBytesPerBody;

size_t History::BytesPerPose(const Body& body) {
  return Track::BytesPerPose(body) + MaxAppearanceBytes(body);
}

History::History(const MoveSource* moves) : storage_(std::make_unique<Storage>(moves)) {}

History::~History() = default;

void History::CopyFrom(const History& other) {
  Storage& to = *storage_;
  const Storage& from = *other.storage_;
  HINDSIGHT_ASSERT(to.tracks.empty() && from.is_frame_finished);
  to.bytes = from.bytes;
  to.bytes_per_frame = from.bytes_per_frame;
  to.held = from.held;
  to.late_slots = from.late_slots;
  to.broad_phase = from.broad_phase;
  to.frames = from.frames;
  to.tracks.reserve(from.tracks.size());
  to.appearances.reserve(from.tracks.size());
  for (Slot slot = 0; slot < from.tracks.size(); ++slot) {
    const Appearances& originals = from.appearances[slot];
    const Appearances& copies = to.appearances.emplace_back(originals.Copy(to.pose_cache));
    size_t place = 0;
    const auto copy_of = [&](const KeptAppearance* original) {
      return copies.CopyOf(original, originals, place);
    };
    to.tracks.push_back(from.tracks[slot].Copy(copy_of));
    const Track& track = to.tracks.back();
    to.held[slot].appearance = track.size() > 0 ? track.newest().appearance : nullptr;
  }
}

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
  std::swap(storage_->last_order, storage_->order_so_far);
  storage_->order_so_far.clear();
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
    if (sample.appearance != nullptr) {
      pose.appearance = static_cast<const Appearance&>(*sample.appearance);
    }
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
  HeldValues values = storage_->held[slot];
  values.aim = pose.aim;
  values.carrier_id = pose.carrier_id;
  const bool is_default = pose.appearance == Appearance();
  if (!AreAlike(values.appearance, is_default ? nullptr : &pose.appearance)) {
    storage_->Keep(slot, pose.appearance, values);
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
