#include "service/engine/effects/modifiers.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/state/inventory.h"
#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

bool Counts(const Rules& rules, const Actor& actor, const ModifierRules& modifier) {
  return TagsAllow(rules, actor.tags, modifier.required_tags, modifier.blocking_tags);
}

// The continuous modifiers of one attribute.
class ModifierSum {
 public:
  ModifierSum(const Rules& rules, const Actor& actor, Index attribute)
      : rules_(rules), actor_(actor), attribute_(attribute) {}

  void Add(const std::vector<ModifierRules>& modifiers, uint32_t stacks) {
    for (const ModifierRules& modifier : modifiers) {
      if (modifier.attribute != attribute_ || !Counts(rules_, actor_, modifier)) continue;
      if (modifier.operation == v1::Modifier::kOverride && override_ == nullptr) {
        override_ = &modifier;
      }
      if (modifier.operation == v1::Modifier::kAdd) added_ += modifier.value * stacks;
      if (modifier.operation == v1::Modifier::kMultiply) {
        multiplier_ += (modifier.value - 1) * stacks;
      }
    }
  }

  double AppliedTo(double base) const {
    return override_ != nullptr ? override_->value : (base + added_) * std::max(multiplier_, 0.0);
  }

 private:
  const Rules& rules_;
  const Actor& actor_;
  const Index attribute_;
  const ModifierRules* override_ = nullptr;
  double added_ = 0;
  double multiplier_ = 1;
};

double Unbounded(const FrameContext& context, const Actor& actor, const ModifierRules& modifier,
                 uint32_t stacks, double value) {
  double factor = 1;
  for (const ScaleRules& scale : modifier.scaled_by) {
    factor =
        std::min(factor * scale.FactorAt(ValueNow(context, actor, scale.attribute)), kMaxFigure);
  }
  if (modifier.operation == v1::Modifier::kOverride) return modifier.value * factor;
  if (modifier.operation == v1::Modifier::kMultiply) {
    return value * std::max(1 + (modifier.value - 1) * stacks * factor, 0.0);
  }
  if (modifier.value > 0) factor *= HealingScaleOf(context.rules, actor, modifier.attribute);
  return value + modifier.value * stacks * factor;
}

}  // namespace

double WithModifiers(const Rules& rules, const Actor& actor, Index attribute, double base) {
  ModifierSum sum(rules, actor, attribute);
  for (const EffectState& running : actor.effects) {
    const EffectRules& effect = rules.effects[running.effect];
    if (effect.period_us == 0) sum.Add(effect.modifiers, running.stacks);
  }
  if (!rules.items_change_holders) return sum.AppliedTo(base);
  for (const ItemState& items : actor.items) {
    const uint32_t stacks = StacksOf(rules, actor, items);
    if (stacks > 0) sum.Add(rules.items[items.item].modifiers, stacks);
  }
  return sum.AppliedTo(base);
}

Modification ModificationBy(const FrameContext& context, const Actor& actor,
                            const ModifierRules& modifier, uint32_t stacks) {
  const Rules& rules = context.rules;
  const double before = rules.attributes[modifier.attribute].vital()
                            ? ValueNow(context, actor, modifier.attribute)
                            : BaseValue(rules, actor, modifier.attribute);
  if (!Counts(rules, actor, modifier)) return {before, before};
  const double after = Unbounded(context, actor, modifier, stacks, before);
  const std::optional<double> bound =
      modifier.stop_at_attribute != kNone
          ? std::optional(ValueNow(context, actor, modifier.stop_at_attribute))
          : modifier.stop_at;
  if (!bound) return {before, after};
  return {before, after > before ? std::min(after, std::max(*bound, before))
                                 : std::max(after, std::min(*bound, before))};
}

}  // namespace hindsight
