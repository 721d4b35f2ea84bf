#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/engine/animation/clip.h"

namespace hindsight {

inline constexpr uint32_t kCharacterFormatVersion = 1;
inline constexpr int kMaxJoints = 1024;
inline constexpr int kMaxClips = 4096;
inline constexpr size_t kMaxCharacterKeys = 4'000'000;
inline constexpr size_t kMaxPackedCharacterBytes = size_t{64} << 20;

// A skeleton and its clips. It never changes, so rulesets and matches share it.
class Character {
 public:
  // From a serialised v1::Character, which may come from anywhere. An error says what is wrong with
  // "it".
  static absl::StatusOr<std::shared_ptr<const Character>> Unpack(std::string packed);

  const std::string& packed() const { return packed_; }
  // Of those bytes.
  uint64_t hash() const { return hash_; }
  // As the limit counts them.
  size_t key_count() const { return key_count_; }

  // Parents come before their children.
  const std::vector<Joint>& joints() const { return joints_; }
  size_t group_count() const { return (joints_.size() + kJointsPerGroup - 1) / kJointsPerGroup; }
  const std::vector<Clip>& clips() const { return clips_; }
  // A clip with no tracks.
  const Clip& rest() const { return rest_; }
  const JointGroup& RestOfGroup(size_t group) const { return rest_groups_[group]; }

  // How far a joint can be from its parent, under any mix of clips that adds none.
  double LongestStepTo(int32_t joint) const { return longest_steps_[joint]; }
  // How much adding a clip at full weight can lengthen a chain of joints.
  double StretchOf(int32_t clip) const { return stretches_[clip]; }

 private:
  absl::Status ReadJoints(const v1::Character& wire);
  absl::Status BakeClips(const v1::Character& wire);
  absl::Status MeasureSteps();
  void MeasureStretches(std::span<const double> largest_scales);

  std::string packed_;
  uint64_t hash_ = 0;
  size_t key_count_ = 0;
  std::vector<Joint> joints_;
  std::vector<Clip> clips_;
  Clip rest_;
  std::vector<JointGroup> rest_groups_;
  std::vector<double> longest_steps_;
  std::vector<double> stretches_;
};

}  // namespace hindsight
