#include "service/engine/animation/keyframes.h"

#include <algorithm>

#include "service/base/portable_math.h"
#include "service/base/transform.h"

namespace hindsight {
namespace {

using WireTrack = v1::Character::Track;

// As a share of the track's largest number.
constexpr double kBakingTolerance = 8e-5;
// Of the time between two keys.
constexpr double kShortestShare = 1.0 / 1024;
// Rotations that agree this well are so near that nlerp is within the tolerance of slerp.
constexpr double kCosineForNlerp = 0.995;

Quat AsQuat(const KeyValue& value) { return {value[0], value[1], value[2], value[3]}; }
KeyValue AsKeyValue(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

Quat Slerp(const Quat& a, const Quat& b, double t) {
  // Nearer than this, the arc cosine has too few digits.
  constexpr double kLargestCosine = 0.9999;
  const double dot = Dot(a, b);
  if (std::abs(dot) > kLargestCosine) return Nlerp(a, b, t);
  const double angle = ArcCosine(static_cast<float>(std::abs(dot)));
  const double of_b = SinCosOf(t * angle).sin;
  return Normalized(a * SinCosOf((1 - t) * angle).sin + b * (dot < 0 ? -of_b : of_b));
}

KeyValue LerpValues(const KeyValue& a, const KeyValue& b, double t) {
  return AsKeyValue(AsQuat(a) * (1 - t) + AsQuat(b) * t);
}

}  // namespace

Keyframes::Keyframes(const WireTrack& track, std::span<const float> times)
    : times_(times),
      values_(track.values().data(), track.values_size()),
      width_(track.path() == WireTrack::PATH_ROTATION ? 4 : 3),
      is_rotation_(track.path() == WireTrack::PATH_ROTATION),
      is_step_(track.interpolation() == WireTrack::INTERPOLATION_STEP),
      is_cubic_(track.interpolation() == WireTrack::INTERPOLATION_CUBIC) {}

absl::StatusOr<Keyframes> Keyframes::Of(const WireTrack& track, std::span<const float> times) {
  if (track.path() == WireTrack::PATH_UNSPECIFIED || !WireTrack::Path_IsValid(track.path()) ||
      !WireTrack::Interpolation_IsValid(track.interpolation())) {
    return absl::InvalidArgumentError("has a track of a kind that this release does not know");
  }
  Keyframes keys(track, times);
  if (times.empty() ||
      keys.values_.size() != times.size() * keys.width_ * (keys.is_cubic_ ? 3 : 1)) {
    return absl::InvalidArgumentError("has a track whose values do not match its times in number");
  }
  if (!std::ranges::all_of(keys.values_, [](float value) { return InRange(value); })) {
    return absl::InvalidArgumentError("has a key that is not finite, or is beyond 1e9");
  }
  for (size_t key = 0; key < times.size(); ++key) {
    for (const double number : keys.ValueOfKey(key)) {
      keys.tolerance_ = std::max(keys.tolerance_, kBakingTolerance * std::abs(number));
    }
  }
  return keys;
}

KeyValue Keyframes::Stored(size_t index) const {
  KeyValue value = {};
  std::copy_n(&values_[index * width_], width_, value.begin());
  return value;
}

KeyValue Keyframes::ValueOfKey(size_t key) const {
  const KeyValue value = Stored(is_cubic_ ? 3 * key + 1 : key);
  return is_rotation_ ? AsKeyValue(Normalized(AsQuat(value))) : value;
}

bool Keyframes::is_constant() const {
  for (size_t key = 1; key < times_.size(); ++key) {
    if (ValueOfKey(key) != ValueOfKey(0)) return false;
    if (is_cubic_ && (Stored(3 * key - 1) != KeyValue{} || Stored(3 * key) != KeyValue{})) {
      return false;
    }
  }
  return true;
}

KeyValue Keyframes::Between(size_t key, double share) const {
  if (is_step_ || share == 0) return ValueOfKey(key);
  if (!is_cubic_) {
    if (!is_rotation_) return LerpValues(ValueOfKey(key), ValueOfKey(key + 1), share);
    return AsKeyValue(Slerp(AsQuat(ValueOfKey(key)), AsQuat(ValueOfKey(key + 1)), share));
  }
  const double span = double{times_[key + 1]} - times_[key];
  const double left = 1 - share;
  const Quat sum = AsQuat(Stored(3 * key + 1)) * (left * left * (1 + 2 * share)) +
                   AsQuat(Stored(3 * key + 2)) * (span * share * left * left) +
                   AsQuat(Stored(3 * key + 3)) * (-span * share * share * left) +
                   AsQuat(Stored(3 * key + 4)) * (share * share * (3 - 2 * share));
  return AsKeyValue(is_rotation_ ? Normalized(sum) : sum);
}

KeyValue Keyframes::At(KeyTime time) const {
  const auto later = time.is_just_before ? std::ranges::lower_bound(times_, time.seconds)
                                         : std::ranges::upper_bound(times_, time.seconds);
  if (later == times_.begin()) return ValueOfKey(0);
  const size_t key = later - times_.begin() - 1;
  if (later == times_.end()) return ValueOfKey(key);
  return Between(key, (double{time.seconds} - times_[key]) / (double{*later} - times_[key]));
}

// Splits at a multiple of a power of two, so that tracks share times even if their keys do not.
void Keyframes::Subdivide(size_t key, double from, double to, std::vector<KeyTime>& times) const {
  if (to - from <= kShortestShare) return;
  const KeyValue first = Between(key, from);
  const KeyValue last = Between(key, to);
  const auto strays = [&](double share) {
    const Quat truly = AsQuat(Between(key, from + (to - from) * share));
    const Quat blended = is_rotation_ ? Nlerp(AsQuat(first), AsQuat(last), share)
                                      : AsQuat(LerpValues(first, last, share));
    const Quat gap = truly + blended * (is_rotation_ && Dot(truly, blended) < 0 ? 1 : -1);
    return Dot(gap, gap) > tolerance_ * tolerance_;
  };
  if (!strays(0.25) && !strays(0.5) && !strays(0.75)) return;
  const double span = double{times_[key + 1]} - times_[key];
  const double grid = std::ldexp(1.0, std::ilogb(span * (to - from) / 2));
  const double seconds = std::round((times_[key] + span * (from + to) / 2) / grid) * grid;
  const double middle = (seconds - times_[key]) / span;
  times.push_back({static_cast<float>(seconds)});
  Subdivide(key, from, middle, times);
  Subdivide(key, middle, to, times);
}

void Keyframes::AddTimesToBake(size_t most, std::vector<KeyTime>& times) const {
  times.push_back({times_.front()});
  for (size_t key = 0; key + 1 < times_.size() && times.size() <= most; ++key) {
    times.push_back({times_[key + 1]});
    const KeyValue from = ValueOfKey(key);
    const KeyValue to = ValueOfKey(key + 1);
    if (is_step_ || times_[key] == times_[key + 1]) {
      if (from != to) times.push_back({times_[key + 1], /*is_just_before=*/true});
    } else if (is_cubic_ ||
               (is_rotation_ && std::abs(Dot(AsQuat(from), AsQuat(to))) < kCosineForNlerp)) {
      Subdivide(key, 0, 1, times);
    }
  }
}

}  // namespace hindsight
