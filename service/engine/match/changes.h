#pragma once

#include "service/engine/state/world.h"

namespace hindsight {

// Tells the game what is different about each touched actor, and about each pool.
void ReportChanges(World& world, const std::vector<uint32_t>& pool_use_before);

// Folds the frame's hits, the actors that it touched and every projectile into the running digest.
// State that a frame leaves alone was folded in when it last changed.
void UpdateDigest(World& world);

}  // namespace hindsight
