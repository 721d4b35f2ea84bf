#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/aftermath.h"
#include "service/engine/effects/damage.h"

namespace hindsight {

// Gathers the hits of one blow, then applies them as one Damage to each victim. So all of a
// shotgun's pellets count in full, even if the first would have killed.
class Attack {
 public:
  Attack(FrameContext& context, const Blow& blow) : context_(context), blow_(blow) {}

  const Blow& blow() const { return blow_; }

  HitResult Strike(Actor& target, const Contact& contact);
  void Finish();

 private:
  struct Victim {
    Slot slot = 0;
    double damage = 0;
    double absorbed = 0;
    double shielded = 0;
    Index defender_effect = kNone;
    Vec3 knockback;
    // These three are of its first hit.
    Vec3 direction;
    uint32_t first_pellet = 0;
    int64_t seen_us = 0;
    v1::Hit* last_hit = nullptr;
    absl::InlinedVector<OwedOutcome, 1> owed;
  };

  Victim& VictimFor(const Actor& target, const Contact& contact);
  v1::Hit& AddHit(const Actor& target, const Contact& contact);
  void Land(Actor& target, const Victim& victim);
  void Hurt(Actor& target, const Victim& victim);
  void React(Actor& target, const Victim& victim);

  FrameContext& context_;
  Blow blow_;
  absl::InlinedVector<Victim, 12> victims_;
};

// Damage with no weapon and no place. Its source counts as it is now.
void DealPlainDamage(FrameContext& context, Actor& target, const Credit& credit, v1::Cause cause,
                     absl::string_view name, double damage, Index damage_type);

}  // namespace hindsight
