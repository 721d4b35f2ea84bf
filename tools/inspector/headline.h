// One true sentence for each attack.
#pragma once

#include <string>

#include "hindsight/v1/inspection.pb.h"
#include "tools/inspector/findings.h"

namespace hindsight {

// As in InspectedShot.
struct Headline {
  std::string outcome;
  std::string reason;
  std::string sentence;
};

// What lengths and sides are said in.
struct Axes {
  Vec3 up;
  double units_per_meter = 1;
  bool is_left_handed = false;
};

// `shot` needs its verdict and its reruns. `clamp` is its ClampHeadline.
Headline HeadlineOf(const v1::InspectedShot& shot, const Findings& findings,
                    const std::string& clamp, const Axes& axes);

}  // namespace hindsight
