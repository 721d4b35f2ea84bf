// Compiled outcomes and areas. outcomes.proto says what each field means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/base/enum_set.h"
#include "service/engine/rules/arc.h"
#include "service/engine/rules/scale_rules.h"
#include "service/engine/rules/tags.h"

namespace hindsight {

// Nothing follows a hit this deep, and thresholds set each other off no more often.
inline constexpr uint32_t kMaxOutcomeDepth = 4;

enum class Relation : uint8_t { kSelf, kAlly, kEnemy };

// Each hit is of exactly one kind.
enum class HitKind : uint8_t {
  kDirect,
  kSplash,
  // A blast, on the actor that it went off on.
  kBlastOnStruck,
  kArea,
  kEffect,
  kGame,
  kOutcome,
};

struct ConditionRules {
  EnumSet<Relation> victims = EnumSet<Relation>::All();
  EnumSet<HitKind> hits = EnumSet<HitKind>::All();
  TagList zones;
  std::optional<Arc> behind;
  TagList source_tags;
  TagList unless_source_tags;
  TagList victim_tags;
  TagList unless_victim_tags;
  Index damage_type = kNone;
  bool kills = false;
};

struct AmountRules {
  double value = 0;
  double of_damage = 0;
  double of_raw_damage = 0;
  Scales scaled_by;
  double max = kMaxFigure;

  bool has_share() const { return of_damage > 0 || of_raw_damage > 0; }
};

struct OutcomeRules {
  enum class Kind : uint8_t {
    // These three are part of the hit.
    kDamage,
    kMultiply,
    kPush,
    // These follow it.
    kFurtherHit,
    kDrain,
    kHeal,
    kPushSource,
    kEffect,
    kArea,
  };

  Kind kind = Kind::kDamage;
  // Empty for one that stands for a weapon's plain field, which has no entry in Hit.factors.
  std::string name;
  ConditionRules when;
  // It names allies or the source among its victims, and so reaches them past their defences.
  bool is_for_friends = false;
  // Its fixed amount is not for the actor that a blast goes off on, who has had it already.
  bool is_fixed_once = false;
  bool to_source = false;
  // It is one of DamageRules.outcomes.
  bool is_common = false;
  double chance = 1;
  // Tells its roll from those of the hit's other outcomes.
  size_t roll_index = 0;
  AmountRules amount;
  Index vital = kNone;
  Index damage_type = kNone;
  Index effect = kNone;
  Index area = kNone;

  bool follows_hit() const { return kind > Kind::kPush; }
};

// Whom something holds for.
struct Sides {
  bool allies = false;
  bool enemies = false;

  bool Has(bool is_ally) const { return is_ally ? allies : enemies; }
  bool empty() const { return !allies && !enemies; }
};

struct AreaRules {
  struct Trigger {
    Index weapon = kNone;
    ConditionRules when;
    int64_t arm_us = 0;
  };
  std::string cue;
  double radius = 0;
  int64_t lifetime_us = 0;
  int64_t period_us = 0;
  std::vector<OutcomeRules> outcomes;
  Index damage_type = kNone;
  Index pool = kNone;
  Sides blocks_sight;
  double drop = 0;
  std::optional<Trigger> trigger;
};

}  // namespace hindsight
