#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "service/engine/rewind/internal/kernels.h"

namespace hindsight {

// Runs `body` once with each SIMD target that this CPU has.
template <typename Body>
void ForEachSimdTarget(Body body) {
  for (const int64_t target : UsableSimdTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace hindsight
