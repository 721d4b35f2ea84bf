// Compiled items. items.proto says what each field means.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "hindsight/v1/items.pb.h"
#include "service/base/portable_math.h"
#include "service/engine/geometry/shape.h"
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

struct ProjectileRules {
  struct Bounce {
    double restitution = 0;
    double friction = 0;
    double rest_speed = 0;
  };
  double speed = 0;
  double radius = 0;
  Vec3 acceleration;
  int64_t lifetime_us = 0;
  std::optional<Bounce> bounce;
  double inherit_velocity = 0;
  Index pool = kNone;
};

// A wedge about the up axis.
struct Arc {
  // Below -1, so that rounding leaves no gap directly behind.
  static constexpr double kFullCircle = -2;

  double cos_half_angle = kFullCircle;

  // Seen down the up axis. What is straight above or below is inside every arc.
  bool Contains(const Vec3& up, const Vec3& facing, const Vec3& toward) const {
    const Vec3 flat_facing = Across(facing, up);
    const Vec3 flat_toward = Across(toward, up);
    return Dot(flat_facing, flat_toward) >=
           cos_half_angle * Length(flat_facing) * Length(flat_toward);
  }
};

struct MeleeRules {
  // Empty if it has no blade.
  std::string bone;
  Capsule blade;
  double reach = 0;
  Arc arc;
};

struct BlastRules {
  double damage = 0;
  double inner_radius = 0;
  double outer_radius = 0;
  double knockback = 0;
};

struct WeaponRules {
  std::string cue;
  std::variant<HitscanRules, ProjectileRules, MeleeRules> delivery;
  std::optional<BlastRules> blast;
  uint32_t pellets = 1;
  SpreadRules spread;
  std::optional<v1::Recoil> recoil;

  double damage = 0;
  Index damage_type = kNone;
  FalloffRules falloff;
  Weights tag_multipliers;
  Weights source_tag_multipliers;
  Weights target_tag_multipliers;
  double penetration = 0;
  double armor_penetration = 0;
  double knockback = 0;
  // Effects, each with its chance.
  std::vector<WeightedIndex> on_hit;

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
