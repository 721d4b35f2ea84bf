#include "service/engine/attacks/projectiles.h"

#include "service/engine/attacks/flight.h"
#include "service/engine/attacks/pushes.h"

namespace hindsight {
namespace {

// The match's last slots are kept for those who have few, so that one actor cannot take them all.
std::optional<Refusal> CheckMatchHasRoom(const FrameContext& context, uint32_t owner_id,
                                         uint32_t count) {
  constexpr uint32_t kKeptDivisor = 8;
  const uint32_t limit = context.config.limits.max_projectiles();
  const size_t live = context.projectiles.all().size();
  const size_t owned = context.projectiles.CountOwnedBy(owner_id);
  const size_t kept = std::min<size_t>(limit / kKeptDivisor, owned);
  if (live + count + kept <= limit) return std::nullopt;
  const std::string what =
      absl::StrCat(live, " projectiles are live, and actor ", owner_id, " has ", owned, " of them");
  return Refuse(v1::OUTCOME_POOL_EMPTY, DescribeLimit(what, "max-projectiles", limit));
}

}  // namespace

uint32_t PoolLeft(const FrameContext& context, const ProjectileRules& kind) {
  const auto left = static_cast<uint32_t>(context.config.limits.max_projectiles() -
                                          context.projectiles.all().size());
  if (kind.pool == kNone) return left;
  return std::min(left,
                  context.rules.pools[kind.pool].size - context.projectiles.pool_use()[kind.pool]);
}

std::optional<Refusal> CheckPool(const FrameContext& context, const WeaponRules& weapon,
                                 uint32_t owner_id, uint32_t count) {
  const auto* kind = std::get_if<ProjectileRules>(&weapon.delivery);
  if (kind == nullptr) return std::nullopt;

  if (kind->pool != kNone && context.rules.pools[kind->pool].max_per_owner > 0) {
    const uint32_t cap = context.rules.pools[kind->pool].max_per_owner;
    const uint64_t owned = context.projectiles.CountOwnedBy(owner_id, kind->pool);
    if (owned + count > cap) {
      return Refuse(v1::OUTCOME_OWNER_CAP, "actor ", owner_id, " has ", owned, " live in the pool ",
                    Quoted(context.rules.pools.names[kind->pool]), ", whose max_per_owner is ",
                    cap);
    }
  }
  RETURN_IF_REFUSED(CheckMatchHasRoom(context, owner_id, count));
  if (count <= PoolLeft(context, *kind)) return std::nullopt;
  return Refuse(v1::OUTCOME_POOL_EMPTY, "the pool ", Quoted(context.rules.pools.names[kind->pool]),
                " has ", PoolLeft(context, *kind), " left, and this needs ", count);
}

void Launch(FrameContext& context, const Discharge& discharge, const Ray& aim, Pellet pellet) {
  const WeaponRules& weapon = context.rules.weapon(discharge.weapon);
  const auto& kind = std::get<ProjectileRules>(weapon.delivery);
  HINDSIGHT_ASSERT(PoolLeft(context, kind) > 0);
  context.budget.Charge(LaunchCost(pellet.ignored.size()));
  const auto& [time_us, own_us, drawn] = discharge.view.viewpoint();
  // It has to bounce off obstacles, and stick to anything, where they really are.
  const bool needs_true_places =
      weapon.contacts.Has(Response::kBounce) || weapon.contacts.Has(Response::kStick);
  const DrawnSpan met = needs_true_places ? DrawnSpan{} : drawn;
  Projectile& projectile = context.projectiles.Add(
      {.weapon = discharge.weapon,
       .credit = discharge.credit,
       .damage_scale = discharge.damage_scale,
       .origin = aim.origin,
       .arc_us = time_us,
       .arc_position = aim.origin,
       .arc_velocity = aim.direction * (kind.speed * discharge.speed_scale) +
                       discharge.shooter_velocity * kind.inherit_velocity,
       .flown_us = time_us,
       .expires_us = time_us + kind.lifetime_us,
       .pellet = std::move(pellet),
       .drawn_from_us = met.from_us,
       .drawn_to_us = met.to_us,
       .rides = RidesOf(discharge, kind),
       .own_us = own_us,
       .source = discharge.source,
       .target_id = kind.homing ? discharge.target_id : 0,
       .steers_us = kind.homing ? time_us + kSteerIntervalUs : kForeverUs});
  Flight(context, projectile).AnnounceArc(FlightCue::KIND_LAUNCH);
}

void RecallProjectilesMetLate(FrameContext& context) {
  const std::optional<int64_t> changed_us = context.scene.EarliestLateChange(context.clock.now_us);
  if (!changed_us) return;
  const int64_t since_us = std::max(*changed_us, context.clock.horizon_us + 1);
  context.projectiles.AdvanceFrom(0, [&](Projectile& projectile) {
    const bool has_work = context.budget.BeginTask({projectile.credit.actor_id});
    if (!has_work) {
      context.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, projectile.credit.actor_id);
    }
    if (has_work && RecallIfMetLate(context, projectile, since_us)) {
      Flight(context, projectile).AnnounceArc();
    }
    return true;
  });
}

void AdvanceProjectiles(FrameContext& context, uint64_t first_id) {
  context.projectiles.AdvanceFrom(
      first_id, [&](Projectile& projectile) { return Flight(context, projectile).Advance(); });
}

void ClearProjectiles(FrameContext& context) {
  context.projectiles.AdvanceFrom(0, [&](Projectile& projectile) {
    Flight(context, projectile).Vanish();
    return false;
  });
}

}  // namespace hindsight
