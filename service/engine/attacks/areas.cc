#include "service/engine/attacks/areas.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/effects/leave_areas.h"

namespace hindsight {
namespace {

// One tick of one area. It keeps a copy, since the tick may leave other areas, or end this one.
class AreaTick {
 public:
  AreaTick(FrameContext& context, const AreaState& area, int64_t time_us)
      : context_(context),
        kind_(context.rules.areas[area.area]),
        reach_{.inner_radius = kind_.radius, .outer_radius = kind_.radius},
        around_{.credit = CreditAt(area, time_us),
                .source = area.source,
                .center = area.center,
                .view = {context.scene, {time_us, time_us}, {}}},
        blow_{.credit = around_.credit,
              .source = around_.source,
              .cause = v1::CAUSE_AREA,
              .name = context.rules.areas.names[area.area],
              .outcomes = kind_.outcomes,
              .damage_type = kind_.damage_type} {}

  bool IsSetOff(const AreaRules::Trigger& trigger) const {
    bool is_set_off = false;
    const auto wants = [&](const Actor& actor, const Contact& contact) {
      return !is_set_off && !ArchetypeOf(context_.rules, actor).obstacle &&
             Meeting{context_, blow_, contact, actor}.Satisfies(trigger.when);
    };
    ForEachInReach(context_, around_, reach_, wants,
                   [&](Actor& /*actor*/, const Contact& /*contact*/) { is_set_off = true; });
    return is_set_off;
  }

  void Strike() const {
    if (kind_.outcomes.empty()) return;
    Attack attack(context_, blow_);
    const auto wants = [&](const Actor& actor, const Contact& contact) {
      return Meeting{context_, blow_, contact, actor}.HasAnyOutcome();
    };
    ForEachInReach(context_, around_, reach_, wants,
                   [&](Actor& actor, const Contact& contact) { attack.Strike(actor, contact); });
    attack.Finish();
  }

  void SetOff(Index weapon) const {
    Detonation detonation = around_;
    detonation.weapon = weapon;
    detonation.travelled = 0;
    Detonate(context_, detonation);
  }

 private:
  // Each tick has its own rolls. They do not go by the id, which depends on the tick rate.
  static Credit CreditAt(const AreaState& area, int64_t time_us) {
    Credit credit = area.credit;
    credit.roll_key = Hasher().Add(credit.roll_key, area.area, time_us - area.start_us).value();
    return credit;
  }

  FrameContext& context_;
  const AreaRules& kind_;
  const BlastRules reach_;
  const Detonation around_;
  const Blow blow_;
};

void Tick(FrameContext& context, AreaState& area) {
  const AreaRules& kind = context.rules.areas[area.area];
  const int64_t time_us = area.next_tick_us;
  const uint32_t owner_id = area.credit.actor_id;
  if (!context.budget.BeginTask({owner_id})) {
    context.shortfalls.Add(Shortfalls::Kind::kTicksSkipped, owner_id);
    const int64_t overdue = (context.clock.now_us - time_us) / kind.period_us + 1;
    context.areas.SetNextTick(area, time_us + overdue * kind.period_us);
    return;
  }
  context.budget.Charge(kAreaTickCost);
  context.areas.SetNextTick(area, time_us + kind.period_us);
  const AreaTick tick(context, area, time_us);
  const bool is_set_off = kind.trigger && time_us - area.start_us >= kind.trigger->arm_us &&
                          tick.IsSetOff(*kind.trigger);
  if (is_set_off) EndArea(context, area, time_us);
  tick.Strike();
  if (kind.trigger && is_set_off) tick.SetOff(kind.trigger->weapon);
  if (!context.budget.ok()) context.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, owner_id);
}

}  // namespace

void FireAreaTimer(FrameContext& context) {
  AreaState& area = context.areas.FirstDue();
  HINDSIGHT_ASSERT(area.due_us() <= context.clock.now_us);
  context.event_us = std::max(area.due_us(), context.settled_us);
  if (area.next_tick_us <= area.ends_us) {
    Tick(context, area);
  } else {
    EndArea(context, area, area.ends_us);
  }
  context.event_us = context.clock.now_us;
}

void ClearAreas(FrameContext& context) {
  for (AreaState& area : context.areas.all()) {
    if (!area.is_over) EndArea(context, area, context.event_us);
  }
}

}  // namespace hindsight
