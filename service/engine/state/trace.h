#pragma once

#include <cstdint>

#include "hindsight/v1/results.pb.h"
#include "service/engine/state/view.h"

namespace hindsight {

// One straight piece of an attack: a hitscan pellet, a projectile's step or a blade at one time.
struct Trace {
  Credit credit;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
  uint32_t pellet = 0;
  Vec3 from;
  Vec3 to;
  // How it met the targets.
  View view;
};

// For tools that show what an attack met. It cannot change a result.
class TraceObserver {
 public:
  virtual ~TraceObserver() = default;
  virtual void OnTrace(const Trace& trace) = 0;
};

}  // namespace hindsight
