#pragma once

#include <vector>

#include "service/engine/geometry/shape.h"
#include "tools/import/folding.h"

namespace hindsight {

// A shape for each of the folding's hitboxes, in the space of its joint.
std::vector<Shape> FitHitboxes(const SkinnedModel& model, const RestShape& shape,
                               const Anatomy& anatomy, const Folding& folding);

}  // namespace hindsight
