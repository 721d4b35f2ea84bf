// What a pellet does at the next contact of each kind.
#pragma once

#include "service/engine/state/match_state.h"

namespace hindsight {

inline ContactKind ContactKindOf(const Rules& rules, uint32_t team, const Actor& actor) {
  if (ArchetypeOf(rules, actor).obstacle) return ContactKind::kObstacle;
  return AreAllies(team, actor) ? ContactKind::kAlly : ContactKind::kEnemy;
}

Response NextResponse(const WeaponRules& weapon, const Pellet& pellet, ContactKind kind);
Response NextResponse(const Rules& rules, const Projectile& projectile, const Actor& actor);

// The same, for a contact that happens: it is counted, and scales the pellet's damage.
Response Respond(const WeaponRules& weapon, Pellet& pellet, ContactKind kind);

}  // namespace hindsight
