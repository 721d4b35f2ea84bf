// Which outcomes a hit carries, and how much each does.
#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/blow.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// One blow as it meets one target. All must outlive it.
struct Meeting {
  const FrameContext& context;
  const Blow& blow;
  const Contact& contact;
  const Actor& target;

  // All but `kills`, which is not known yet.
  bool Satisfies(const ConditionRules& when) const;
  // Whether the conditions of any of the blow's own outcomes hold.
  bool HasAnyOutcome() const;

  // Those whose conditions hold and whose chance comes up, in order. The pellets of one shot pass
  // the same `first_pellet`, and so share their rolls.
  using Outcomes = absl::InlinedVector<const OutcomeRules*, 8>;
  Outcomes CarriedOutcomes(uint32_t first_pellet) const;

  ScaleInputs inputs() const {
    return {context.rules, blow.source, &target, context.event_us,
            contact.travelled.value_or(contact.distance)};
  }
  // For one that is not added to the hit's base.
  double AmountOf(const OutcomeRules& outcome, const HitResult& result) const;
  // False if the way that the hit went keeps the outcome off.
  bool LetsThrough(const OutcomeRules& outcome, const HitResult& result) const;
};

// Whether an outcome's chance comes up. `key` tells the roll from the command's others.
bool ComesUp(const MatchConfig& config, const Credit& credit, const OutcomeRules& outcome,
             Hasher key);

// What an outcome's condition asks of the source.
bool SourceSatisfies(const Rules& rules, const Source& source, const ConditionRules& when);

}  // namespace hindsight
