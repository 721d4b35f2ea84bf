#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// Starts the effects of the thresholds that a living actor has newly reached, and brings their tags
// up to date. The actor cannot die meanwhile.
void CrossThresholds(FrameContext& context, Actor& actor, const Credit& cause);

// While it lasts, the actor crosses no threshold and does not die. Both arguments must outlive it.
class VitalsHold {
 public:
  VitalsHold(FrameContext& context, const Actor& actor) : context_(context) {
    context_.held.push_back(&actor);
  }
  VitalsHold(const VitalsHold&) = delete;
  VitalsHold& operator=(const VitalsHold&) = delete;
  ~VitalsHold() { context_.held.pop_back(); }

 private:
  FrameContext& context_;
};

inline bool IsHeld(const FrameContext& context, const Actor& actor) {
  return std::ranges::count(context.held, &actor) > 0;
}

// For vitals that have been given their starting values: it starts no effect. Follow it with
// Refresh.
void AdoptThresholds(const FrameContext& context, Actor& actor);

}  // namespace hindsight
