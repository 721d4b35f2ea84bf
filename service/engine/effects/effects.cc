#include "service/engine/effects/effects.h"

#include "service/engine/effects/attack.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/modifiers.h"
#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

bool WouldChange(const FrameContext& context, const Actor& target, const ModifierRules& modifier) {
  const AttributeRules& attribute = context.rules.attributes[modifier.attribute];
  const auto [before, after] = ModificationBy(context, target, modifier, /*stacks=*/1);
  if (!attribute.vital()) {
    return after > before ? before < attribute.max : after < before && before > attribute.min;
  }
  return std::clamp(after, 0.0, MaximumOf(context.rules, target, modifier.attribute)) != before;
}

// Of a stack that an application joins.
int64_t RenewedEndUs(const EffectRules& effect, const EffectState& stack, int64_t now_us) {
  if (effect.infinite || effect.refresh == v1::Effect::REFRESH_NEVER) return stack.ends_us;
  if (effect.refresh != v1::Effect::REFRESH_EXTEND) return now_us + effect.duration_us;
  const int64_t latest_us = std::max(now_us + effect.max_duration_us, stack.ends_us);
  return std::min(stack.ends_us + effect.duration_us, latest_us);
}

// One application of an instant or periodic effect. `credit` is a copy, since the target's effects
// may end.
void Execute(FrameContext& context, Actor& target, Index index, uint32_t stacks, Credit credit) {
  const EffectRules& effect = context.rules.effects[index];
  const std::string& name = context.rules.effects.names[index];
  for (const ModifierRules& modifier : effect.modifiers) {
    SetValue(context, target, modifier.attribute,
             ModificationBy(context, target, modifier, stacks).after);
    if (DieIfDrained(context, target, credit, name)) return;
    Refresh(context, target, credit, name);
    if (!target.alive()) return;
  }
  if (effect.damage == 0) return;
  DealPlainDamage(context, target, credit, v1::CAUSE_EFFECT, name, effect.damage * stacks,
                  effect.damage_type);
}

}  // namespace

Index StackOf(const Rules& rules, const Actor& actor, Index effect) {
  if (rules.effects[effect].max_stacks == 0) return kNone;
  for (size_t i = 0; i < actor.effects.size(); ++i) {
    if (actor.effects[i].effect == effect) return static_cast<Index>(i);
  }
  return kNone;
}

bool EffectHasTag(const Rules& rules, Index effect, Index tag) {
  return rules.tags.AnyIsA(rules.effects[effect].tags, tag) ||
         rules.tags.AnyIsA(rules.effects[effect].granted_tags, tag);
}

bool IsImmune(const Rules& rules, const Actor& actor, std::span<const Index> tags) {
  return std::any_of(actor.effects.begin(), actor.effects.end(), [&](const EffectState& running) {
    return rules.tags.FirstHeld(tags, rules.effects[running.effect].immunity_tags) != kNone;
  });
}

std::optional<Refusal> CheckEffect(const FrameContext& context, const Actor& target, Index effect) {
  const Rules& rules = context.rules;
  const EffectRules& given = rules.effects[effect];
  RETURN_IF_REFUSED(CheckTags(context.rules, target, context.clock.now_us, given.required_tags,
                              given.blocking_tags));
  if (IsImmune(rules, target, given.tags) || IsImmune(rules, target, given.granted_tags)) {
    return Refuse(v1::OUTCOME_IMMUNE, "actor ", target.id, " is immune to ",
                  Quoted(rules.effects.names[effect]));
  }
  const auto changes = [&](const ModifierRules& one) { return WouldChange(context, target, one); };
  if (given.needs_room && std::ranges::none_of(given.modifiers, changes)) {
    return Refuse(v1::OUTCOME_NO_ROOM, Quoted(rules.effects.names[effect]),
                  " would change nothing for actor ", target.id);
  }
  if (const Index stack = StackOf(rules, target, effect); stack != kNone) {
    const bool renews = given.refresh != v1::Effect::REFRESH_NEVER && !given.infinite;
    if (renews || target.effects[stack].stacks < given.max_stacks) return std::nullopt;
    return Refuse(v1::OUTCOME_STACK_FULL, Quoted(rules.effects.names[effect]), " is at its ",
                  given.max_stacks, " stacks");
  }
  if (!given.instant() && target.effects.size() >= context.config.limits.max_actor_effects()) {
    return Refuse(v1::OUTCOME_TOO_MANY_EFFECTS, "actor ", target.id, " has ", target.effects.size(),
                  " effects, which is the limit (raise it with --max-actor-effects)");
  }
  return std::nullopt;
}

void ApplyEffect(FrameContext& context, Actor& target, Index effect, const Credit& credit,
                 bool innate) {
  HINDSIGHT_ASSERT(target.alive() && !CheckEffect(context, target, effect));
  const Rules& rules = context.rules;
  const EffectRules& given = rules.effects[effect];
  EndEffects(target, [&](const EffectState& running) {
    return running.effect != effect &&
           std::any_of(given.removes_tags.begin(), given.removes_tags.end(),
                       [&](Index tag) { return EffectHasTag(rules, running.effect, tag); });
  });
  uint32_t stacks = 1;
  if (const Index index = StackOf(rules, target, effect); index != kNone) {
    EffectState& stack = target.effects[index];
    if (stack.stacks < given.max_stacks) ++stack.stacks;
    stacks = stack.stacks;
    stack.credit = credit;
    stack.unreported = true;
    stack.ends_us = RenewedEndUs(given, stack, context.event_us);
  } else if (!given.instant()) {
    target.effects.push_back(
        {.sequence = context.actors.NextSequence(),
         .effect = effect,
         .credit = credit,
         .ends_us = given.infinite ? kForeverUs : context.event_us + given.duration_us,
         .next_tick_us = given.period_us > 0 ? context.event_us + given.period_us : kForeverUs,
         .innate = innate});
  }
  Refresh(context, target, credit, rules.effects.names[effect]);
  if (target.alive() && (given.instant() || given.tick_on_apply)) {
    Execute(context, target, effect, stacks, credit);
  }
}

void ApplyEffectIfAllowed(FrameContext& context, Actor& target, Index effect, const Credit& credit,
                          bool innate) {
  if (effect == kNone || !target.alive() || CheckEffect(context, target, effect)) return;
  ApplyEffect(context, target, effect, credit, innate);
}

void EndEffects(Actor& actor, absl::FunctionRef<bool(const EffectState&)> ends) {
  std::erase_if(actor.effects, [&](const EffectState& effect) {
    if (!ends(effect)) return false;
    actor.ended_effects.push_back(effect);
    return true;
  });
}

void TickEffect(FrameContext& context, Actor& actor, Index index) {
  EffectState& running = actor.effects[index];
  running.next_tick_us += context.rules.effects[running.effect].period_us;
  Execute(context, actor, running.effect, running.stacks, running.credit);
}

void SkipOverdueTicks(const FrameContext& context, Actor& actor, Index index) {
  EffectState& running = actor.effects[index];
  HINDSIGHT_ASSERT(running.next_tick_us <= context.clock.now_us);
  const int64_t period_us = context.rules.effects[running.effect].period_us;
  const int64_t overdue = (context.clock.now_us - running.next_tick_us) / period_us + 1;
  running.next_tick_us += overdue * period_us;
}

void ExpireEffect(FrameContext& context, Actor& actor, Index index) {
  const uint64_t sequence = actor.effects[index].sequence;
  EndEffects(actor, [&](const EffectState& effect) { return effect.sequence == sequence; });
  Refresh(context, actor);
}

}  // namespace hindsight
