#include "service/engine/rewind/internal/appearances.h"

#include "service/engine/animation/animator.h"

namespace hindsight {

PoseFault NextAppearance(const Body& body, const KeptAppearance* last, bool is_first_pose,
                         const PoseInput& pose, std::optional<Appearance>& next) {
  const bool has_bones = !std::holds_alternative<LastBones>(pose.bones);
  const bool was_animated = last != nullptr && last->is_animated;
  const auto changed = [&]() -> Appearance& {
    if (!next) next = last != nullptr ? Appearance(*last) : Appearance();
    return *next;
  };
  if (has_bones && was_animated) {
    changed().is_animated = false;
    changed().playback = {};
  }
  if (!has_bones && is_first_pose && body.animator() != nullptr) changed().is_animated = true;
  if (pose.change == nullptr) return PoseFault::kOk;

  const auto& [scale, hidden, animation] = *pose.change;
  if (scale && *scale != (last != nullptr ? last->scale : 1)) changed().scale = *scale;
  if (hidden && (last != nullptr ? *hidden != last->hidden : !hidden->empty())) {
    changed().hidden = *hidden;
  }
  if (!animation) return PoseFault::kOk;
  HINDSIGHT_ASSERT(body.animator() != nullptr && !has_bones);
  Playback playback;
  const PlaybackChange change =
      ChangePlayback(*body.animator(), was_animated ? &last->playback : nullptr, *animation,
                     pose.time_us, playback);
  if (change == PlaybackChange::kTooManyClips) return PoseFault::kTooManyClips;
  if (change == PlaybackChange::kChanged) {
    changed().is_animated = true;
    changed().playback = std::move(playback);
  }
  return PoseFault::kOk;
}

bool IsValidAppearance(const Body& body, const Appearance& appearance) {
  const std::vector<uint32_t>& hidden = appearance.hidden;
  if (!(appearance.scale >= kMinBodyScale && appearance.scale <= kMaxBodyScale) ||
      std::ranges::adjacent_find(hidden, std::greater_equal()) != hidden.end() ||
      (!hidden.empty() && hidden.back() >= body.hitboxes().size())) {
    return false;
  }
  if (!appearance.is_animated) return appearance.playback == Playback();
  return body.animator() != nullptr && IsValidPlayback(*body.animator(), appearance.playback);
}

size_t BytesOf(const Appearance& appearance) {
  return sizeof(KeptAppearance) + appearance.hidden.size() * sizeof(uint32_t) +
         appearance.playback.layers.size() * sizeof(Layer);
}

size_t MaxAppearanceBytes(const Body& body) {
  return sizeof(KeptAppearance) + body.hitboxes().size() * sizeof(uint32_t) +
         (body.animator() != nullptr ? kMaxClipsPlaying * sizeof(Layer) : 0);
}

const KeptAppearance* Appearances::Keep(Appearance appearance, const Track& track, Slot slot,
                                        PoseCache& cache) {
  if (kept_.size() >= look_at_size_) FreeUnused(track);
  if (appearance == Appearance()) return nullptr;
  bytes_ += BytesOf(appearance);
  KeptAppearance& kept = *kept_.emplace_back(std::make_unique<KeptAppearance>());
  static_cast<Appearance&>(kept) = std::move(appearance);
  if (!kept.is_animated) return &kept;

  const Body& body = track.body();
  const AnimatedBounds bounds = body.animator()->BoundsOf(kept.playback);
  const double on_root = body.layout().hitboxes_on_root.empty() ? 0 : body.hitbox_reach();
  kept.extent = {{ToQuad(Min(bounds.low, {})), ToQuad(Max(bounds.high, {}))},
                 static_cast<float>(std::max(bounds.radius, on_root))};
  kept.stretch = static_cast<float>(bounds.stretch);
  kept.slot = slot;
  kept.cache = &cache;
  return &kept;
}

Appearances Appearances::Copy(PoseCache& cache) const {
  Appearances copy;
  copy.bytes_ = bytes_;
  copy.look_at_size_ = look_at_size_;
  copy.kept_.reserve(kept_.size());
  for (const std::unique_ptr<KeptAppearance>& kept : kept_) {
    copy.kept_.push_back(std::make_unique<KeptAppearance>(*kept));
    copy.kept_.back()->cache = &cache;
  }
  return copy;
}

const KeptAppearance* Appearances::CopyOf(const KeptAppearance* original,
                                          const Appearances& originals, size_t& place) const {
  if (original == nullptr) return nullptr;
  while (originals.kept_.at(place).get() != original) ++place;
  return kept_[place].get();
}

void Appearances::FreeUnused(const Track& track) {
  uint32_t index = 0;
  const auto skip_samples_with = [&](const KeptAppearance* appearance) {
    while (index < track.size() &&
           (track.At(index).appearance == appearance || track.At(index).appearance == nullptr)) {
      ++index;
    }
  };
  skip_samples_with(nullptr);
  for (std::unique_ptr<KeptAppearance>& kept : kept_) {
    if (index < track.size() && track.At(index).appearance == kept.get()) {
      skip_samples_with(kept.get());
      continue;
    }
    bytes_ -= BytesOf(*kept);
    kept.reset();
  }
  HINDSIGHT_ASSERT(index == track.size());
  std::erase(kept_, nullptr);
  look_at_size_ = kept_.size() + kept_.size() / 2 + 1;
}

}  // namespace hindsight
