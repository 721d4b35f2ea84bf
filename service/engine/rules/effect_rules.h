// Compiled attributes, effects and damage rules. effects.proto says what each field means.
#pragma once

#include <optional>
#include <vector>

#include "hindsight/v1/effects.pb.h"
#include "service/engine/rules/outcome_rules.h"

namespace hindsight {

inline constexpr Index kHealth = 0;
inline constexpr Index kMaxHealth = 1;

struct AttributeRules {
  double base = 0;
  double per_level = 0;
  Weights derived_from;
  double min = -kMaxFigure;
  double max = kMaxFigure;

  Index max_attribute = kNone;
  // The regeneration rate and `exhausted_until` are fractions of the maximum.
  double regeneration_per_second = 0;
  int64_t regeneration_delay_us = 0;
  std::optional<double> exhausted_until;
  Index exhaustion_tag = kNone;
  Index healing = kNone;

  bool vital() const { return max_attribute != kNone; }
};

struct ModifierRules {
  Index attribute = kNone;
  v1::Modifier::OperationCase operation = v1::Modifier::kAdd;
  double value = 0;
  std::optional<double> stop_at;
  Index stop_at_attribute = kNone;
  Scales scaled_by;
  TagList required_tags;
  TagList blocking_tags;
};

struct ThresholdRules {
  Index vital = kNone;
  double at = 0;
  // A fraction of the maximum.
  double at_share = 0;
  bool rising = false;
  std::vector<Index> effects;
  Index tag = kNone;
  TagList required_tags;
  TagList blocking_tags;
};

struct EffectRules {
  TagList tags;
  int64_t duration_us = 0;
  bool infinite = false;
  int64_t period_us = 0;
  bool tick_on_apply = false;
  std::vector<ModifierRules> modifiers;
  double damage = 0;
  Index damage_type = kNone;
  TagList granted_tags;
  TagList required_tags;
  TagList blocking_tags;
  TagList immunity_tags;
  TagList removes_tags;
  uint32_t max_stacks = 0;
  v1::Effect::Refresh refresh = v1::Effect::REFRESH_UNSPECIFIED;
  int64_t max_duration_us = 0;
  bool needs_room = false;

  bool instant() const { return duration_us == 0 && !infinite; }
};

struct DamageTypeRules {
  Index tag = kNone;
  Index resistance = kNone;
  bool ignores_armor = false;
  bool ignores_shields = false;
};

struct HitReactionRules {
  Index tag = kNone;
  double min_damage = 0;
  Index damage_type = kNone;
  // The generated effect that grants the tag, then the reaction's own `effect`. Each is optional.
  std::vector<Index> effects;
};

struct DamageRules {
  static constexpr double kDefaultCriticalMultiplier = 2;
  static constexpr double kDefaultBlockMultiplier = 0.5;

  Weights source_tag_multipliers;
  Weights target_tag_multipliers;
  Index critical_chance = kNone;
  double critical_multiplier = kDefaultCriticalMultiplier;
  Index block_chance = kNone;
  double block_multiplier = kDefaultBlockMultiplier;
  Index defense = kNone;
  int64_t assist_window_us = 0;
  std::vector<HitReactionRules> hit_reactions;
  std::vector<OutcomeRules> outcomes;
  std::vector<Index> shields;
  bool rounds_early = false;
  double min_damage = 0;
};

}  // namespace hindsight
