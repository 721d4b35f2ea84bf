#pragma once

#include <optional>

#include "service/rewind/sample.h"

namespace hindsight {

// The test that decides whether a ray enters a part. Keep it out of the kernels: it must round
// alike on every CPU, and one compiled copy cannot do otherwise.
std::optional<RayHit> ExactHit(const Ray& ray, const Moment& moment, const BodyPart& part);

}  // namespace hindsight
