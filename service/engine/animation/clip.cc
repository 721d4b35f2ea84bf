#include "service/engine/animation/clip.h"

#include <optional>

#include "service/base/status_macros.h"
#include "service/engine/animation/keyframes.h"

namespace hindsight {
namespace {

constexpr double kLongestClipSeconds = 3600;

// In the order of Character.Track.Path.
enum Property : uint8_t { kTranslation, kRotation, kScale, kProperties };

absl::Status TooManyKeys() {
  return absl::InvalidArgumentError(
      "takes the character past 4 million keys, counting each time once for every joint; leave out "
      "clips or joints that the server has no need of");
}

KeyValue RestValueOf(const Joint& joint, Property property) {
  if (property == kRotation) {
    return {joint.rotation.x, joint.rotation.y, joint.rotation.z, joint.rotation.w};
  }
  const Vec3& v = property == kTranslation ? joint.translation : joint.scale;
  return {v.x, v.y, v.z, 0};
}

// Exporters leave rounding errors in scales, which would put every pose on the slow path.
KeyValue WithoutScaleNoise(KeyValue scale) {
  constexpr double kNoise = 3e-5;
  if (std::abs(scale[0] - 1) <= kNoise) scale[0] = 1;
  for (const int axis : {1, 2}) {
    if (std::abs(scale[axis] - scale[0]) <= kNoise * std::abs(scale[0])) scale[axis] = scale[0];
  }
  return scale;
}

double DotOf(const KeyValue& a, const KeyValue& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// Bounds have a margin for a difference this small.
bool IsNearly(const KeyValue& a, const KeyValue& b) {
  constexpr double kRelativeGap = 1e-6;
  const KeyValue gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  return DotOf(gap, gap) <= kRelativeGap * kRelativeGap * DotOf(b, b);
}

}  // namespace

class Clip::Baker {
 public:
  Baker(const v1::Character::Clip& wire, std::span<const Joint> joints)
      : wire_(wire), joints_(joints), tracks_(joints.size()) {}

  absl::StatusOr<Clip> Run(size_t& keys_left) {
    if (!(wire_.duration() >= 0 && wire_.duration() <= kLongestClipSeconds)) {
      return absl::InvalidArgumentError("does not last from 0 seconds to an hour");
    }
    RETURN_IF_ERROR(ReadTracks());
    RETURN_IF_ERROR(ChooseTimes(keys_left));
    clip_.name_ = wire_.name();
    clip_.duration_ = wire_.duration();
    clip_.ranges_.resize(joints_.size());
    for (size_t first = 0; first < joints_.size(); first += kJointsPerGroup) {
      const Channel translation = BakeChannel(first, kTranslation);
      const Channel rotation = BakeChannel(first, kRotation);
      const Channel scale = BakeChannel(first, kScale);
      Quad has_rotations = AllFour(1);
      for (size_t lane = 0; lane < kJointsPerGroup && first + lane < joints_.size(); ++lane) {
        if (!tracks_[first + lane][kRotation]) has_rotations[lane] = 0;
      }
      clip_.groups_.push_back({translation, rotation, scale, has_rotations});
    }
    clip_.numbers_.shrink_to_fit();
    return std::move(clip_);
  }

 private:
  absl::Status ReadTracks() {
    for (const v1::Character::Timeline& timeline : wire_.timelines()) {
      const auto is_valid = [](float time) { return std::abs(time) <= kLongestClipSeconds; };
      if (!std::ranges::all_of(timeline.times(), is_valid) ||
          !std::ranges::is_sorted(timeline.times())) {
        return absl::InvalidArgumentError("has keys that are out of order, or past an hour");
      }
    }
    for (const v1::Character::Track& track : wire_.tracks()) {
      if (track.joint() >= joints_.size() ||
          track.timeline() >= static_cast<uint32_t>(wire_.timelines_size())) {
        return absl::InvalidArgumentError("has a track with no joint or no times");
      }
      const auto& times = wire_.timelines(static_cast<int>(track.timeline())).times();
      ASSIGN_OR_RETURN(const Keyframes keys,
                       Keyframes::Of(track, {times.data(), static_cast<size_t>(times.size())}));
      tracks_[track.joint()][track.path() - v1::Character::Track::PATH_TRANSLATION] = keys;
    }
    return absl::OkStatus();
  }

  absl::Status ChooseTimes(size_t& keys_left) {
    const size_t most = keys_left / joints_.size();
    const auto drop_repeats = [&] {
      std::sort(times_.begin(), times_.end());
      times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
    };
    times_ = {KeyTime{}};
    for (auto& tracks : tracks_) {
      for (const std::optional<Keyframes>& track : tracks) {
        if (!track || track->is_constant()) continue;
        track->AddTimesToBake(3 * most, times_);
        if (times_.size() > 3 * most) return TooManyKeys();
        if (times_.size() > 2 * most) drop_repeats();
      }
    }
    drop_repeats();
    if (times_.size() > most) return TooManyKeys();
    keys_left -= times_.size() * joints_.size();
    for (const KeyTime& time : times_) clip_.times_.push_back(time.seconds);
    const double span = double{clip_.times_.back()} - clip_.times_.front();
    if (span > 0) clip_.keys_per_second_ = static_cast<double>(times_.size() - 1) / span;
    return absl::OkStatus();
  }

  // One for each time, or just one if they would all be the same.
  std::vector<KeyValue> ValuesOf(size_t joint, Property property) {
    if (joint >= joints_.size()) return {RestValueOf(Joint(), property)};
    const std::optional<Keyframes>& track = tracks_[joint][property];
    KeyValue rest = RestValueOf(joints_[joint], property);
    if (property == kScale) rest = WithoutScaleNoise(rest);
    std::vector<KeyValue> values(track && !track->is_constant() ? times_.size() : 1, rest);
    for (size_t key = 0; track && key < values.size(); ++key) {
      KeyValue value = track->At(times_[key]);
      if (property == kScale) value = WithoutScaleNoise(value);
      if (property == kRotation && DotOf(value, key > 0 ? values[key - 1] : rest) < 0) {
        value = {-value[0], -value[1], -value[2], -value[3]};
      }
      values[key] = value;
    }
    if (std::ranges::count(values, values.front()) == std::ssize(values)) values.resize(1);
    NoteRange(values, rest, property, clip_.ranges_[joint]);
    return values;
  }

  void NoteRange(const std::vector<KeyValue>& values, const KeyValue& rest, Property property,
                 JointRange& range) {
    for (const KeyValue& value : values) {
      const Vec3 v{value[0], value[1], value[2]};
      if (property == kTranslation) {
        const bool is_first = &value == values.data();
        range.low = is_first ? v : Min(range.low, v);
        range.high = is_first ? v : Max(range.high, v);
        continue;
      }
      range.turns = range.turns || !IsNearly(value, rest);
      if (property != kScale) continue;
      range.largest_scale = std::max(range.largest_scale, MaxAbs(v));
      if (v.x <= 0 || v != Splat(v.x)) clip_.has_uniform_scale_ = false;
    }
  }

  Channel BakeChannel(size_t first_joint, Property property) {
    std::array<std::vector<KeyValue>, kJointsPerGroup> lanes;
    size_t keys = 1;
    for (int lane = 0; lane < kJointsPerGroup; ++lane) {
      lanes[lane] = ValuesOf(first_joint + lane, property);
      keys = std::max(keys, lanes[lane].size());
    }
    const uint32_t width = property == kRotation ? 4 : 3;
    const Channel channel{static_cast<uint32_t>(clip_.numbers_.size()), keys > 1 ? width : 0};
    for (size_t key = 0; key < keys; ++key) {
      for (uint32_t component = 0; component < width; ++component) {
        Quad numbers = {};
        for (int lane = 0; lane < kJointsPerGroup; ++lane) {
          const KeyValue& value = lanes[lane][std::min(key, lanes[lane].size() - 1)];
          numbers[lane] = static_cast<float>(value[component]);
        }
        clip_.numbers_.push_back(numbers);
      }
    }
    return channel;
  }

  const v1::Character::Clip& wire_;
  std::span<const Joint> joints_;
  // By joint and property.
  std::vector<std::array<std::optional<Keyframes>, kProperties>> tracks_;
  std::vector<KeyTime> times_;
  Clip clip_;
};

absl::StatusOr<Clip> Clip::Bake(const v1::Character::Clip& wire, std::span<const Joint> joints,
                                size_t& keys_left) {
  return Baker(wire, joints).Run(keys_left);
}

Clip::Cursor Clip::CursorAt(double seconds) const {
  const auto last = static_cast<uint32_t>(times_.size() - 1);
  if (seconds >= times_.back()) return {last, last, 0};
  if (seconds < times_.front()) return {};
  // Keys are nearly always even, so a guess by proportion is usually right.
  auto key =
      std::min(static_cast<uint32_t>((seconds - times_.front()) * keys_per_second_), last - 1);
  if (seconds < times_[key] || seconds >= times_[key + 1]) {
    key = static_cast<uint32_t>(std::upper_bound(times_.begin(), times_.end(), seconds) -
                                times_.begin() - 1);
  }
  const double span = double{times_[key + 1]} - times_[key];
  return {key, key + 1, static_cast<float>((seconds - times_[key]) / span)};
}

}  // namespace hindsight
