#include "service/engine/effects/thresholds.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/state/tag_checks.h"
#include "service/engine/state/threshold_levels.h"

namespace hindsight {
namespace {

using ThresholdList = absl::InlinedVector<Index, 8>;

ThresholdList ReachedNow(const FrameContext& context, const Actor& actor) {
  ThresholdList reached;
  for (Index i = 0; i < std::ssize(context.rules.thresholds); ++i) {
    if (IsReached(context.rules, actor, context.rules.thresholds[i], context.event_us)) {
      reached.push_back(i);
    }
  }
  return reached;
}

void StartEffects(FrameContext& context, Actor& actor, const ThresholdRules& threshold,
                  const Credit& cause) {
  if (!TagsAllow(context.rules, actor.tags, threshold.required_tags, threshold.blocking_tags)) {
    return;
  }
  for (const Index effect : threshold.effects) {
    ApplyEffectIfAllowed(context, actor, effect, cause.Deeper());
  }
}

}  // namespace

void CrossThresholds(FrameContext& context, Actor& actor, const Credit& cause) {
  HINDSIGHT_ASSERT(actor.alive() && !IsHeld(context, actor));
  // One actor's effects can reach another's thresholds, by way of outcomes.
  const size_t nesting = context.held.size();
  const bool may_start = nesting == 0 || (nesting < kMaxOutcomeDepth && context.budget.ok());
  const VitalsHold hold(context, actor);
  for (uint32_t round = 0; round <= kMaxOutcomeDepth; ++round) {
    context.budget.Charge(ListScanCost(context.rules.thresholds.size()));
    const ThresholdList reached = ReachedNow(context, actor);
    if (std::ranges::equal(reached, actor.thresholds)) break;
    const ThresholdList before(actor.thresholds.begin(), actor.thresholds.end());
    actor.thresholds.assign(reached.begin(), reached.end());
    Refresh(context, actor);
    if (!may_start || round == kMaxOutcomeDepth) break;
    for (const Index threshold : reached) {
      if (std::ranges::binary_search(before, threshold)) continue;
      StartEffects(context, actor, context.rules.thresholds[threshold], cause);
    }
  }
  context.actors.Reschedule(actor);
}

void AdoptThresholds(const FrameContext& context, Actor& actor) {
  const ThresholdList reached = ReachedNow(context, actor);
  actor.thresholds.assign(reached.begin(), reached.end());
}

}  // namespace hindsight
