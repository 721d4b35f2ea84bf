#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/character.pb.h"
#include "service/engine/animation/joint_group.h"

namespace hindsight {

struct Joint {
  static constexpr int32_t kNoParent = -1;

  std::string name;
  int32_t parent = kNoParent;
  // At rest, in its parent's space.
  Vec3 translation;
  Quat rotation;
  Vec3 scale = Splat(1);
};

// All that some clips do to one joint. Any mix of them stays within it.
struct JointRange {
  void Include(const JointRange& other) {
    low = Min(low, other.low);
    high = Max(high, other.high);
    largest_scale = std::max(largest_scale, other.largest_scale);
    turns = turns || other.turns;
  }
  double farthest() const { return Length(Max(Abs(low), Abs(high))); }

  // A box around its translations.
  Vec3 low;
  Vec3 high;
  double largest_scale = 0;
  // Whether its rotation or its scale is ever not that of the rest pose.
  bool turns = false;
};

// A clip, baked so that all its joints have keys at the same times, and a plain blend will do
// between any two. One search then serves the whole skeleton. A jump is two keys at one time.
class Clip {
 public:
  // A time, as two keys and how far it is from the first to the second.
  struct Cursor {
    uint32_t from = 0;
    uint32_t to = 0;
    float blend = 0;
  };

  // `keys_left` counts down, by each joint at each time. An error follows the clip's name.
  static absl::StatusOr<Clip> Bake(const v1::Character::Clip& wire, std::span<const Joint> joints,
                                   size_t& keys_left);

  const std::string& name() const { return name_; }
  double duration() const { return duration_; }
  const JointRange& RangeOf(int32_t joint) const { return ranges_[joint]; }
  // Whether every scale is positive, and the same along each axis.
  bool has_uniform_scale() const { return has_uniform_scale_; }

  // 1 for each joint of a group that has a rotation track, and 0 for the others.
  Quad HasRotations(size_t group) const { return groups_[group].has_rotations; }

  Cursor CursorAt(double seconds) const;

  JointGroup Sample(size_t group, const Cursor& cursor) const {
    const GroupChannels& channels = groups_[group];
    return {SampleChannel<3>(channels.translation, cursor),
            GroupNormalized(SampleChannel<4>(channels.rotation, cursor)),
            SampleChannel<3>(channels.scale, cursor)};
  }

 private:
  class Baker;

  // One property of a group's joints, in `numbers_`.
  struct Channel {
    uint32_t start = 0;
    // From one key to the next. It is 0 if they would all be the same.
    uint32_t stride = 0;
  };
  struct GroupChannels {
    Channel translation;
    Channel rotation;
    Channel scale;
    Quad has_rotations;
  };

  // Each key's rotation is on the shorter arc from the last.
  template <size_t kWidth>
  std::array<Quad, kWidth> SampleChannel(const Channel& channel, const Cursor& cursor) const {
    const Quad* const from = &numbers_[channel.start + size_t{channel.stride} * cursor.from];
    const Quad* const to = &numbers_[channel.start + size_t{channel.stride} * cursor.to];
    std::array<Quad, kWidth> value;
#pragma GCC unroll 4
    for (size_t i = 0; i < kWidth; ++i) value[i] = from[i] + (to[i] - from[i]) * cursor.blend;
    return value;
  }

  std::string name_;
  double duration_ = 0;
  // Never empty, and never falling.
  std::vector<float> times_;
  double keys_per_second_ = 0;
  std::vector<GroupChannels> groups_;
  std::vector<Quad> numbers_;
  // By joint.
  std::vector<JointRange> ranges_;
  bool has_uniform_scale_ = true;
};

}  // namespace hindsight
