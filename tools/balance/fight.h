// One attacker keeps its best pace against a target that stands still, in the real engine.
#pragma once

#include <optional>
#include <vector>

#include "service/engine/rules/random.h"
#include "tools/balance/proving_ground.h"

namespace hindsight {

struct Bout {
  const ProvingGround& ground;
  const ProvingGround::Attack& attack;
  const Zone& zone;
  // From the muzzle to the zone.
  double range = 0;

  const Mark& mark() const;
};

struct FightResult {
  // To health and shields: by the attacks, their blasts and areas; and by effects such as burns.
  double damage = 0;
  double effect_damage = 0;
  // By armour.
  double absorbed = 0;
  // Up to the last that landed before the kill, or else all of them.
  int attacks = 0;
  int attacks_landed = 0;
  // Until the attack after those began. Nothing if the rules set no pace.
  std::optional<int64_t> pace_us;
  // From the start of the first attack.
  std::optional<int64_t> kill_us;
  // Each pellet's direction.
  std::vector<Vec3> pellets;
  // Why the engine would not let it attack even once, if so.
  std::string refusal;
};

// It ends with the kill, or once `max_attacks` have done all that they will.
FightResult Fight(const Bout& bout, const Stratum& luck, int max_attacks);

}  // namespace hindsight
