#include "service/engine/attacks/weapon_timing.h"

#include "service/engine/state/inventory.h"

namespace hindsight {

TwoClocks SharedReady(const Rules& rules, const Actor& actor, Index weapon) {
  const WeaponRules& given = rules.weapon(weapon);
  const auto timer =
      std::ranges::find(actor.refire_timers, given.refire_group, &RefireTimer::group);
  if (timer == actor.refire_timers.end()) return {};
  const bool must_swap = ArchetypeOf(rules, actor).must_equip && timer->weapon != weapon;
  return timer->ready + (must_swap ? given.equip_us : 0);
}

std::optional<Refusal> CheckSharedTimer(const Request& request, Index weapon) {
  const Rules& rules = request.context.rules;
  const int64_t early_us =
      TooSoonByUs(rules, request.rewind.clocks, SharedReady(rules, *request.actor, weapon));
  if (early_us == 0) return std::nullopt;
  return Refuse(v1::OUTCOME_TOO_FAST, "it is ", Milliseconds(early_us),
                " too soon, beyond the tolerance, for the refire group ",
                Quoted(rules.refire_groups[rules.weapon(weapon).refire_group]));
}

void StartSharedTimer(const Rules& rules, Actor& actor, Index weapon, const TwoClocks& ready) {
  const Index group = rules.weapon(weapon).refire_group;
  if (group == kNone) return;
  std::erase_if(actor.refire_timers, [&](const RefireTimer& old) { return old.group == group; });
  actor.refire_timers.push_back({group, weapon, ready});
}

int64_t ChargeUs(const FrameContext& context, const Actor& actor, Index weapon, int64_t asked_us) {
  const Index action = context.rules.weapon(weapon).held_action;
  if (action == kNone) return 0;
  // A bow is loosed by letting go, so an action that stopped in this frame still counts.
  const auto charges = [&](const ActionRun& run) {
    return context.rules.moves[run.move].action == action && !run.interrupted &&
           run.acts_until_us() >= context.event_us - 1;
  };
  const auto run = std::find_if(actor.runs.rbegin(), actor.runs.rend(), charges);
  if (run == actor.runs.rend()) return 0;
  const ItemState* record = FindItem(actor, weapon);
  const int64_t fired_us = record != nullptr ? record->fired.asked_us : kNeverUs;
  return std::max<int64_t>(asked_us - std::max(run->start_us - run->lag_us, fired_us), 0);
}

}  // namespace hindsight
