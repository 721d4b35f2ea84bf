#include "service/engine/animation/playback.h"

#include <algorithm>
#include <cmath>

#include "service/base/hash.h"
#include "service/base/time.h"
#include "service/engine/animation/animator.h"

namespace hindsight {
namespace {

using Layers = absl::InlinedVector<Layer, 8>;

// A layer that is sent again within this of where it has got to is the same layer.
constexpr double kSameTimeSeconds = 1e-4;
// Fainter than this, a layer is left out.
constexpr double kLeastWeight = 1e-9;
// A blend space can speed a clip up, but only this far.
constexpr double kMaxClipRate = 1e9;

double DurationOf(const Animator& animator, int32_t clip) {
  return animator.character().clips()[clip].duration();
}

double UnwrappedTime(const Playback& playback, const Layer& layer, int64_t time_us) {
  return layer.time_s + layer.rate * Seconds(time_us - playback.start_us);
}

double FadedWeight(const Playback& playback, const Layer& layer, int64_t time_us) {
  if (time_us >= playback.fade_to_us) return layer.is_fading_out ? 0 : layer.weight;
  if (time_us <= playback.fade_from_us) return layer.is_fading_out ? layer.weight : 0;
  const double share = static_cast<double>(time_us - playback.fade_from_us) /
                       static_cast<double>(playback.fade_to_us - playback.fade_from_us);
  return layer.weight * (layer.is_fading_out ? 1 - share : share);
}

double PhaseOf(const Animator& animator, const Playback& playback, int32_t blend_space,
               int64_t time_us) {
  for (const Layer& layer : playback.layers) {
    const double duration = DurationOf(animator, layer.clip);
    if (layer.blend_space != blend_space || layer.is_fading_out || duration == 0) continue;
    return TimeInClip(UnwrappedTime(playback, layer, time_us), duration, layer.holds) / duration;
  }
  return 0;
}

void AddClipsInStep(const Animator& animator, const AnimationRequest::Item& item, double phase,
                    Layers& layers) {
  const BlendSpace& space = animator.settings().blend_spaces[item.layer.blend_space];
  const BlendSpace::Weights picked = space.At(item.direction_degrees, item.speed);
  double weighted_seconds = 0;
  double weight_that_moves = 0;
  for (const auto& [clip, weight] : picked) {
    weighted_seconds += weight * DurationOf(animator, clip);
    if (DurationOf(animator, clip) > 0) weight_that_moves += weight;
  }
  const double cycles_per_second =
      weighted_seconds > 0 ? item.layer.rate * weight_that_moves / weighted_seconds : 0;
  for (const auto& [clip, weight] : picked) {
    Layer& layer = layers.emplace_back(item.layer);
    layer.clip = clip;
    layer.weight *= weight;
    layer.time_s = phase * DurationOf(animator, clip);
    layer.rate =
        std::clamp(cycles_per_second * DurationOf(animator, clip), -kMaxClipRate, kMaxClipRate);
  }
}

bool IsMixedBefore(const Layer& a, const Layer& b) {
  const auto stage = [](const Layer& layer) { return layer.is_additive ? INT32_MAX : layer.mask; };
  return stage(a) < stage(b);
}

// It is stable, and unlike std::stable_sort it takes no memory.
void SortForMixing(std::span<Layer> layers) {
  for (auto next = layers.begin(); next != layers.end(); ++next) {
    std::rotate(std::upper_bound(layers.begin(), next, *next, IsMixedBefore), next, next + 1);
  }
}

Layers LayersOf(const Animator& animator, const Playback* last, const AnimationRequest& request,
                int64_t time_us) {
  Layers layers;
  for (const AnimationRequest::Item& item : request.items) {
    const int32_t space = item.layer.blend_space;
    if (space == kNoBlendSpace) {
      layers.push_back(item.layer);
      continue;
    }
    const double carried_on = last != nullptr ? PhaseOf(animator, *last, space, time_us) : 0;
    AddClipsInStep(animator, item, item.phase.value_or(carried_on), layers);
  }
  const auto is_faint = [](const Layer& layer) { return layer.weight < kLeastWeight; };
  layers.erase(std::remove_if(layers.begin(), layers.end(), is_faint), layers.end());
  SortForMixing({layers.data(), layers.size()});
  return layers;
}

uint64_t HashOfNames(const AnimationRequest& request) {
  Hasher hasher;
  for (const AnimationRequest::Item& item : request.items) {
    hasher.Add(item.layer.clip, item.layer.blend_space);
  }
  return hasher.value();
}

bool GoesOnAs(const Animator& animator, const Playback& last, const Layers& layers,
              int64_t time_us) {
  size_t count = 0;
  for (Layer old : last.layers) {
    if (old.is_fading_out) continue;
    if (count == layers.size()) return false;
    const Layer& given = layers[count];
    ++count;
    const double duration = DurationOf(animator, old.clip);
    double gap = UnwrappedTime(last, old, time_us) - given.time_s;
    if (!old.holds) gap = TimeInClip(gap + duration / 2, duration, /*holds=*/false) - duration / 2;
    old.time_s = given.time_s;
    if (old != given || std::abs(gap) > kSameTimeSeconds) return false;
  }
  return count == layers.size();
}

// The layers of `last` that are still to be seen. With `is_new_fade`, all of them start to fade.
std::vector<Layer> FadingLayers(const Playback& last, bool is_new_fade, int64_t time_us,
                                size_t most) {
  std::vector<Layer> fading;
  for (Layer layer : last.layers) {
    if (is_new_fade) layer.weight = FadedWeight(last, layer, time_us);
    if (layer.weight < kLeastWeight || !(is_new_fade || layer.is_fading_out)) continue;
    layer.time_s = UnwrappedTime(last, layer, time_us);
    layer.is_fading_out = true;
    fading.push_back(layer);
  }
  while (fading.size() > most) fading.erase(std::ranges::min_element(fading, {}, &Layer::weight));
  return fading;
}

}  // namespace

double TimeInClip(double time_s, double duration, bool holds) {
  if (!holds && duration > 0) time_s -= std::floor(time_s / duration) * duration;
  return std::clamp(time_s, 0.0, duration);
}

PlaybackChange ChangePlayback(const Animator& animator, const Playback* last,
                              const AnimationRequest& request, int64_t time_us, Playback& next) {
  const Layers layers = LayersOf(animator, last, request, time_us);
  if (layers.size() > kMaxClipsPlaying) return PlaybackChange::kTooManyClips;
  const uint64_t names_hash = HashOfNames(request);
  const bool has_same_names = last != nullptr && last->names_hash == names_hash;
  if (has_same_names && GoesOnAs(animator, *last, layers, time_us)) {
    return PlaybackChange::kUnchanged;
  }

  next = {time_us, {}, time_us, time_us, names_hash};
  const size_t room = kMaxClipsPlaying - layers.size();
  if (has_same_names && time_us < last->fade_to_us) {
    next.layers = FadingLayers(*last, /*is_new_fade=*/false, time_us, room);
    next.fade_from_us = last->fade_from_us;
    next.fade_to_us = last->fade_to_us;
  } else if (last != nullptr && request.fade_us > 0) {
    next.layers = FadingLayers(*last, /*is_new_fade=*/true, time_us, room);
    next.fade_to_us = time_us + request.fade_us;
  }
  next.layers.insert(next.layers.end(), layers.begin(), layers.end());
  SortForMixing(next.layers);
  return PlaybackChange::kChanged;
}

void SampleLayers(const Animator& animator, const Playback& playback, int64_t time_us,
                  bool additive, Recipe& recipe) {
  const ClipSample::Role role = additive ? ClipSample::Role::kAdditive : ClipSample::Role::kLayer;
  for (const Layer& layer : playback.layers) {
    if (layer.is_additive != additive) continue;
    const double weight = FadedWeight(playback, layer, time_us);
    if (weight < kLeastWeight) continue;
    const double time_s = TimeInClip(UnwrappedTime(playback, layer, time_us),
                                     DurationOf(animator, layer.clip), layer.holds);
    recipe.samples.push_back({layer.clip, layer.mask, role, static_cast<float>(weight), time_s});
  }
}

bool IsValidPlayback(const Animator& animator, const Playback& playback) {
  const auto is_valid = [&](const Layer& layer) {
    return layer.clip >= 0 && layer.clip < std::ssize(animator.character().clips()) &&
           layer.mask >= kWholeBody && layer.mask < std::ssize(animator.settings().masks) &&
           std::abs(layer.rate) <= kMaxClipRate && layer.weight > 0 &&
           layer.weight <= 2 * (layer.is_additive ? 1 : kMaxLayerWeight);
  };
  return IsValidTime(playback.start_us) && IsValidTime(playback.fade_from_us) &&
         playback.fade_from_us <= playback.fade_to_us &&
         playback.layers.size() <= kMaxClipsPlaying &&
         std::ranges::all_of(playback.layers, is_valid);
}

}  // namespace hindsight
