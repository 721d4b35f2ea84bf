// The game server's own commands: effects, tags, actions, attributes and the round.
#include "service/engine/attacks/areas.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/effects/attack.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/match/commands.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

constexpr double kMaxAmount = 1e12;

std::optional<Refusal> FindEffectNamed(const Rules& rules, const std::string& name, Index& effect) {
  return FindName(rules.effects.names, "effect", name, v1::OUTCOME_UNKNOWN_EFFECT, effect);
}

std::optional<Refusal> FindTagNamed(const Rules& rules, const std::string& name, Index& tag) {
  return FindName(rules.tags.names(), "tag", name, v1::OUTCOME_UNKNOWN_TAG, tag);
}

std::optional<Refusal> FindKeptAttribute(const Request& request, absl::string_view name,
                                         Index& attribute) {
  RETURN_IF_REFUSED(FindName(request.context.rules.attributes.names, "attribute", name,
                             v1::OUTCOME_UNKNOWN_ATTRIBUTE, attribute));
  if (IsKept(request.context.rules, *request.actor, attribute)) return std::nullopt;
  return Refuse(v1::OUTCOME_UNKNOWN_ATTRIBUTE, "the game keeps the health of actor ",
                request.actor->id);
}

void ResetActor(FrameContext& context, Actor& actor) {
  InterruptAll(context, actor);
  EndEffects(actor, [](const EffectState& effect) { return !effect.innate; });
  actor.runs.clear();
  actor.cooldowns.clear();
  actor.refire_timers.clear();
  actor.game_swings.clear();
  actor.attackers.clear();
  actor.swapped = {};
  for (ItemState& item : actor.items) {
    item = {.item = item.item,
            .count = item.count,
            .rounds = item.rounds,
            .durability = item.durability,
            .unreported = item.unreported};
  }
  const std::vector<Index>& own = ArchetypeOf(context.rules, actor).effects;
  for (EffectState& effect : actor.effects) {
    const auto stacks = static_cast<uint32_t>(std::count(own.begin(), own.end(), effect.effect));
    if (stacks == 0 || effect.stacks <= stacks) continue;
    effect.stacks = stacks;
    effect.unreported = true;
  }
  FillVitals(context, actor);
  Refresh(context, actor);
}

}  // namespace

std::optional<Refusal> ApplyEffectForGame(Request& request) {
  FrameContext& context = request.context;
  const v1::ApplyEffect& apply = request.command.apply_effect();
  Index effect = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(FindEffectNamed(context.rules, apply.effect(), effect));
  RETURN_IF_REFUSED(CheckAlive(*request.actor));
  RETURN_IF_REFUSED(CheckEffect(context, *request.actor, effect));
  ApplyEffect(context, *request.actor, effect,
              context.actors.CreditFor(apply.source_id(), request.command.id()));
  return std::nullopt;
}

std::optional<Refusal> RemoveEffects(Request& request) {
  const Rules& rules = request.context.rules;
  const v1::RemoveEffects& remove = request.command.remove_effects();
  if (remove.which_case() == v1::RemoveEffects::WHICH_NOT_SET) {
    return Refuse(v1::OUTCOME_MALFORMED, "it names neither an effect nor a tag");
  }
  Index index = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(remove.has_tag() ? FindTagNamed(rules, remove.tag(), index)
                                     : FindEffectNamed(rules, remove.effect(), index));
  EndEffects(*request.actor, [&](const EffectState& running) {
    return remove.has_tag() ? EffectHasTag(rules, running.effect, index) : running.effect == index;
  });
  Refresh(request.context, *request.actor);
  return std::nullopt;
}

std::optional<Refusal> SetTags(Request& request) {
  const Rules& rules = request.context.rules;
  const v1::SetTags& set = request.command.set_tags();
  RETURN_IF_REFUSED(request.FindActor());
  Index tag = kNone;
  for (const Strings* names : {&set.add(), &set.remove()}) {
    for (const std::string& name : *names) RETURN_IF_REFUSED(FindTagNamed(rules, name, tag));
  }
  for (const std::string& name : set.add()) {
    CountGameTag(*request.actor, rules.tags.names().Find(name), 1);
  }
  for (const std::string& name : set.remove()) {
    CountGameTag(*request.actor, rules.tags.names().Find(name), -1);
  }
  Refresh(request.context, *request.actor);
  return std::nullopt;
}

std::optional<Refusal> SetActions(Request& request) {
  FrameContext& context = request.context;
  const NameTable& actions = context.rules.actions.names;
  const v1::SetActions& set = request.command.set_actions();
  RETURN_IF_REFUSED(request.FindActor());
  Index action = kNone;
  for (const Strings* names : {&set.grant(), &set.revoke()}) {
    for (const std::string& name : *names) {
      RETURN_IF_REFUSED(FindName(actions, "action", name, v1::OUTCOME_UNKNOWN_ACTION, action));
    }
  }
  Actor& actor = *request.actor;
  for (const std::string& name : set.grant()) SetGrant(actor, actions.Find(name), true);
  for (const std::string& name : set.revoke()) {
    action = actions.Find(name);
    SetGrant(actor, action, false);
    for (ActionRun& run : actor.runs) {
      if (context.rules.moves[run.move].action != action) continue;
      EndRun(context, actor, run, RunEnding::kInterrupted);
    }
  }
  Refresh(context, actor);
  return std::nullopt;
}

std::optional<Refusal> SetAttributes(Request& request) {
  FrameContext& context = request.context;
  const v1::SetAttributes& set = request.command.set_attributes();
  if (set.has_level() && set.level() == 0) {
    return Refuse(v1::OUTCOME_MALFORMED, "levels start at 1");
  }
  const auto entries = SortedEntries(set.values());
  for (const auto* entry : entries) {
    RETURN_IF_REFUSED(CheckAmount(Quoted(entry->first), std::abs(entry->second), kMaxAmount));
  }
  RETURN_IF_REFUSED(request.FindActor());
  std::vector<std::optional<double>> values(context.rules.attributes.size());
  for (const auto* entry : entries) {
    Index attribute = kNone;
    RETURN_IF_REFUSED(FindKeptAttribute(request, entry->first, attribute));
    values[attribute] = entry->second;
  }
  Actor& actor = *request.actor;
  RETURN_IF_REFUSED(CheckAlive(actor));

  SetValues(context, actor, set.has_level() ? set.level() : actor.level, values);
  return std::nullopt;
}

std::optional<Refusal> Heal(Request& request) {
  FrameContext& context = request.context;
  const v1::Heal& heal = request.command.heal();
  Index vital = kNone;
  RETURN_IF_REFUSED(CheckAmount("amount", heal.amount(), kMaxAmount));
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(
      FindKeptAttribute(request, heal.vital().empty() ? "Health" : heal.vital(), vital));
  if (!context.rules.attributes[vital].vital()) {
    return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(heal.vital()), " is not a vital");
  }
  Actor& actor = *request.actor;
  RETURN_IF_REFUSED(CheckAlive(actor));
  Restore(context, actor, vital, heal.amount());
  Refresh(context, actor);
  return std::nullopt;
}

std::optional<Refusal> DealDamage(Request& request) {
  FrameContext& context = request.context;
  const v1::DealDamage& deal = request.command.deal_damage();
  Index damage_type = kNone;
  RETURN_IF_REFUSED(CheckAmount("amount", deal.amount(), kMaxAmount));
  RETURN_IF_REFUSED(request.FindActor());
  if (!deal.damage_type().empty()) {
    RETURN_IF_REFUSED(FindName(context.rules.damage_types.names, "damage type", deal.damage_type(),
                               v1::OUTCOME_UNKNOWN_DAMAGE_TYPE, damage_type));
  }
  RETURN_IF_REFUSED(CheckAlive(*request.actor));
  DealPlainDamage(context, *request.actor,
                  context.actors.CreditFor(deal.source_id(), request.command.id()), v1::CAUSE_GAME,
                  "", deal.amount(), damage_type);
  return std::nullopt;
}

std::optional<Refusal> ResetRound(Request& request) {
  FrameContext& context = request.context;
  ClearProjectiles(context);
  ClearAreas(context);
  context.swings.clear();
  std::vector<Actor*> living;
  for (Actor& actor : context.actors.all()) {
    if (!actor.is_free() && actor.alive()) living.push_back(&actor);
  }
  std::sort(living.begin(), living.end(), [](Actor* a, Actor* b) { return a->id < b->id; });
  for (Actor* actor : living) ResetActor(context, *actor);
  return std::nullopt;
}

}  // namespace hindsight
