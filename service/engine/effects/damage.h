#pragma once

#include <string>

#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// What all the hits of one shot, projectile, blast, swing or tick have in common.
struct Blow {
  Credit credit;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
  // Of the weapon or effect. Empty for the game's own damage.
  absl::string_view name;
  // Null unless it is an attack, which alone can be dodged, guarded, blocked or critical.
  const WeaponRules* weapon = nullptr;
  double damage = 0;
  Index damage_type = kNone;
  double damage_scale = 1;
  double knockback = 0;
};

// Where and how one hit landed.
struct Contact {
  uint32_t pellet = 0;
  const HitboxRules* hitbox = nullptr;
  Vec3 point;
  Vec3 normal;
  // The way the blow was travelling.
  Vec3 direction;
  double distance = 0;
  // The time in the target's past that was struck.
  int64_t seen_us = 0;
  // What an attack's `bearing` is measured in.
  const View* view = nullptr;
  double falloff = 1;
  double penetration_scale = 1;
  // Towards where a guard must face.
  Vec3 bearing;
  // The sequence of a run whose guard counts even if it has just been interrupted. 0 for none.
  uint64_t guarded_by = 0;
};

// What a hit came to, beside its damage.
struct HitOutcome {
  double damage = 0;
  // What armour took besides.
  double absorbed = 0;
  // Nothing turned it aside, so it pushes even if it deals nothing.
  bool connected = true;
  // A multiplier of 0 protects the target, from the hit's effects too.
  bool is_protected = false;
  bool parried = false;
  // For the parried attacker, and for a defender whose guard broke.
  Index attacker_effect = kNone;
  Index defender_effect = kNone;
  // The sequence of the run whose guard met it. 0 for none.
  uint64_t guarded_by = 0;
};

// The one damage function. It lists its steps in `hit`, wears armour and charges a guard, and
// leaves health to the caller.
HitOutcome ResolveDamage(FrameContext& context, const Blow& blow, const Contact& contact,
                         Actor& target, v1::Hit& hit);

}  // namespace hindsight
