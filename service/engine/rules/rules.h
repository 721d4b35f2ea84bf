#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "hindsight/v1/ruleset.pb.h"
#include "service/engine/animation/character.h"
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

// Where two joints or clips have one name, it is the first one's.
struct CharacterRules {
  std::shared_ptr<const Character> character;
  Catalog<int32_t> joints;
  Catalog<int32_t> clips;
};

// What a move plays on one rig.
struct MoveClip {
  int32_t clip = kNone;
  int32_t mask = kNone;
};

struct RigRules {
  NameTable bones;
  // In the order of the body's hitboxes.
  std::vector<HitboxRules> hitboxes;
  // Positions in that list.
  Catalog<std::vector<uint32_t>> hitboxes_by_name;
  Body body{0, {}};
  int32_t eye_bone = kRootBone;
  Vec3 eye;
  Vec3 forward{1, 0, 0};

  // Null if it has none, and the rest is then empty.
  std::shared_ptr<const CharacterRules> character;
  NameTable masks;
  NameTable blend_spaces;
  // By move.
  std::vector<MoveClip> move_clips;
};

struct ArchetypeRules {
  // Never null.
  std::shared_ptr<const RigRules> rig;
  bool obstacle = false;
  BlockRules blocks;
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
  // It has its characters' names and hashes, but not their bytes: see SelfContained.
  v1::Ruleset source;
  double units_per_meter = 1;
  Vec3 up{0, 0, 1};
  FairnessRules fairness;
  TagTree tags;
  // In the order of the source's.
  Catalog<std::shared_ptr<const CharacterRules>> characters;
  Catalog<std::shared_ptr<const RigRules>> rigs;
  Catalog<ArchetypeRules> archetypes;
  Catalog<ItemRules> items;
  // Whether any has modifiers or grants tags.
  bool items_change_holders = false;
  NameTable refire_groups;
  WeaponScalingRules weapon_scaling;
  Catalog<AreaRules> areas;
  Catalog<SurfaceRules> surfaces;
  bool has_free_surfaces = false;
  Catalog<PoolRules> pools;
  Catalog<AttributeRules> attributes;
  // Those that are not vitals, each after the ones that it derives from.
  std::vector<Index> attribute_order;
  std::vector<Index> vitals;
  std::vector<ThresholdRules> thresholds;
  // Those that rules read from an attack's source, in order. Their values are fixed at its launch.
  std::vector<Index> source_attributes;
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

// Gives the character that a rig names. The hash is 0 and the bytes are empty unless it is pinned.
using CharacterFinder =
    absl::FunctionRef<absl::StatusOr<std::shared_ptr<const Character>>(const v1::PinnedCharacter&)>;
// The finder for a ruleset that holds its characters itself.
absl::StatusOr<std::shared_ptr<const Character>> UnpackPinned(const v1::PinnedCharacter& pinned);

// Null if the ruleset has mistakes. The first hundred are added to `problems`.
std::shared_ptr<const Rules> CompileRules(const v1::Ruleset& ruleset,
                                          std::vector<RuleProblem>& problems,
                                          CharacterFinder find_character = UnpackPinned);
// The same, with the first few as an error. Its code is the finder's if that failed, or else
// INVALID_ARGUMENT.
absl::StatusOr<std::shared_ptr<const Rules>> CompileRules(
    const v1::Ruleset& ruleset, CharacterFinder find_character = UnpackPinned);

// The source with its characters in it, so that it compiles anywhere.
v1::Ruleset SelfContained(const Rules& rules);

}  // namespace hindsight
