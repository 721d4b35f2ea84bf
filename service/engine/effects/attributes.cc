#include "service/engine/effects/attributes.h"

#include "service/engine/effects/death.h"
#include "service/engine/effects/modifiers.h"
#include "service/engine/effects/runs.h"
#include "service/engine/effects/thresholds.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

constexpr int64_t kMaxTagCount = 1000;

double Bounded(double value) { return std::clamp(value, -kMaxFigure, kMaxFigure); }

double Formula(const Rules& rules, const Actor& actor, Index attribute) {
  const ArchetypeRules& archetype = ArchetypeOf(rules, actor);
  if (attribute == kMaxHealth && archetype.fixed_max_health > 0) return archetype.fixed_max_health;
  const AttributeRules& definition = rules.attributes[attribute];
  const std::optional<Curve>& own = archetype.attributes[attribute];
  double value =
      (own ? own->At(actor.level) : definition.base) + definition.per_level * actor.level;
  for (const auto& [other, weight] : definition.derived_from) {
    value += weight * actor.attributes[other].value;
  }
  return Bounded(value);
}

// Moves a vital's anchor to now, before anything that sets its pace changes.
void Reanchor(const FrameContext& context, Actor& actor, Index vital) {
  AttributeState& state = actor.attributes[vital];
  state.value = ValueNow(context, actor, vital);
  state.since_us = std::max(state.since_us, context.event_us);
  if (state.drain_per_second > 0) {
    state.regenerates_from_us =
        context.event_us + context.rules.attributes[vital].regeneration_delay_us;
  }
}

// A maximum of 0 is how an archetype goes without a vital.
bool CanBeExhausted(const Rules& rules, Index vital, double maximum) {
  return rules.attributes[vital].exhausted_until && vital != kHealth && maximum > 0;
}

void RebuildTags(const Rules& rules, Actor& actor) {
  actor.tag_counts = actor.game_tags;
  const auto grant = [&](std::span<const Index> tags) {
    for (const Index tag : tags) actor.tag_counts.push_back({tag, 1});
  };
  grant(ArchetypeOf(rules, actor).tags);
  for (const EffectState& effect : actor.effects) grant(rules.effects[effect.effect].granted_tags);
  for (const ActionRun& run : actor.runs) {
    if (run.running) grant(ActionOf(rules, run).granted_tags);
  }
  for (const Index vital : rules.vitals) {
    const Index& tag = rules.attributes[vital].exhaustion_tag;
    if (actor.attributes[vital].exhausted && tag != kNone) grant({&tag, 1});
  }
  for (const Index threshold : actor.thresholds) {
    const Index& tag = rules.thresholds[threshold].tag;
    if (tag != kNone) grant({&tag, 1});
  }
  for (const ItemState& items : actor.items) {
    if (StacksOf(rules, actor, items) > 0) grant(rules.items[items.item].granted_tags);
  }

  std::sort(actor.tag_counts.begin(), actor.tag_counts.end(),
            [](const TagCount& a, const TagCount& b) { return a.tag < b.tag; });
  actor.tags.clear();
  for (const TagCount grant_count : actor.tag_counts) {
    if (!actor.tags.empty() && actor.tags.back() == grant_count.tag) {
      actor.tag_counts[actor.tags.size() - 1].count += grant_count.count;
    } else {
      actor.tag_counts[actor.tags.size()] = grant_count;
      actor.tags.push_back(grant_count.tag);
    }
  }
  actor.tag_counts.resize(actor.tags.size());
}

// Ending an action takes its tags away, so this ends one at a time.
bool CancelOneByTag(FrameContext& context, Actor& actor) {
  for (ActionRun& run : actor.runs) {
    if (run.running && HoldsCancellingTag(context.rules, actor, run)) {
      EndRun(context, actor, run, RunEnding::kInterrupted);
      return true;
    }
  }
  return false;
}

void Derive(const Rules& rules, Actor& actor, Index attribute) {
  const AttributeRules& definition = rules.attributes[attribute];
  actor.attributes[attribute].value =
      std::clamp(WithModifiers(rules, actor, attribute, BaseValue(rules, actor, attribute)),
                 definition.min, definition.max);
}

void Recompute(FrameContext& context, Actor& actor) {
  const Rules& rules = context.rules;
  for (const Index vital : rules.vitals) Reanchor(context, actor, vital);
  do {
    RebuildTags(context.rules, actor);
  } while (CancelOneByTag(context, actor));
  for (const Index attribute : rules.attribute_order) Derive(context.rules, actor, attribute);
  for (const Index vital : rules.vitals) {
    AttributeState& state = actor.attributes[vital];
    state.value = std::min(state.value, MaximumOf(rules, actor, vital));
    state.drain_per_second = 0;
  }
  for (const ActionRun& run : actor.runs) {
    if (!run.running) continue;
    for (const auto& [vital, per_second] : ActionOf(rules, run).drain_per_second) {
      actor.attributes[vital].drain_per_second += per_second;
    }
  }
  const size_t items = rules.items_change_holders ? actor.items.size() : 0;
  context.budget.Charge(RefreshCost(actor.effects.size() + items, rules.attribute_order.size()));
}

}  // namespace

void CountGameTag(Actor& actor, Index tag, int change) {
  auto held = std::find_if(actor.game_tags.begin(), actor.game_tags.end(),
                           [&](const TagCount& counted) { return counted.tag == tag; });
  if (held == actor.game_tags.end()) held = actor.game_tags.insert(held, {tag, 0});
  held->count = std::clamp<int64_t>(int64_t{held->count} + change, 0, kMaxTagCount);
  if (held->count == 0) actor.game_tags.erase(held);
}

double BaseValue(const Rules& rules, const Actor& actor, Index attribute) {
  HINDSIGHT_ASSERT(!rules.attributes[attribute].vital());
  return Formula(rules, actor, attribute) + actor.attributes[attribute].base_change;
}

void SetValue(FrameContext& context, Actor& actor, Index attribute, double value) {
  const AttributeRules& rules = context.rules.attributes[attribute];
  AttributeState& state = actor.attributes[attribute];
  context.actors.MarkChanged(actor);
  if (!rules.vital()) {
    // A formula may be past a bound for now, and a change must not be charged with the excess.
    const double formula = Formula(context.rules, actor, attribute);
    const double base = formula + state.base_change;
    state.base_change = std::clamp(value, std::min({rules.min, base, formula}),
                                   std::max({rules.max, base, formula})) -
                        formula;
    return;
  }
  Reanchor(context, actor, attribute);
  const double maximum = MaximumOf(context.rules, actor, attribute);
  // Ten losses of 0.1 must empty a vital of 1, whatever their rounding leaves.
  constexpr double kEpsilon = 1e-12;
  if (value < state.value && value <= maximum * kEpsilon) value = 0;
  value = std::clamp(value, 0.0, maximum);
  if (value < state.value) DelayRegeneration(context, actor, attribute);
  state.value = value;
  const double recovered = rules.exhausted_until.value_or(0) * maximum;
  state.exhausted = CanBeExhausted(context.rules, attribute, maximum) &&
                    (value == 0 || (state.exhausted && value < recovered));
}

void DelayRegeneration(const FrameContext& context, Actor& actor, Index vital) {
  AttributeState& state = actor.attributes[vital];
  HINDSIGHT_ASSERT(state.since_us >= context.event_us);
  state.regenerates_from_us =
      context.event_us + context.rules.attributes[vital].regeneration_delay_us;
}

double Restore(FrameContext& context, Actor& actor, Index vital, double amount) {
  const double scaled = std::min(amount * HealingScaleOf(context.rules, actor, vital), kMaxFigure);
  if (!IsKept(context.rules, actor, vital)) return scaled;
  const double before = ValueNow(context, actor, vital);
  SetValue(context, actor, vital, before + scaled);
  return ValueNow(context, actor, vital) - before;
}

void SetValues(FrameContext& context, Actor& actor, uint32_t level,
               std::span<const std::optional<double>> values) {
  for (const Index vital : context.rules.vitals) Reanchor(context, actor, vital);
  actor.level = level;
  for (const Index attribute : context.rules.attribute_order) {
    if (const auto& value = values[attribute]) SetValue(context, actor, attribute, *value);
    Derive(context.rules, actor, attribute);
  }
  for (const Index vital : context.rules.vitals) {
    if (const auto& value = values[vital]) SetValue(context, actor, vital, *value);
  }
  Refresh(context, actor);
}

void Refresh(FrameContext& context, Actor& actor, const Credit& cause, absl::string_view effect) {
  Recompute(context, actor);
  context.actors.MarkChanged(actor);
  context.actors.Reschedule(actor);
  DieIfDrained(context, actor, cause, effect);
}

void RefreshForItem(FrameContext& context, Actor& actor, Index item) {
  if (item != kNone && context.rules.items[item].changes_holder()) Refresh(context, actor);
}

void StartAttributes(FrameContext& context, Actor& actor) {
  actor.attributes.assign(context.rules.attributes.size(), {.since_us = context.event_us});
  FillVitals(context, actor);
}

void FillVitals(FrameContext& context, Actor& actor) {
  Recompute(context, actor);
  for (const Index vital : context.rules.vitals) {
    const double maximum = MaximumOf(context.rules, actor, vital);
    const std::optional<Curve>& own = ArchetypeOf(context.rules, actor).attributes[vital];
    AttributeState& state = actor.attributes[vital];
    state.value = own ? std::clamp(own->At(actor.level), 0.0, maximum) : maximum;
    state.exhausted = state.value == 0 && CanBeExhausted(context.rules, vital, maximum);
  }
  AdoptThresholds(context, actor);
}

void ExhaustOrRecover(FrameContext& context, Actor& actor, Index vital) {
  AttributeState& state = actor.attributes[vital];
  if (state.drain_per_second == 0) {
    state.exhausted = false;
  } else {
    SetValue(context, actor, vital, 0);
    for (ActionRun& run : actor.runs) {
      const Weights& drains = ActionOf(context.rules, run).drain_per_second;
      if (run.running && std::any_of(drains.begin(), drains.end(),
                                     [&](const WeightedIndex& d) { return d.index == vital; })) {
        EndRun(context, actor, run, RunEnding::kInterrupted);
      }
    }
  }
  Refresh(context, actor);
}

}  // namespace hindsight
