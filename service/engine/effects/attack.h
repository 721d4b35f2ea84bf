#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/damage.h"

namespace hindsight {

// Gathers the hits of one blow, then applies them as one Damage to each victim. So all of a
// shotgun's pellets count in full, even if the first would have killed.
class Attack {
 public:
  Attack(FrameContext& context, const Blow& blow) : context_(context), blow_(blow) {}

  const Blow& blow() const { return blow_; }

  HitOutcome Strike(Actor& target, const Contact& contact);
  void Finish();

 private:
  struct Victim {
    Slot slot = 0;
    double damage = 0;
    double absorbed = 0;
    bool takes_effects = false;
    Index defender_effect = kNone;
    Vec3 knockback;
    Vec3 direction;
    uint32_t first_pellet = 0;
  };

  Victim& VictimFor(const Actor& target, const Contact& contact);
  void Land(Actor& target, const Victim& victim);
  void Hurt(Actor& target, const Victim& victim);
  void React(Actor& target, const Victim& victim);
  void ApplyOnHitEffects(Actor& target, const Victim& victim);

  FrameContext& context_;
  Blow blow_;
  absl::InlinedVector<Victim, 12> victims_;
};

// A blow with a weapon's own damage, type and push.
Blow WeaponBlow(const Rules& rules, Index weapon, v1::Cause cause, const Credit& credit,
                double damage_scale);

}  // namespace hindsight
