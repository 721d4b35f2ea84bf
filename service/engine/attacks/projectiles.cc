#include "service/engine/attacks/projectiles.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/targets.h"
#include "service/engine/attacks/touches.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

using FlightCue = v1::CosmeticBatch::Flight;

const ProjectileRules& KindOf(const Rules& rules, const Projectile& projectile) {
  return std::get<ProjectileRules>(rules.weapon(projectile.weapon).delivery);
}

// One projectile, from where it has got to up to the frame's time.
class Flight {
 public:
  Flight(World& world, Projectile& projectile)
      : world_(world), projectile_(projectile), kind_(KindOf(world.rules, projectile)) {}

  // False once it has ended.
  bool Advance() {
    const int64_t until_us = std::min(world_.state.now_us, projectile_.expires_us);
    // Even with no time to fly, one that starts inside something hits it.
    do {
      if (projectile_.resting && !Rest(world_, projectile_, kind_, until_us)) AnnounceArc();
      if (!projectile_.resting && !Step(until_us)) return false;
    } while (projectile_.flown_us < until_us && world_.Spend(1));
    if (until_us < projectile_.expires_us) return true;
    End(until_us, PositionAt(until_us), {});
    return false;
  }

  void Announce(FlightCue::Kind kind, int64_t time_us, const Vec3& position) const {
    FlightCue& cue = *world_.cosmetics().add_flights();
    cue.set_kind(kind);
    cue.set_projectile_id(projectile_.id);
    cue.set_owner_id(projectile_.credit.actor_id);
    cue.set_cue(world_.rules.weapon(projectile_.weapon).cue);
    cue.set_time_us(time_us);
    ToWire(position, cue.mutable_position());
    if (kind == FlightCue::KIND_REST) cue.set_carrier_id(projectile_.perch.actor_id);
    if (kind != FlightCue::KIND_LAUNCH && kind != FlightCue::KIND_BOUNCE) return;
    ToWire(projectile_.arc_velocity, cue.mutable_velocity());
    ToWire(kind_.acceleration, cue.mutable_acceleration());
  }

  void Release(int64_t time_us, const Vec3& position) const {
    Announce(FlightCue::KIND_END, time_us, position);
    if (kind_.pool != kNone) --world_.pool_use[kind_.pool];
  }

  // On the chords, where all its collisions were tested.
  Vec3 PositionAt(int64_t time_us) const {
    if (projectile_.resting) return projectile_.arc_position;
    const int64_t step_us = StepStart(time_us);
    return Lerp(OnArc(step_us), OnArc(step_us + kFlightStepUs),
                static_cast<double>(time_us - step_us) / kFlightStepUs);
  }

 private:
  double ArcSeconds(int64_t time_us) const {
    return static_cast<double>(time_us - projectile_.arc_us) / 1e6;
  }
  Vec3 OnArc(int64_t time_us) const {
    const double t = ArcSeconds(time_us);
    return projectile_.arc_position + (projectile_.arc_velocity + kind_.acceleration * (t / 2)) * t;
  }
  int64_t StepStart(int64_t time_us) const {
    return time_us - (time_us - projectile_.arc_us) % kFlightStepUs;
  }

  // Flies the rest of one chord, or as much of it as comes before `until_us`.
  bool Step(int64_t until_us) {
    const int64_t step_us = StepStart(projectile_.flown_us);
    const int64_t to_us = std::min(step_us + kFlightStepUs, until_us);
    const Vec3 start = OnArc(step_us);
    const Vec3 end = OnArc(step_us + kFlightStepUs);
    if (!InRange(start / 2)) {
      Release(projectile_.flown_us, start);
      return false;
    }
    const double chord = Distance(start, end);
    const auto distance_at = [&](int64_t time_us) {
      return chord * (static_cast<double>(time_us - step_us) / kFlightStepUs);
    };
    const PelletPath path{.ray = RayThrough(start, end),
                          .length = distance_at(to_us),
                          .radius = kind_.radius,
                          .start_us = step_us,
                          .us_per_length = chord > 1e-12 ? kFlightStepUs / chord : 0};
    FindTouches(world_, projectile_, kind_, path, distance_at(projectile_.flown_us), to_us);
    const std::span<const Wall> walls =
        WallsAhead(world_, world_.rules.weapon(projectile_.weapon), projectile_.pellet, path);
    if (kind_.bounce && BounceOffFirst(path, walls, to_us)) return true;
    if (!kind_.bounce && !Pierce(path, walls, to_us)) return false;
    Observe(path, path.length);
    projectile_.flown_us = to_us;
    if (to_us == step_us + kFlightStepUs) projectile_.pellet.travelled += chord;
    return true;
  }

  // False if something stopped it.
  bool Pierce(const PelletPath& path, std::span<const Wall> walls, int64_t to_us) {
    if (walls.empty() && world_.scratch.path_hits.empty() && projectile_.pellet.blocked_at < 0)
      return true;
    Attack attack(world_, WeaponBlow(world_.rules, projectile_.weapon, v1::CAUSE_PROJECTILE,
                                     projectile_.credit, projectile_.damage_scale));
    const std::optional<PelletStop> stop =
        FollowPellet(world_, attack, projectile_.pellet, path, walls, world_.scratch.path_hits,
                     [&]() -> v1::CosmeticBatch::Shot& { return ShotCue(); });
    attack.Finish();
    if (!stop) return true;
    Observe(path, stop->distance);
    End(std::clamp(path.TimeAt(stop->distance), projectile_.flown_us, to_us),
        path.ray.At(stop->distance), *stop);
    return false;
  }

  bool BounceOffFirst(const PelletPath& path, std::span<const Wall> walls, int64_t to_us) {
    const double blocked = BlockedAfter(projectile_.pellet);
    PelletStop impact{blocked};
    if (!walls.empty() && walls[0].distance <= blocked)
      impact = {walls[0].distance, walls[0].normal};
    if (const PartHit* obstacle = FirstStruck(world_, world_.scratch.path_hits, impact.distance)) {
      impact = {obstacle->distance, obstacle->normal, *obstacle};
    } else if (impact.distance > path.length) {
      return false;
    }
    const int64_t time_us = std::clamp(path.TimeAt(impact.distance), projectile_.flown_us, to_us);
    Observe(path, impact.distance);
    Bounce(world_, projectile_, kind_, path, impact, time_us);
    AnnounceArc();
    return true;
  }

  void AnnounceArc() const {
    Announce(projectile_.resting ? FlightCue::KIND_REST : FlightCue::KIND_BOUNCE,
             projectile_.arc_us, projectile_.arc_position);
  }

  void End(int64_t time_us, const Vec3& position, const PelletStop& impact) const {
    Release(time_us, position);
    if (!world_.rules.weapon(projectile_.weapon).blast) return;
    Detonate(world_,
             {projectile_.weapon, projectile_.credit, projectile_.damage_scale,
              projectile_.pellet.index, position, impact, time_us, projectile_.pellet.ignored});
  }

  // A shot's projectiles fly one after another, so its entry is the last one if it has any.
  v1::CosmeticBatch::Shot& ShotCue() const {
    auto& shots = *world_.cosmetics().mutable_shots();
    const Credit& credit = projectile_.credit;
    const WeaponRules& weapon = world_.rules.weapon(projectile_.weapon);
    if (!shots.empty() && shots.rbegin()->command_id() == credit.command_id &&
        shots.rbegin()->shooter_id() == credit.actor_id && shots.rbegin()->cue() == weapon.cue) {
      return *shots.rbegin();
    }
    v1::CosmeticBatch::Shot& shot = AddShot(world_, credit, weapon, projectile_.origin);
    shot.set_impacts_only(true);
    return shot;
  }

  void Observe(const PelletPath& path, double distance) const {
    if (world_.observer == nullptr) return;
    world_.observer->OnTrace({projectile_.credit, v1::CAUSE_PROJECTILE, projectile_.pellet.index,
                              path.ray.origin, path.ray.At(distance), path.TimeAt(distance)});
  }

  World& world_;
  Projectile& projectile_;
  const ProjectileRules& kind_;
};

}  // namespace

uint32_t PoolLeft(const World& world, const ProjectileRules& kind) {
  const auto left =
      static_cast<uint32_t>(world.config.limits.max_projectiles() - world.state.projectiles.size());
  if (kind.pool == kNone) return left;
  return std::min(left, world.rules.pools[kind.pool].size - world.pool_use[kind.pool]);
}

Objection CheckPool(const World& world, const WeaponRules& weapon, uint32_t owner_id,
                    uint32_t count) {
  const auto* kind = std::get_if<ProjectileRules>(&weapon.delivery);
  if (kind == nullptr) return std::nullopt;
  const std::vector<Projectile>& live = world.state.projectiles;
  if (kind->pool != kNone && world.rules.pools[kind->pool].max_per_owner > 0) {
    const uint32_t cap = world.rules.pools[kind->pool].max_per_owner;
    const int64_t owned = std::count_if(live.begin(), live.end(), [&](const Projectile& other) {
      return other.credit.actor_id == owner_id && KindOf(world.rules, other).pool == kind->pool;
    });
    if (owned + count > cap) {
      return Refuse(v1::OUTCOME_OWNER_CAP, "actor ", owner_id, " has ", owned, " live in the pool ",
                    Quoted(world.rules.pools.names[kind->pool]), ", whose max_per_owner is ", cap);
    }
  }
  if (count <= PoolLeft(world, *kind)) return std::nullopt;
  if (live.size() + count > world.config.limits.max_projectiles()) {
    return Refuse(v1::OUTCOME_POOL_EMPTY, live.size(), " projectiles are live, and the limit is ",
                  world.config.limits.max_projectiles(), " (raise it with --max-projectiles)");
  }
  return Refuse(v1::OUTCOME_POOL_EMPTY, "the pool ", Quoted(world.rules.pools.names[kind->pool]),
                " has ", PoolLeft(world, *kind), " left, and this needs ", count);
}

void Launch(World& world, const Discharge& discharge, const Vec3& direction, Pellet pellet) {
  const auto& kind = std::get<ProjectileRules>(world.rules.weapon(discharge.weapon).delivery);
  if (kind.pool != kNone) ++world.pool_use[kind.pool];
  world.Spend(1 + pellet.ignored.size() / 4);
  Projectile& projectile = world.state.projectiles.emplace_back(
      Projectile{.id = world.state.next_projectile_id++,
                 .weapon = discharge.weapon,
                 .credit = discharge.credit,
                 .damage_scale = discharge.damage_scale,
                 .origin = discharge.origin,
                 .arc_us = discharge.time_us,
                 .arc_position = discharge.origin,
                 .arc_velocity = direction * (kind.speed * discharge.speed_scale) +
                                 discharge.shooter_velocity * kind.inherit_velocity,
                 .flown_us = discharge.time_us,
                 .expires_us = discharge.time_us + kind.lifetime_us,
                 .pellet = std::move(pellet)});
  Flight(world, projectile).Announce(FlightCue::KIND_LAUNCH, discharge.time_us, discharge.origin);
}

void AdvanceProjectiles(World& world, uint64_t first_id) {
  std::vector<Projectile>& live = world.state.projectiles;
  const auto first = std::partition_point(live.begin(), live.end(),
                                          [&](const Projectile& p) { return p.id < first_id; });
  for (auto projectile = first; projectile != live.end() && world.Spend(1); ++projectile) {
    if (!Flight(world, *projectile).Advance()) projectile->id = 0;
  }
  live.erase(std::remove_if(first, live.end(), [](const Projectile& p) { return p.id == 0; }),
             live.end());
}

void ClearProjectiles(World& world) {
  for (Projectile& projectile : world.state.projectiles) {
    const Flight flight(world, projectile);
    flight.Release(world.state.now_us, flight.PositionAt(projectile.flown_us));
  }
  world.state.projectiles.clear();
}

}  // namespace hindsight
