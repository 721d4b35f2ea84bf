// What a hit is made of, and what it comes to.
#pragma once

#include <optional>
#include <span>

#include "hindsight/v1/results.pb.h"
#include "service/engine/state/source.h"
#include "service/engine/state/view.h"

namespace hindsight {

// What all the hits of one shot, projectile, blast, swing or tick have in common.
struct Blow {
  Credit credit;
  // It must outlive the blow.
  const Source& source;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
  // As Hit.weapon. Empty for the game's own damage.
  absl::string_view name;
  // Null unless it is an attack, which alone can be dodged, guarded, blocked or critical.
  const WeaponRules* weapon = nullptr;
  // A weapon or an area has these. Anything else has only its `damage`.
  std::span<const OutcomeRules> outcomes;
  double damage = 0;
  Index damage_type = kNone;
  double damage_scale = 1;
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
  // What scales read, if it is not `distance`.
  std::optional<double> travelled;
  // The time in the target's past that was struck.
  int64_t seen_us = 0;
  // What `bearing` is measured in. Null for a hit that comes from nowhere.
  const View* view = nullptr;
  double falloff = 1;
  double penetration_scale = 1;
  // Towards where a guard must face.
  Vec3 bearing;
  // The sequence of a run whose guard counts even if it has just been interrupted. 0 for none.
  uint64_t guarded_by = 0;
  // For a blast: it went off on this target.
  bool was_struck = false;
};

// What a hit came to.
struct HitResult {
  double damage = 0;
  // As it arrived, and all that had multiplied it by then.
  double raw_damage = 0;
  double strength = 1;
  // What armour took besides `damage`, and the part of `damage` that shields took.
  double absorbed = 0;
  double shielded = 0;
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

inline HitKind KindOfHit(const Blow& blow, const Contact& contact) {
  switch (blow.cause) {
    case v1::CAUSE_BLAST:
      return contact.was_struck ? HitKind::kBlastOnStruck : HitKind::kSplash;
    case v1::CAUSE_AREA:
      return HitKind::kArea;
    case v1::CAUSE_EFFECT:
      return HitKind::kEffect;
    case v1::CAUSE_GAME:
      return HitKind::kGame;
    case v1::CAUSE_OUTCOME:
      return HitKind::kOutcome;
    default:
      return HitKind::kDirect;
  }
}

// Null for a hit on the whole body, such as a blast's.
inline const HitboxRules* ZoneOf(const Blow& blow, const Contact& contact) {
  return KindOfHit(blow, contact) == HitKind::kDirect ? contact.hitbox : nullptr;
}

inline Blow WeaponBlow(const Rules& rules, Index weapon, v1::Cause cause, const Credit& credit,
                       const Source& source, double damage_scale) {
  const WeaponRules& given = rules.weapon(weapon);
  return {.credit = credit,
          .source = source,
          .cause = cause,
          .name = rules.items.names[weapon],
          .weapon = &given,
          .outcomes = given.outcomes,
          .damage_type = given.damage_type,
          .damage_scale = damage_scale};
}

}  // namespace hindsight
