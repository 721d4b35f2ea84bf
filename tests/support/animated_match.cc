#include "tests/support/fixtures.h"
#include "tests/support/random_character.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

void GiveFightersClips(v1::Ruleset& ruleset) {
  auto character = FromYaml<v1::Character>(R"(
    joints:
      - {name: root, parent: -1, rest: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]}
      - {name: torso, parent: 0, rest: [0, 0, 0.95, 0, 0, 0, 1, 1, 1, 1]}
      - {name: arm, parent: 1, rest: [0, 0, 0.25, 0, 0, 0, 1, 1, 1, 1]})");
  Random random(1);
  AddRandomClips(0.5, /*with_scale=*/true, random, character);
  AddCharacter(character, "arm", {"torso"}, ruleset);
  for (v1::Move& slash : *ruleset.mutable_movesets(0)->mutable_moves()) {
    slash.MergeFrom(
        FromYaml<v1::Move>("{clip: clip4, clip_mask: part, clip_rate: 2, clip_fade_ms: 40}"));
  }
  v1::Move& cast = *ruleset.mutable_movesets(1)->mutable_moves(0);
  cast.MergeFrom(FromYaml<v1::Move>("{clip: clip2, moments: [{at_ms: 250, event: Fire}]}"));
  cast.mutable_moments(0)->MergeFrom(
      FromYaml<v1::Move::Moment>("{bone: arm, offset: [0.5, 0, 0]}"));
}

void Animate(Random& random, v1::Pose& pose) {
  // A ragdoll now and then.
  if (!random.Chance(0.03)) pose.clear_bones();
  if (pose.bones().empty() && random.Chance(0.15)) {
    *pose.mutable_animation() = RandomAnimation(random);
  }
  if (random.Chance(0.5)) {
    pose.mutable_aim()->set_pitch_degrees(static_cast<float>(random.Between(-20, 20)));
    pose.mutable_aim()->set_yaw_degrees(static_cast<float>(random.Between(-40, 40)));
  }
  if (random.Chance(0.03)) pose.set_scale(random.Chance(0.5) ? 1 : random.Between(0.7, 1.4));
  if (random.Chance(0.03)) pose.mutable_hidden();
  if (random.Chance(0.02)) {
    pose.mutable_hidden()->add_hitboxes(random.Chance(0.5) ? "head" : "legs");
  }
}

}  // namespace

v1::SimulateRequest AnimatedMatch(const RandomMatchPlan& plan) {
  v1::SimulateRequest match = RandomMatch(plan);
  GiveFightersClips(*match.mutable_setup()->mutable_ruleset());
  Random random(~plan.seed);
  for (v1::Frame& frame : *match.mutable_frames()) {
    for (v1::Pose& pose : *frame.mutable_poses()) {
      if (pose.actor_id() <= plan.fighters) Animate(random, pose);
    }
  }
  return match;
}

}  // namespace hindsight
