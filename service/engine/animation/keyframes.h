#pragma once

#include <array>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/character.pb.h"

namespace hindsight {

// A translation or a scale, with 0 as its fourth number, or a rotation.
using KeyValue = std::array<double, 4>;

// A time, or the instant before it. The two differ where a track jumps.
struct KeyTime {
  float seconds = 0;
  bool is_just_before = false;

  friend bool operator==(const KeyTime&, const KeyTime&) = default;
  friend bool operator<(const KeyTime& a, const KeyTime& b) {
    return a.seconds != b.seconds ? a.seconds < b.seconds : a.is_just_before && !b.is_just_before;
  }
};

// One track, sampled as glTF says. It borrows the track and its times.
class Keyframes {
 public:
  // `times` must be valid. INVALID_ARGUMENT if the track does not fit them.
  static absl::StatusOr<Keyframes> Of(const v1::Character::Track& track,
                                      std::span<const float> times);

  bool is_constant() const;
  KeyValue At(KeyTime time) const;

  // Adds times between which a plain blend follows the track, to about 0.2 mm in a metre. It stops
  // early if `times` grows past `most`.
  void AddTimesToBake(size_t most, std::vector<KeyTime>& times) const;

 private:
  Keyframes(const v1::Character::Track& track, std::span<const float> times);

  // The track's values in order, tangents included.
  KeyValue Stored(size_t index) const;
  KeyValue ValueOfKey(size_t key) const;
  // A share of the way from a key to the next.
  KeyValue Between(size_t key, double share) const;
  void Subdivide(size_t key, double from, double to, std::vector<KeyTime>& times) const;

  std::span<const float> times_;
  std::span<const float> values_;
  size_t width_;
  bool is_rotation_;
  bool is_step_;
  bool is_cubic_;
  double tolerance_ = 0;
};

}  // namespace hindsight
