#pragma once

#include "service/engine/attacks/discharge.h"

namespace hindsight {

// Free slots for this kind of projectile.
uint32_t PoolLeft(const FrameContext& context, const ProjectileRules& kind);

// OWNER_CAP or POOL_EMPTY. Any weapon may be asked about.
std::optional<Refusal> CheckPool(const FrameContext& context, const WeaponRules& weapon,
                                 uint32_t owner_id, uint32_t count);

void Launch(FrameContext& context, const Discharge& discharge, const Ray& aim, Pellet pellet);

// For after a frame's poses: see RecallIfMetLate.
void RecallProjectilesMetLate(FrameContext& context);

// Flies those with this id or a later one up to the frame's time, in launch order.
void AdvanceProjectiles(FrameContext& context, uint64_t first_id);

// Ends them all, with no blast.
void ClearProjectiles(FrameContext& context);

}  // namespace hindsight
