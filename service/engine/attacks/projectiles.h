#pragma once

#include "service/engine/attacks/discharge.h"

namespace hindsight {

// Free slots for this kind of projectile.
uint32_t PoolLeft(const World& world, const ProjectileRules& kind);

// OWNER_CAP or POOL_EMPTY. Any weapon may be asked about.
Objection CheckPool(const World& world, const WeaponRules& weapon, uint32_t owner_id,
                    uint32_t count);

void Launch(World& world, const Discharge& discharge, const Vec3& direction, Pellet pellet);

// Flies those with this id or a later one up to the frame's time, in launch order.
void AdvanceProjectiles(World& world, uint64_t first_id);

// Ends them all, with no blast.
void ClearProjectiles(World& world);

}  // namespace hindsight
