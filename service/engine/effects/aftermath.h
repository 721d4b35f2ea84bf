// The outcomes that follow a blow's damage.
#pragma once

#include "service/engine/effects/blow.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// Summed over one victim's hits.
struct OwedOutcome {
  const OutcomeRules* outcome = nullptr;
  double amount = 0;
};

// A blow that has landed on one victim.
struct Landing {
  const Blow& blow;
  Actor& victim;
  // Where the outcomes are listed.
  v1::Hit& hit;
  Vec3 direction;
  int64_t seen_us = 0;
};

void Deliver(FrameContext& context, const Landing& landing, const OwedOutcome& owed);

// Adds it to the hit's factors, unless it stands for a plain field or does nothing.
void ListOutcome(const OutcomeRules& outcome, double amount, v1::Hit& hit);

}  // namespace hindsight
