#include "service/engine/effects/defenses.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/runs.h"

namespace hindsight {
namespace {

Defense Guard(FrameContext& context, Actor& target, ActionRun& run, double damage,
              HitResult& result) {
  const MoveRules::Guard& guard = context.rules.moves[run.move].guard;
  result.guarded_by = run.sequence;
  if (guard.vital != kNone) {
    const double left =
        ValueNow(context, target, guard.vital) - guard.cost - guard.cost_per_damage * damage;
    SetValue(context, target, guard.vital, left);
    run.guard_broken = left < -kCostEpsilon;
  }
  context.results.AddActionCue(
      run.guard_broken ? ActionCue::PHASE_GUARD_BROKEN : ActionCue::PHASE_GUARDED, target, run,
      context.event_us);
  if (run.guard_broken) {
    result.defender_effect = guard.break_effect;
    EndRun(context, target, run, RunEnding::kInterrupted);
  }
  Refresh(context, target);
  return {"guard", run.guard_broken ? 1 : guard.damage_scale};
}

}  // namespace

Defense Defend(FrameContext& context, const Blow& blow, const Contact& contact, Actor& target,
               double damage, HitResult& result) {
  const Rules& rules = context.rules;
  const int64_t time_us = rules.fairness.defense_counts_now ? context.event_us : contact.seen_us;
  const auto in_force = [&](const ActionRun& run, const Window& window) {
    return time_us <= run.acts_until_us() && window.Contains(time_us - run.start_us);
  };
  const auto faces = [&](const Arc& arc) {
    HINDSIGHT_ASSERT(contact.view != nullptr);
    const std::optional<PosedBody> pose = contact.view->At(time_us).PoseOf(target);
    return pose && arc.Contains(rules.up, context.scene.FacingOf(target, *pose), contact.bearing);
  };

  for (const ActionRun& run : target.runs) {
    if (!in_force(run, rules.moves[run.move].invulnerable)) continue;
    result.connected = false;
    return {"invulnerable", 0};
  }
  for (const ActionRun& run : target.runs) {
    const MoveRules::Parry& parry = rules.moves[run.move].parry;
    if (blow.cause != v1::CAUSE_MELEE || !in_force(run, parry.window) || !faces(parry.arc)) {
      continue;
    }
    result.connected = false;
    result.parried = true;
    result.attacker_effect = parry.attacker_effect;
    context.results.AddActionCue(ActionCue::PHASE_PARRIED, target, run, context.event_us);
    return {"parry", 0};
  }
  for (ActionRun& run : target.runs) {
    // A hit that rewinds to before a guard broke must not break it again.
    const MoveRules::Guard& guard = rules.moves[run.move].guard;
    if (run.guard_broken) continue;
    if (run.sequence == contact.guarded_by || (in_force(run, guard.window) && faces(guard.arc))) {
      return Guard(context, target, run, damage, result);
    }
  }
  return {};
}

}  // namespace hindsight
