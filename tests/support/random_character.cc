#include "tests/support/random_character.h"

#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

using RandomTrack = v1::Character::Track;

void AddRandomTrack(const v1::Character& character, uint32_t joint, RandomTrack::Path path,
                    double wildness, Random& random, v1::Character::Clip& clip) {
  RandomTrack& track = *clip.add_tracks();
  track.set_joint(joint);
  track.set_path(path);
  track.set_interpolation(static_cast<RandomTrack::Interpolation>(random.Below(3)));
  track.set_timeline(clip.timelines_size());
  const uint32_t keys = 1 + random.Below(4);
  v1::Character::Timeline& timeline = *clip.add_timelines();
  const int first = path == RandomTrack::PATH_TRANSLATION ? 0
                    : path == RandomTrack::PATH_ROTATION  ? 3
                                                          : 7;
  const int width = path == RandomTrack::PATH_ROTATION ? 4 : 3;
  const double spread = path == RandomTrack::PATH_ROTATION ? wildness : wildness / 5;
  const bool is_cubic = track.interpolation() == RandomTrack::INTERPOLATION_CUBIC;
  for (uint32_t key = 0; key < keys; ++key) {
    timeline.add_times(static_cast<float>(clip.duration() * (key + random.Between(0, 0.9)) / keys));
    for (int part = is_cubic ? 0 : 1; part < (is_cubic ? 3 : 2); ++part) {
      for (int i = 0; i < width; ++i) {
        const double middle =
            part == 1 ? character.joints(static_cast<int>(joint)).rest(first + i) : 0;
        track.add_values(static_cast<float>(middle + random.Between(-spread, spread)));
      }
    }
  }
}

}  // namespace

void AddRandomClips(double wildness, bool with_scale, Random& random, v1::Character& character) {
  for (int i = 0; i < kRandomClips; ++i) {
    v1::Character::Clip& clip = *character.add_clips();
    clip.set_name(absl::StrCat("clip", i));
    clip.set_duration(static_cast<float>(random.Between(0.2, 1.5)));
    for (int joint = 0; joint < character.joints_size(); ++joint) {
      const auto add = [&](double chance, RandomTrack::Path path) {
        if (random.Chance(chance)) AddRandomTrack(character, joint, path, wildness, random, clip);
      };
      add(0.3, RandomTrack::PATH_TRANSLATION);
      add(joint < 2 ? 0.15 : 0.8, RandomTrack::PATH_ROTATION);
      add(with_scale ? 0.1 : 0, RandomTrack::PATH_SCALE);
    }
  }
}

void AddCharacter(const v1::Character& character, const std::string& mask_joint,
                  const std::vector<std::string>& aim_joints, v1::Ruleset& ruleset) {
  v1::PinnedCharacter& pinned = *ruleset.add_characters();
  pinned.set_name("random");
  pinned.set_packed(character.SerializeAsString());
  v1::Rig& rig = *ruleset.mutable_rigs(0);
  rig.MergeFrom(FromYaml<v1::Rig>(R"(
    character: random
    masks: [{id: part}]
    blend_spaces:
      - id: space
        clips: [{clip: clip0}, {clip: clip1, speed: 1, direction_degrees: 0},
                {clip: clip2, speed: 1, direction_degrees: 120}, {clip: clip3, speed: 3, direction_degrees: 0}])"));
  rig.mutable_masks(0)->add_joints(mask_joint);
  rig.mutable_aim_joints()->Add(aim_joints.begin(), aim_joints.end());
}

v1::Animation RandomAnimation(Random& random) {
  v1::Animation animation;
  if (random.Chance(0.5)) animation.set_fade_s(random.Between(0, 0.4));
  for (uint32_t left = random.Below(5); left > 0; --left) {
    v1::Animation::Layer& layer = *animation.add_layers();
    if (random.Chance(0.25)) {
      layer.set_blend_space("space");
      layer.set_direction_degrees(random.Between(-400, 400));
      layer.set_speed(random.Between(0, 4));
    } else {
      layer.set_clip(absl::StrCat("clip", random.Below(kRandomClips)));
      layer.set_time_s(random.Between(-1, 2));
    }
    layer.set_hold(random.Chance(0.2));
    layer.set_additive(random.Chance(0.2));
    if (random.Chance(0.3)) layer.set_mask("part");
    if (random.Chance(0.3)) layer.set_rate(random.Between(-2, 2));
    if (random.Chance(0.7)) layer.set_weight(random.Between(0, layer.additive() ? 1 : 1.5));
  }
  return animation;
}

}  // namespace hindsight
