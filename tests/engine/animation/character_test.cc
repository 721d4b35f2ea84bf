#include "service/engine/animation/character.h"

#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

v1::Character OneJointWith(const std::string& clip) {
  return FromYaml<v1::Character>(absl::StrCat(
      "{joints: [{name: a, parent: -1, rest: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]}], clips: [", clip,
      "]}"));
}

absl::Status FaultOf(const v1::Character& character) {
  return Character::Unpack(character.SerializeAsString()).status();
}

TEST(Character, ABadOneIsRefusedWithItsCause) {
  const auto with_track = [](const std::string& times, const std::string& track) {
    return FaultOf(OneJointWith(absl::StrCat("{name: run, duration: 1, timelines: [{times: ", times,
                                             "}], tracks: [", track, "]}")));
  };
  EXPECT_OK(with_track("[0]", "{path: SCALE, values: [1, 2, 3]}"));
  EXPECT_THAT(with_track("[1, 0]", "{path: SCALE}"),
              IsInvalid("\"run\" has keys that are out of order"));
  EXPECT_THAT(with_track("[0, 1]", "{path: SCALE, values: [1, 2, 3]}"), IsInvalid("do not match"));
  EXPECT_THAT(with_track("[0]", "{path: SCALE, joint: 1}"), IsInvalid("no joint"));
  EXPECT_THAT(with_track("[0]", "{path: SCALE, values: [1, 2, 1e10]}"), IsInvalid("beyond 1e9"));
  EXPECT_THAT(with_track("[0]", "{values: [1, 2, 3]}"), IsInvalid("does not know"));
  EXPECT_THAT(FaultOf(OneJointWith("{name: run, duration: -1}")), IsInvalid("an hour"));
  v1::Character character = OneJointWith("");
  character.mutable_joints(0)->set_parent(0);
  EXPECT_THAT(FaultOf(character), IsInvalid("after its parent"));
  character.set_format_version(2);
  EXPECT_THAT(FaultOf(character), IsInvalid("formats up to 1"));
}

TEST(Character, AFewKeysOnOneJointCountForEveryJoint) {
  v1::Character character =
      OneJointWith("{name: long, duration: 100, timelines: [{}], tracks: [{path: TRANSLATION}]}");
  while (character.joints_size() < 1000) *character.add_joints() = character.joints(0);
  v1::Character::Clip& clip = *character.mutable_clips(0);
  const auto add_keys = [&](int count) {
    for (int i = 0; i < count; ++i) {
      const auto key = static_cast<float>(clip.timelines(0).times_size());
      clip.mutable_timelines(0)->add_times(key / 100);
      for (const float number : {key, 0.0F, 0.0F}) clip.mutable_tracks(0)->add_values(number);
    }
  };
  add_keys(3999);
  EXPECT_EQ(Must(Character::Unpack(character.SerializeAsString()))->key_count(), kMaxCharacterKeys);
  add_keys(1);
  EXPECT_THAT(FaultOf(character), IsInvalid("past 4 million keys"));
}

// As when an artist keys each bone at its own frames, and exports without sampling.
TEST(Character, CurvesWithKeysAtOtherTimesStillShareTheTimesBetween) {
  constexpr int kJoints = 60;
  v1::Character character = OneJointWith("{name: wave, duration: 2}");
  v1::Character::Clip& clip = *character.mutable_clips(0);
  for (int joint = 0; joint < kJoints; ++joint) {
    if (joint > 0) *character.add_joints() = character.joints(0);
    *clip.add_timelines() =
        FromYaml<v1::Character::Timeline>(absl::StrCat("times: [0, ", 0.4 + joint / 50.0, ", 2]"));
    v1::Character::Track& track = *clip.add_tracks();
    track = FromYaml<v1::Character::Track>(R"({path: ROTATION, interpolation: CUBIC, values: [
      0,0,0,0, 0,0,0,1, 0,0,0,0,  0,0,0,0, 0.6,0,0,0.8, 0,0,0,0,  0,0,0,0, 0,0,0,1, 0,0,0,0]})");
    track.set_joint(joint);
    track.set_timeline(joint);
  }
  // Each track alone needs over a hundred.
  EXPECT_LT(Must(Character::Unpack(character.SerializeAsString()))->key_count() / kJoints, 600U);
}

}  // namespace
}  // namespace hindsight
