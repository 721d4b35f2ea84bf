#include "hindsight/prediction.h"

#include "client_sdk/src/core/default_float_mode.h"
#include "service/base/status_macros.h"
#include "service/engine/rules/rules.h"

namespace hindsight::sdk {

absl::StatusOr<SpreadSampler> SpreadSampler::Create(const v1::Spread& spread) {
  // Going through the ruleset compiler gives the same checks and the same table.
  const DefaultFloatMode mode;
  v1::Ruleset ruleset;
  v1::Weapon& weapon = *ruleset.add_weapons();
  weapon.set_id("predicted");
  weapon.mutable_hitscan()->set_range(1);
  *weapon.mutable_spread()->mutable_density() = spread.density();
  ASSIGN_OR_RETURN(const std::shared_ptr<const Rules> rules, CompileRules(ruleset));
  SpreadSampler sampler;
  sampler.pattern_ = rules->weapon(0).spread.pattern;
  return sampler;
}

std::vector<SpreadSampler::Direction> SpreadSampler::Pellets(const Shot& shot) const {
  const DefaultFloatMode mode;
  const std::optional<Vec3> aim = UnitVector({shot.aim[0], shot.aim[1], shot.aim[2]});
  if (!aim || !(shot.half_angle_degrees >= 0 && shot.half_angle_degrees <= 180)) return {};
  std::vector<Direction> directions(std::max(shot.pellets, 1U));
  for (uint32_t i = 0; i < directions.size(); ++i) {
    const Vec3 v =
        pattern_->Direction(*aim, shot.half_angle_degrees,
                            {shot.seed, shot.actor_id, shot.command_id}, i, directions.size());
    directions[i] = {v.x, v.y, v.z};
  }
  return directions;
}

}  // namespace hindsight::sdk
