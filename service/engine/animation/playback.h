// What a body is playing, as a function of time. animation.proto gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "service/engine/animation/recipe.h"

namespace hindsight {

class Animator;

inline constexpr int32_t kNoBlendSpace = -1;
inline constexpr int kMaxLayersInPose = 8;
// After blend spaces have picked their clips. A fade drops its faintest old ones to stay within it.
inline constexpr size_t kMaxClipsPlaying = 24;
inline constexpr double kMaxLayerRate = 1000;
inline constexpr double kMaxLayerWeight = 1e6;
inline constexpr double kLongestFadeSeconds = 60;

// One clip that is playing. Checkpoints hold every member of this and of Playback.
struct Layer {
  int32_t clip = 0;
  int32_t mask = kWholeBody;
  // The one that picked it, if any.
  int32_t blend_space = kNoBlendSpace;
  bool holds = false;
  bool is_additive = false;
  bool is_fading_out = false;
  // At Playback::start_us.
  double time_s = 0;
  double rate = 1;
  // Before any fade. Above 0.
  double weight = 1;

  friend bool operator==(const Layer&, const Layer&) = default;
};

struct Playback {
  int64_t start_us = 0;
  // In the order that they are mixed.
  std::vector<Layer> layers;
  // They are equal if there is no fade.
  int64_t fade_from_us = 0;
  int64_t fade_to_us = 0;
  // Of the clips and blend spaces that the game named.
  uint64_t names_hash = 0;

  friend bool operator==(const Playback&, const Playback&) = default;
};

// An Animation message, with its names looked up and its numbers checked.
struct AnimationRequest {
  struct Item {
    // With a blend space, its clip and its time are not used.
    Layer layer;
    double direction_degrees = 0;
    double speed = 0;
    std::optional<double> phase;
  };
  absl::InlinedVector<Item, 4> items;
  int64_t fade_us = 0;
};

enum class PlaybackChange : uint8_t {
  // The request says no more than that the old playback goes on.
  kUnchanged,
  kChanged,
  kTooManyClips,
};

// Fills `next` if it returns kChanged. `last` is null if the body was not animated.
PlaybackChange ChangePlayback(const Animator& animator, const Playback* last,
                              const AnimationRequest& request, int64_t time_us, Playback& next);

// Adds the layers that are additive, or else those that are not, as they are at that time.
void SampleLayers(const Animator& animator, const Playback& playback, int64_t time_us,
                  bool additive, Recipe& recipe);

// A time in a clip that loops, or else that holds its ends.
double TimeInClip(double time_s, double duration, bool holds);

// For one from a checkpoint.
bool IsValidPlayback(const Animator& animator, const Playback& playback);

}  // namespace hindsight
