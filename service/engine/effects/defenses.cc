#include "service/engine/effects/defenses.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/runs.h"

namespace hindsight {
namespace {

Defense Guard(World& world, Actor& target, ActionRun& run, double damage, Landing& landing) {
  const MoveRules::Guard& guard = world.rules.moves[run.move].guard;
  landing.guarded_by = run.sequence;
  if (guard.vital != kNone) {
    const double left =
        ValueNow(world, target, guard.vital) - guard.cost - guard.cost_per_damage * damage;
    SetValue(world, target, guard.vital, left);
    run.guard_broken = left < -1e-9;
  }
  Announce(world, target, run,
           run.guard_broken ? ActionCue::PHASE_GUARD_BROKEN : ActionCue::PHASE_GUARDED);
  if (run.guard_broken) {
    landing.defender_effect = guard.break_effect;
    EndRun(world, target, run, RunEnding::kInterrupted);
  }
  Refresh(world, target);
  return {"guard", run.guard_broken ? 1 : guard.damage_scale};
}

}  // namespace

Defense Defend(World& world, const Blow& blow, const Contact& contact, Actor& target, double damage,
               Landing& landing) {
  const Rules& rules = world.rules;
  const int64_t time_us = rules.fairness.defense_counts_now ? world.clock_us : contact.seen_us;
  const auto in_force = [&](const ActionRun& run, const Window& window) {
    return time_us <= run.end_us && window.Contains(time_us - run.start_us);
  };
  const auto faces = [&](const Arc& arc) {
    const std::optional<PosedBody> pose = world.PoseAt(target, time_us);
    return pose && IsWithinArc(rules, arc, world.FacingOf(target, *pose),
                               contact.bearing.value_or(-contact.direction));
  };

  for (const ActionRun& run : target.runs) {
    if (!in_force(run, rules.moves[run.move].invulnerable)) continue;
    landing.connected = false;
    return {"invulnerable", 0};
  }
  for (const ActionRun& run : target.runs) {
    const MoveRules::Parry& parry = rules.moves[run.move].parry;
    if (blow.cause != v1::CAUSE_MELEE || !in_force(run, parry.window) || !faces(parry.arc))
      continue;
    landing = {.connected = false, .parried = true, .attacker_effect = parry.attacker_effect};
    Announce(world, target, run, ActionCue::PHASE_PARRIED);
    return {"parry", 0};
  }
  for (ActionRun& run : target.runs) {
    // A hit that rewinds to before a guard broke must not break it again.
    const MoveRules::Guard& guard = rules.moves[run.move].guard;
    if (run.guard_broken) continue;
    if (run.sequence == contact.guarded_by || (in_force(run, guard.window) && faces(guard.arc))) {
      return Guard(world, target, run, damage, landing);
    }
  }
  return {};
}

}  // namespace hindsight
