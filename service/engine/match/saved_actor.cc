#include "service/engine/match/saved_actor.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

// Keeps the first thing that is wrong.
class SavedActorCheck {
 public:
  explicit SavedActorCheck(const Rules& rules) : rules_(rules) {}

  void Require(bool holds, absl::string_view name, absl::string_view otherwise) {
    if (!holds && !fault) fault = absl::StrCat("the saved ", Quoted(name), " ", otherwise);
  }
  Index Find(const NameTable& table, absl::string_view kind, const std::string& name) {
    const Index index = table.Find(name);
    if (index == kNone && !fault) fault = NoSuch(kind, name, table);
    return index;
  }
  void Attribute(const std::string& name, bool vital, double value) {
    const Index index = Find(rules_.attributes.names, "attribute", name);
    Require(index == kNone || rules_.attributes[index].vital() == vital, name,
            vital ? "is not a vital in this ruleset" : "is a vital in this ruleset");
    Require(std::abs(value) <= 2 * kMaxFigure, name, "is not finite, or is too large");
  }
  void Effect(const v1::SavedActor::RunningEffect& saved) {
    const Index index = Find(rules_.effects.names, "effect", saved.effect());
    Require(index == kNone || !rules_.effects[index].instant(), saved.effect(),
            "is instant in this ruleset");
    for (const int64_t span_us : {saved.remaining_us(), saved.next_tick_in_us()}) {
      Require(span_us >= 0 && span_us <= kMaxTimeUs, saved.effect(), "has a time out of range");
    }
  }

  std::optional<std::string> fault;

 private:
  const Rules& rules_;
};

void SaveAttributes(const FrameContext& context, const Actor& actor, v1::SavedActor& saved) {
  const Rules& rules = context.rules;
  for (Index i = 0; i < rules.attributes.size(); ++i) {
    const bool vital = rules.attributes[i].vital();
    // With no vitals saved, one that was dead comes back at full strength.
    if (!IsKept(context.rules, actor, i) ||
        (vital ? !actor.alive() : actor.attributes[i].base_change == 0)) {
      continue;
    }
    v1::SavedActor::Value& value = vital ? *saved.add_vitals() : *saved.add_base_changes();
    value.set_attribute(rules.attributes.names[i]);
    value.set_value(vital ? ValueNow(context, actor, i) : actor.attributes[i].base_change);
    if (actor.attributes[i].exhausted) saved.add_exhausted_vitals(rules.attributes.names[i]);
  }
}

EffectState LoadEffect(FrameContext& context, const v1::SavedActor::RunningEffect& saved) {
  const Index index = context.rules.effects.names.Find(saved.effect());
  const EffectRules& rules = context.rules.effects[index];
  EffectState effect{.sequence = context.actors.NextSequence(),
                     .effect = index,
                     .stacks = std::clamp(saved.stacks(), 1U, std::max(rules.max_stacks, 1U))};
  if (!rules.infinite) {
    effect.ends_us =
        context.event_us + (saved.has_remaining_us() ? saved.remaining_us() : rules.duration_us);
  }
  if (rules.period_us > 0) {
    effect.next_tick_us = context.event_us +
                          (saved.has_next_tick_in_us() ? saved.next_tick_in_us() : rules.period_us);
  }
  return effect;
}

}  // namespace

void Save(const FrameContext& context, const Actor& actor, v1::SavedActor& saved) {
  const Rules& rules = context.rules;
  saved.set_format_version(kSavedActorFormatVersion);
  saved.set_archetype(rules.archetypes.names[actor.archetype]);
  saved.set_level(actor.level);
  SaveAttributes(context, actor, saved);
  for (const auto& [tag, count] : actor.game_tags) {
    for (uint32_t i = 0; i < count; ++i) saved.add_tags(rules.tags.names()[tag]);
  }
  for (const ItemState& item : actor.items) {
    if (item.count > 0) ToWire(rules, item, saved.add_items());
  }
  if (actor.equipped != kNone) saved.set_equipped(rules.items.names[actor.equipped]);
  for (const ActionGrant& grant : actor.grants) {
    *(grant.granted ? saved.add_granted_actions() : saved.add_revoked_actions()) =
        rules.actions.names[grant.action];
  }
  for (const EffectState& effect : actor.effects) {
    // A spawn applies its archetype's own afresh.
    if (effect.innate && effect.stacks == 1) continue;
    v1::SavedActor::RunningEffect& out = *saved.add_effects();
    out.set_effect(rules.effects.names[effect.effect]);
    out.set_stacks(effect.stacks);
    if (effect.ends_us != kForeverUs) out.set_remaining_us(effect.ends_us - context.event_us);
    if (effect.next_tick_us != kForeverUs) {
      out.set_next_tick_in_us(effect.next_tick_us - context.event_us);
    }
  }
}

std::optional<std::string> FaultIn(const MatchConfig& config, const v1::SavedActor& saved) {
  const Rules& rules = *config.rules;
  if (saved.format_version() != kSavedActorFormatVersion) {
    return absl::StrCat("the saved actor has format_version ", saved.format_version(),
                        ", and this release reads ", kSavedActorFormatVersion);
  }
  if (static_cast<uint32_t>(saved.effects_size()) > config.limits.max_actor_effects()) {
    return "the saved actor has more effects than --max-actor-effects allows";
  }
  SavedActorCheck check(rules);
  for (const auto& value : saved.base_changes()) {
    check.Attribute(value.attribute(), false, value.value());
  }
  for (const auto& value : saved.vitals()) check.Attribute(value.attribute(), true, value.value());
  for (const std::string& name : saved.exhausted_vitals()) check.Attribute(name, true, 0);
  for (const std::string& name : saved.tags()) check.Find(rules.tags.names(), "tag", name);
  for (const v1::SavedActor::RunningEffect& effect : saved.effects()) check.Effect(effect);
  for (const auto* names : {&saved.granted_actions(), &saved.revoked_actions()}) {
    for (const std::string& name : *names) check.Find(rules.actions.names, "action", name);
  }
  NameTable items;
  for (const v1::ItemInstance& item : saved.items()) {
    check.Find(rules.items.names, "item", item.item());
    check.Require(items.Add(item.item()) != kNone, item.item(), "is listed twice");
    check.Require(item.durability() >= 0 && item.durability() <= kMaxFigure, item.item(),
                  "has a durability out of range");
  }
  if (!saved.equipped().empty()) {
    const Index item = check.Find(rules.items.names, "item", saved.equipped());
    check.Require(item == kNone || rules.items[item].weapon() != nullptr, saved.equipped(),
                  "is equipped, and is not a weapon");
  }
  return check.fault;
}

void Load(FrameContext& context, const v1::SavedActor& saved, Actor& actor) {
  HINDSIGHT_ASSERT(!FaultIn(context.config, saved));
  const Rules& rules = context.rules;
  const auto state_of = [&](const std::string& name) -> AttributeState& {
    return actor.attributes[rules.attributes.names.Find(name)];
  };
  for (const auto& change : saved.base_changes()) {
    state_of(change.attribute()).base_change = change.value();
  }
  for (const std::string& tag : saved.tags()) CountGameTag(actor, rules.tags.names().Find(tag), 1);
  for (const auto& one : saved.effects()) {
    EffectState effect = LoadEffect(context, one);
    if (const Index stack = StackOf(rules, actor, effect.effect); stack != kNone) {
      // The archetype's own stack of a timed effect may have run out before this one began.
      effect.innate = actor.effects[stack].innate && rules.effects[effect.effect].infinite;
      actor.effects.erase(actor.effects.begin() + stack);
    }
    actor.effects.push_back(effect);
  }
  for (const v1::ItemInstance& item : saved.items()) {
    AddItems(context.rules, context.actors, actor,
             ItemsFromWire(rules, rules.items.names.Find(item.item()), item));
  }
  for (const std::string& name : saved.granted_actions()) {
    SetGrant(actor, rules.actions.names.Find(name), true);
  }
  for (const std::string& name : saved.revoked_actions()) {
    SetGrant(actor, rules.actions.names.Find(name), false);
  }
  actor.equipped = rules.items.names.Find(saved.equipped());
  FillVitals(context, actor);
  for (const auto& vital : saved.vitals()) {
    state_of(vital.attribute()).value = std::max(vital.value(), 0.0);
    state_of(vital.attribute()).exhausted = false;
  }
  for (const std::string& vital : saved.exhausted_vitals()) state_of(vital).exhausted = true;
}

}  // namespace hindsight
