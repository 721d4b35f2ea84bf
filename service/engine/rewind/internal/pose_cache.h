#pragma once

#include <array>

#include "service/engine/animation/poser.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

// The last few animated poses that were asked for. They are found by their recipes, so none can go
// stale, and no result or price depends on what is here.
class PoseCache {
 public:
  // `moves` may be null.
  explicit PoseCache(const MoveSource* moves) : moves_(moves) {}

  // Valid until the next call.
  Poser& PoserFor(const Animator& animator, const KeptAppearance& appearance, int64_t time_us,
                  AimAngles aim);

 private:
  const MoveSource* moves_;
  std::array<Poser, 8> posers_;
  size_t newest_ = 0;
};

}  // namespace hindsight
