// Where a shot may start. docs/fairness.md#origin gives the reasons.
#pragma once

#include <optional>

#include "service/engine/attacks/targets.h"
#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// In this frame. BAD_ORIGIN, if the actor has no pose yet.
std::optional<Refusal> FindEye(const FrameContext& context, const Actor& actor, Vec3& eye);

// What can stand between a shooter's eye and the place where this weapon's pellet starts.
inline TargetFilter CoverOfMuzzle(const Rules& rules, const Credit& shooter,
                                  const WeaponRules& weapon,
                                  std::span<const uint32_t> ignored = {}) {
  return {rules, shooter, weapon.is_grenade() ? Passage::kGrenade : Passage::kLineOfFire, ignored};
}

struct Muzzle {
  Vec3 origin;
  // It is a player's word, and is not simply the eye.
  bool is_claimed = false;
};

// BAD_ORIGIN. With no claim, the origin is the shooter's eye.
std::optional<Refusal> ChooseMuzzle(FrameContext& context, const Actor& shooter, const View& view,
                                    const std::optional<Vec3>& claim, const TargetFilter& cover,
                                    Muzzle& muzzle);

}  // namespace hindsight
