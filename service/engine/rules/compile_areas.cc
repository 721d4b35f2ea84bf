#include "service/engine/rules/checker.h"
#include "service/engine/rules/compile_outcomes.h"

namespace hindsight {
namespace {

AreaRules::Trigger CompileTrigger(const Place& place, const v1::Area::Trigger& given,
                                  const Rules& rules) {
  AreaRules::Trigger trigger{
      place.Field("weapon").Find(rules.items.names, "weapon", given.weapon()),
      CompileTest(place.Field("when"), given.when(), rules, {HitKind::kArea}),
      Microseconds(given.arm_ms())};
  if (given.when().victim().empty()) trigger.when.victims = {Relation::kEnemy};
  if (trigger.weapon != kNone) {
    const WeaponRules* weapon = rules.items[trigger.weapon].weapon();
    place.Field("weapon").Require(weapon != nullptr && weapon->blast,
                                  absl::StrCat(Quoted(given.weapon()), " has no blast"));
  }
  return trigger;
}

// A full pool refuses a throw, but makes room for an area, so the two cannot share one.
void CheckPoolIsForAreas(const Place& place, Index pool, const Rules& rules) {
  for (Index i = 0; i < rules.items.size() && pool != kNone; ++i) {
    const WeaponRules* weapon = rules.items[i].weapon();
    const auto* projectile =
        weapon != nullptr ? std::get_if<ProjectileRules>(&weapon->delivery) : nullptr;
    if (projectile == nullptr || projectile->pool != pool) continue;
    place.Report(absl::StrCat("the projectiles of ", Quoted(rules.items.names[i]),
                              " use this pool; give the area its own"));
    return;
  }
}

AreaRules CompileArea(const Place& place, const v1::Area& given, const Rules& rules) {
  AreaRules area{
      .cue = given.cue().empty() ? given.id() : given.cue(),
      .radius = given.radius(),
      .lifetime_us = Microseconds(given.lifetime_ms()),
      .period_us = Microseconds(given.period_ms()),
      .outcomes = CompileAreaOutcomes(place.Field("outcomes"), given.outcomes(), rules),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type()),
      .pool = place.Field("pool").FindIfNamed(rules.pools.names, "pool", given.pool()),
      .blocks_sight = CompileSides(given.blocks_sight()),
      .drop = given.drop()};
  if (given.has_trigger()) {
    area.trigger = CompileTrigger(place.Field("trigger"), given.trigger(), rules);
  }
  place.Field("radius").Require(given.radius() != 0, "must be above 0");
  place.Field("lifetime_ms").Require(given.lifetime_ms() != 0, "must be above 0");
  const Place period = place.Field("period_ms");
  const bool ticks = !given.outcomes().empty() || given.has_trigger();
  period.Require(!ticks || given.period_ms() != 0, "outcomes and a trigger need a period");
  period.Require(ticks || given.period_ms() == 0, "there are no outcomes or trigger to tick for");
  period.Require(area.period_us <= area.lifetime_us, "the area would end before its first tick");
  CheckPeriod(period, area.period_us);
  CheckPoolIsForAreas(place.Field("pool"), area.pool, rules);
  return area;
}

}  // namespace

void CompileAreas(const Place& root, Rules& rules) {
  DefineAll(
      root.Field("areas"), rules.source.areas(), rules.areas,
      [&](const Place& place, const v1::Area& given) { return CompileArea(place, given, rules); });
}

}  // namespace hindsight
