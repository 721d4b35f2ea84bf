#pragma once

#include "hindsight/v1/character.pb.h"
#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/ruleset.pb.h"
#include "tests/support/random.h"

namespace hindsight {

inline constexpr int kRandomClips = 5;

// Adds clips called clip0 and so on to a skeleton. They have every kind of key, and may move and
// turn any joint by up to `wildness`, in metres and in quaternion parts.
void AddRandomClips(double wildness, bool with_scale, Random& random, v1::Character& character);

// Gives a rig that character, the mask "part", the blend space "space", and some joints to aim
// with.
void AddCharacter(const v1::Character& character, const std::string& mask_joint,
                  const std::vector<std::string>& aim_joints, v1::Ruleset& ruleset);

// Any valid one for such a rig.
v1::Animation RandomAnimation(Random& random);

}  // namespace hindsight
