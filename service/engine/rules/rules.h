#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/ruleset.pb.h"
#include "service/engine/rewind/body.h"
#include "service/engine/rules/action_rules.h"
#include "service/engine/rules/effect_rules.h"
#include "service/engine/rules/item_rules.h"

namespace hindsight {

inline constexpr uint32_t kRulesetFormatVersion = 1;

struct HitboxRules {
  std::string name;
  std::string surface;
  TagList tags;
};

struct RigRules {
  NameTable bones;
  // In the order of the body's hitboxes.
  std::vector<HitboxRules> hitboxes;
  Body body{0, {}};
};

struct ArchetypeRules {
  // Never null.
  std::shared_ptr<const RigRules> rig;
  bool obstacle = false;
  int32_t eye_bone = kRootBone;
  Vec3 eye;
  Vec3 forward{1, 0, 0};

  bool keeps_health = false;
  // Where positive, it stands in for MaxHealth's formula.
  double fixed_max_health = 0;
  // By attribute: the base, or a vital's starting value, over level.
  std::vector<std::optional<Curve>> attributes;
  TagList tags;
  std::vector<Index> effects;

  bool any_weapon = false;
  bool must_equip = false;
  // Items and their counts.
  std::vector<std::pair<Index, uint32_t>> items;
  Index first_weapon = kNone;
  std::vector<Index> movesets;
};

struct FairnessRules {
  int64_t max_rewind_us = 0;
  // How much of a player's interpolation delay is allowed on top of that.
  int64_t max_interp_delay_us = 0;
  int64_t tolerance_us = 0;
  v1::Fairness::LatePolicy late_policy = v1::Fairness::LATE_POLICY_UNSPECIFIED;
  int64_t max_pose_gap_us = 0;
  double max_origin_error = 0;
  int64_t trade_window_us = 0;
  bool defense_counts_now = false;

  int64_t longest_rewind_us() const { return max_rewind_us + max_interp_delay_us; }
};

// A Ruleset, checked and compiled to flat tables. It never changes, so matches share it.
//
// Checkpoints hold indices into these tables. Their order depends only on the ruleset, and any
// change to how it is derived needs a new checkpoint format.
struct Rules {
  v1::Ruleset source;
  double units_per_meter = 1;
  Vec3 up{0, 0, 1};
  FairnessRules fairness;
  TagTree tags;
  Catalog<std::shared_ptr<const RigRules>> rigs;
  Catalog<ArchetypeRules> archetypes;
  Catalog<ItemRules> items;
  Catalog<SurfaceRules> surfaces;
  bool has_free_surfaces = false;
  Catalog<PoolRules> pools;
  Catalog<AttributeRules> attributes;
  // Those that are not vitals, each after the ones that it derives from.
  std::vector<Index> attribute_order;
  std::vector<Index> vitals;
  Catalog<EffectRules> effects;
  Catalog<DamageTypeRules> damage_types;
  DamageRules damage;
  Catalog<ActionRules> actions;
  Catalog<MovesetRules> movesets;
  std::vector<MoveRules> moves;

  const WeaponRules& weapon(Index item) const {
    return std::get<WeaponRules>(items[item].definition);
  }
};

struct RuleProblem {
  // Such as weapons[2].tag_multipliers[Hit.Zone.Haed].
  std::string path;
  std::string message;

  friend bool operator==(const RuleProblem&, const RuleProblem&) = default;
};

// Null if the ruleset has mistakes. The first hundred are added to `problems`.
std::shared_ptr<const Rules> CompileRules(const v1::Ruleset& ruleset,
                                          std::vector<RuleProblem>& problems);
// The same, with the first few as an INVALID_ARGUMENT.
absl::StatusOr<std::shared_ptr<const Rules>> CompileRules(const v1::Ruleset& ruleset);

}  // namespace hindsight
