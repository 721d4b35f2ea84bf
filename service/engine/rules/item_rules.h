// Compiled items. items.proto says what each field means.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "hindsight/v1/items.pb.h"
#include "service/base/portable_math.h"
#include "service/engine/geometry/shape.h"
#include "service/engine/rules/contact_rules.h"
#include "service/engine/rules/effect_rules.h"
#include "service/engine/rules/spread.h"
#include "service/engine/rules/tags.h"

namespace hindsight {

struct FalloffRules {
  Curve curve;
  double factor = 1;
  // 0 if it is a curve.
  double per_distance = 0;

  double At(double distance) const {
    return per_distance > 0 ? Power(factor, distance / per_distance) : curve.At(distance);
  }
};

struct SpreadRules {
  // Never null. Weapons with no density share one.
  std::shared_ptr<const SpreadPattern> pattern;
  double half_angle_degrees = 0;
  double bloom_degrees = 0;
  double max_bloom_degrees = 0;
  double recovery_degrees_per_us = 0;
  int64_t recovery_delay_us = 0;
  Weights tag_scales;
};

struct HitscanRules {
  double range = 0;
};

// A homing projectile turns this often.
inline constexpr int64_t kSteerIntervalUs = 50'000;

struct ProjectileRules {
  // The default is a mirror's.
  struct Bounce {
    double restitution = 1;
    double friction = 0;
    double rest_speed = 0;
  };
  struct Homing {
    // Of the widest turn that it makes at one time.
    SinCos turn;
    double range = 0;
    double cos_half_angle = Arc::kFullCircle;
    bool seeks_allies = false;
  };
  double speed = 0;
  double radius = 0;
  Vec3 acceleration;
  int64_t lifetime_us = 0;
  bool is_grenade = false;
  Bounce bounce;
  double inherit_velocity = 0;
  Index pool = kNone;
  double drag = 0;
  std::optional<Homing> homing;
  double loft = 0;
};

struct MeleeRules {
  // Empty if it has no blade.
  std::string bone;
  Capsule blade;
  double reach = 0;
  Arc arc;
};

// Its damage and push are among the weapon's outcomes.
struct BlastRules {
  double inner_radius = 0;
  double outer_radius = 0;
  ConditionRules when;
  std::optional<Curve> falloff;
  double lift = 0;
};

struct CriticalRules {
  double chance = 0;
  double multiplier = 1;
  bool per_shot = false;
};

struct WeaponRules {
  std::string cue;
  std::variant<HitscanRules, ProjectileRules, MeleeRules> delivery;
  std::optional<BlastRules> blast;
  uint32_t pellets = 1;
  SpreadRules spread;
  std::optional<v1::Recoil> recoil;

  ContactRules contacts;
  WeaponScalingRules scaling;

  // Those that stand for `damage`, `knockback`, `blast` and `on_hit` come first.
  std::vector<OutcomeRules> outcomes;
  // The areas that it leaves where each pellet ends.
  std::vector<OutcomeRules> end_outcomes;
  CriticalRules critical;
  Index damage_type = kNone;
  FalloffRules falloff;
  Weights tag_multipliers;
  Weights source_tag_multipliers;
  Weights target_tag_multipliers;
  double penetration = 0;
  double armor_penetration = 0;

  int64_t fire_interval_us = 0;
  // 0 for automatic fire.
  uint32_t rounds_per_pull = 0;
  int64_t burst_delay_us = 0;
  uint32_t magazine = 0;
  Index ammo = kNone;
  int64_t reload_us = 0;
  int64_t equip_us = 0;
  TagList required_tags;
  TagList blocking_tags;
  std::vector<Index> movesets;
  Index refire_group = kNone;
  Index held_action = kNone;

  bool acts_where_it_ends() const { return blast || !end_outcomes.empty(); }
  bool helps_allies() const {
    return std::any_of(outcomes.begin(), outcomes.end(), [](const OutcomeRules& outcome) {
      return outcome.follows_hit() && outcome.is_for_friends &&
             outcome.when.victims.Has(Relation::kAlly);
    });
  }
  bool is_grenade() const {
    const auto* projectile = std::get_if<ProjectileRules>(&delivery);
    return projectile != nullptr && projectile->is_grenade;
  }
};

struct ArmorRules {
  TagList covers;
  bool covers_zoneless = false;
  double absorb = 0;
  v1::Rounding absorb_rounding = v1::ROUNDING_UNSPECIFIED;
  double wear = 1;
  v1::Rounding wear_rounding = v1::ROUNDING_UNSPECIFIED;
  double durability = 0;
  Index vital = kNone;
  // Lower ones act first.
  Index layer = 0;
};

struct ConsumableRules {
  Index effect = kNone;
  int64_t cooldown_us = 0;
};

// A row of `items`, joined to the weapon, armour or consumable that defines it.
struct ItemRules {
  uint32_t stack_size = 1;
  std::variant<std::monostate, WeaponRules, ArmorRules, ConsumableRules> definition;
  std::vector<ModifierRules> modifiers;
  TagList granted_tags;
  bool while_equipped = false;
  bool fills_room = false;

  bool changes_holder() const { return !modifiers.empty() || !granted_tags.empty(); }
  const WeaponRules* weapon() const { return std::get_if<WeaponRules>(&definition); }
  const ArmorRules* armor() const { return std::get_if<ArmorRules>(&definition); }
  const ConsumableRules* consumable() const { return std::get_if<ConsumableRules>(&definition); }
};

struct SurfaceRules {
  double cost = 0;
  double cost_per_length = 0;
  double damage_scale = 1;

  bool is_free() const { return cost == 0 && cost_per_length == 0; }
};

struct PoolRules {
  uint32_t size = 0;
  uint32_t max_per_owner = 0;
};

}  // namespace hindsight
