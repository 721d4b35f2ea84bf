// Where a blast looks for its victims from. Its centre will not do: that is usually on a surface,
// which must hide only what is behind it.
#pragma once

#include <optional>
#include <vector>

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/sight.h"

namespace hindsight {

// Just off what it went off on.
Vec3 EyeOfBlast(const Detonation& detonation, WorkBudget& budget);

// From where it sees over kerbs and steps. Nothing unless `eye` is near a floor.
std::optional<Vec3> EyeOverKerbs(const Rules& rules, const Sight& sight, const Vec3& eye);

// The ids, in order, of the obstacles whose own blast one at this point is, such as a barrel's.
std::vector<uint32_t> ObstaclesExploding(const View& view, const Vec3& point, uint32_t credited_id,
                                         WorkBudget& budget);

}  // namespace hindsight
