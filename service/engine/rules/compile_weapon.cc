#include "service/engine/rules/compile_weapon.h"

#include "service/base/time.h"
#include "service/engine/rules/compile_contacts.h"
#include "service/engine/rules/compile_outcomes.h"
#include "service/engine/rules/compile_scales.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

FalloffRules CompileFalloff(const Place& place, const v1::Falloff& given) {
  if (given.has_curve()) {
    return {.curve = CompileCurve(place.Field("curve"), given.curve(), /*may_be_negative=*/false)};
  }
  if (!given.has_exponential()) return {};
  place.Field("exponential.per_distance")
      .Require(given.exponential().per_distance() != 0, "must be above 0");
  return {.factor = given.exponential().factor(),
          .per_distance = given.exponential().per_distance()};
}

SpreadRules CompileSpread(const Place& place, const v1::Spread& given, const Rules& rules) {
  constexpr double kDefaultMaxBloomDegrees = 180;
  // Leaked on purpose, so that it has no destructor to run at exit.
  static const auto& flat = *new auto(std::make_shared<const SpreadPattern>());
  SpreadRules spread{
      .pattern = flat,
      .half_angle_degrees = given.half_angle_degrees(),
      .bloom_degrees = given.bloom_degrees(),
      .max_bloom_degrees =
          given.max_bloom_degrees() > 0 ? given.max_bloom_degrees() : kDefaultMaxBloomDegrees,
      .recovery_degrees_per_us = given.recovery_degrees_per_second() / kUsPerSecond,
      .recovery_delay_us = Microseconds(given.recovery_delay_ms()),
      .tag_scales = FindTagWeights(place.Field("tag_scales"), rules, given.tag_scales())};
  place.Require(given.bloom_degrees() == 0 || given.recovery_degrees_per_second() != 0,
                "bloom needs a recovery_degrees_per_second, or it would never go");
  if (!given.density().points().empty()) {
    const Place at = place.Field("density");
    const Curve density = CompileCurve(at, given.density(), /*may_be_negative=*/false);
    const auto pattern = SpreadPattern::From(density);
    at.Require(pattern.has_value(), "the density must be above 0 somewhere between x = 0 and 1");
    if (pattern) spread.pattern = std::make_shared<const SpreadPattern>(*pattern);
  }
  return spread;
}

ProjectileRules::Homing CompileHoming(const Place& place, const v1::Projectile::Homing& given) {
  constexpr double kAboutTurnDegrees = 180;
  const double degrees = given.turn_degrees_per_second() * Seconds(kSteerIntervalUs);
  place.Field("turn_degrees_per_second").Require(degrees != 0, "must be above 0");
  return {SinCosOf(Radians(degrees > 0 ? std::min(degrees, kAboutTurnDegrees) : 0)), given.range(),
          CompileArc(2 * given.half_angle_degrees()).cos_half_angle, given.seeks_allies()};
}

ProjectileRules CompileProjectile(const Place& place, const v1::Projectile& given,
                                  const Rules& rules) {
  place.Require((given.lifetime_ms() != 0) != (given.fuse_ms() != 0),
                "a projectile needs a positive lifetime_ms or a fuse_ms, but not both");
  ProjectileRules projectile{
      .speed = given.speed(),
      .radius = given.radius(),
      .acceleration = FromWire(rules.source.gravity()) * given.gravity_scale(),
      .lifetime_us = Microseconds(given.lifetime_ms() + given.fuse_ms()),
      .is_grenade = given.has_bounce(),
      .inherit_velocity = given.inherit_velocity(),
      .pool = place.Field("pool").FindIfNamed(rules.pools.names, "pool", given.pool()),
      .drag = given.drag(),
      .loft = given.loft()};
  if (given.has_homing()) projectile.homing = CompileHoming(place.Field("homing"), given.homing());
  place.Field("speed").Require(given.speed() != 0 || given.has_bounce() ||
                                   given.gravity_scale() != 0 || given.fuse_ms() != 0,
                               "must be above 0");
  if (given.has_bounce()) {
    const v1::Projectile::Bounce& bounce = given.bounce();
    const double default_rest_speed = rules.units_per_meter / 2;  // half a metre a second
    projectile.bounce = {bounce.restitution(), bounce.friction(),
                         bounce.has_rest_speed() ? bounce.rest_speed() : default_rest_speed};
  }
  return projectile;
}

MeleeRules CompileMelee(const Place& place, const v1::Melee& given, const Rules& rules) {
  place.Require(given.has_blade() || given.reach() > 0, "melee needs a blade or a reach");
  place.Require(given.has_blade() != given.bone().empty(), "a blade and its bone go together");
  place.Field("blade.radius")
      .Require(!given.has_blade() || given.blade().radius() != 0, "must be above 0");
  if (!given.bone().empty()) {
    NameTable bones;
    for (const v1::Rig& rig : rules.source.rigs()) {
      for (const std::string& bone : rig.bones()) bones.Add(bone);
    }
    if (bones.Find(given.bone()) == kNone) {
      place.Field("bone").Report(absl::StrCat("the bone ", Quoted(given.bone()),
                                              " is not declared in any rig's `bones`",
                                              DidYouMean(given.bone(), bones.all())));
    }
  }
  return {given.bone(), FromWire(given.blade()), given.reach(), CompileArc(given.arc_degrees())};
}

void CompileDelivery(const Place& place, const v1::Weapon& given, const Rules& rules,
                     WeaponRules& weapon) {
  if (given.has_hitscan()) {
    place.Field("hitscan.range").Require(given.hitscan().range() != 0, "must be above 0");
    weapon.delivery = HitscanRules{given.hitscan().range()};
  } else if (given.has_projectile()) {
    weapon.delivery = CompileProjectile(place.Field("projectile"), given.projectile(), rules);
  } else if (given.has_melee()) {
    weapon.delivery = CompileMelee(place.Field("melee"), given.melee(), rules);
  } else {
    place.Report("a weapon needs a delivery: hitscan, projectile or melee");
  }
  place.Field("penetration")
      .Require(given.penetration() == 0 || !(given.has_melee() || given.projectile().has_bounce() ||
                                             given.projectile().radius() > 0),
               "only hitscan, and projectiles with no radius or bounce, can penetrate");
}

BlastRules CompileBlast(const Place& place, const v1::Blast& given, const Rules& rules) {
  place.Require(given.outer_radius() != 0 && !(given.inner_radius() > given.outer_radius()),
                "outer_radius must be above 0, and no less than inner_radius");
  BlastRules blast{.inner_radius = given.inner_radius(),
                   .outer_radius = given.outer_radius(),
                   .when = CompileTest(place.Field("when"), given.when(), rules,
                                       {HitKind::kSplash, HitKind::kBlastOnStruck}),
                   .lift = given.lift()};
  if (given.has_falloff()) {
    place.Require(given.inner_radius() == 0, "give a falloff or an inner_radius, not both");
    blast.falloff =
        CompileCurve(place.Field("falloff"), given.falloff(), /*may_be_negative=*/false);
  }
  return blast;
}

CriticalRules CompileCritical(const v1::Critical& given, const Rules& rules) {
  return {given.chance(),
          given.has_multiplier() ? given.multiplier() : rules.damage.critical_multiplier,
          given.per_shot()};
}

Index FindHeldAction(const Place& place, const Rules& rules, const std::string& name) {
  const Index action = place.FindIfNamed(rules.actions.names, "action", name);
  const auto is_held = [&](const v1::Action& given) {
    return given.held() && absl::EqualsIgnoreCase(given.id(), name);
  };
  place.Require(action == kNone || std::ranges::any_of(rules.source.actions(), is_held),
                absl::StrCat(Quoted(name), " is not a held action"));
  return action;
}

void CompileFireMode(const Place& place, const v1::Weapon& given, WeaponRules& weapon) {
  if (given.fire_mode() == v1::Weapon::FIRE_MODE_BURST) {
    place.Field("burst_rounds").Require(given.burst_rounds() >= 2, "a burst needs at least 2");
    weapon.rounds_per_pull = given.burst_rounds();
    weapon.burst_delay_us = std::max(Microseconds(given.burst_delay_ms()), weapon.fire_interval_us);
    return;
  }
  place.Require(given.burst_rounds() == 0 && given.burst_delay_ms() == 0,
                "burst_rounds and burst_delay_ms need FIRE_MODE_BURST");
  weapon.rounds_per_pull = given.fire_mode() == v1::Weapon::FIRE_MODE_SINGLE ? 1 : 0;
  weapon.burst_delay_us = weapon.fire_interval_us;
}

}  // namespace

WeaponRules CompileWeapon(const Place& place, const v1::Weapon& given, const Rules& rules) {
  WeaponRules weapon{
      .cue = given.cue().empty() ? given.id() : given.cue(),
      .pellets = std::max(given.pellets(), 1U),
      .spread = CompileSpread(place.Field("spread"), given.spread(), rules),
      .contacts = CompileContacts(place.Field("contacts"), given, rules),
      .scaling = rules.weapon_scaling,
      .critical = CompileCritical(given.critical(), rules),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type()),
      .falloff = CompileFalloff(place.Field("falloff"), given.falloff()),
      .tag_multipliers =
          FindTagWeights(place.Field("tag_multipliers"), rules, given.tag_multipliers()),
      .source_tag_multipliers = FindTagWeights(place.Field("source_tag_multipliers"), rules,
                                               given.source_tag_multipliers()),
      .target_tag_multipliers = FindTagWeights(place.Field("target_tag_multipliers"), rules,
                                               given.target_tag_multipliers()),
      .penetration = given.penetration(),
      .armor_penetration = given.armor_penetration(),
      .fire_interval_us = Microseconds(given.fire_interval_ms()),
      .magazine = given.magazine(),
      .ammo = place.Field("ammo").FindIfNamed(rules.items.names, "item", given.ammo()),
      .reload_us = Microseconds(given.reload_ms()),
      .equip_us = Microseconds(given.equip_ms()),
      .required_tags = FindTags(place.Field("required_tags"), rules, given.required_tags()),
      .blocking_tags = FindTags(place.Field("blocking_tags"), rules, given.blocking_tags()),
      .movesets =
          place.Field("movesets").FindAll(rules.movesets.names, "moveset", given.movesets()),
      .refire_group = rules.refire_groups.Find(given.refire_group()),
      .held_action = FindHeldAction(place.Field("held_action"), rules, given.held_action())};
  if (given.has_recoil()) weapon.recoil = given.recoil();
  place.Field("ammo").Require(
      weapon.magazine == 0 || !absl::EqualsIgnoreCase(given.ammo(), given.id()),
      "a weapon that is its own ammo has no magazine");
  if (given.has_blast()) weapon.blast = CompileBlast(place.Field("blast"), given.blast(), rules);
  CompileWeaponScaling(place.Field("scaling"), given.scaling(), rules, weapon.scaling);
  CompileWeaponOutcomes(place, given, rules, weapon);
  CompileDelivery(place, given, rules, weapon);
  CompileFireMode(place, given, weapon);
  return weapon;
}

}  // namespace hindsight
