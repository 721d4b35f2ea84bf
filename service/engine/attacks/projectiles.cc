#include "service/engine/attacks/projectiles.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/targets.h"
#include "service/engine/attacks/touches.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// A chord that is any shorter stands for no movement at all.
constexpr double kShortestChord = 1e-12;

// One projectile, from where it has got to up to the frame's time.
class Flight {
 public:
  Flight(FrameContext& context, Projectile& projectile)
      : context_(context), projectile_(projectile), kind_(KindOf(context.rules, projectile)) {}

  // False once it has ended.
  bool Advance() {
    const uint32_t owner_id = projectile_.credit.actor_id;
    // It has been kept waiting for so long that history no longer has its moment.
    if (projectile_.flown_us <= context_.clock.horizon_us) {
      context_.shortfalls.Add(Shortfalls::Kind::kFlightDropped, owner_id);
      Vanish();
      return false;
    }
    const bool goes_on = Fly();
    if (!goes_on && !context_.budget.ok()) {
      context_.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, owner_id);
    }
    return goes_on;
  }

  // Ends it where it is, with no blast.
  void Vanish() const {
    Announce(FlightCue::KIND_END, context_.clock.now_us, PositionAt(projectile_.flown_us));
  }

  void Announce(FlightCue::Kind kind, int64_t time_us, const Vec3& position) const {
    FlightCue& cue = context_.results.AddFlight(kind, projectile_, time_us, position);
    if (kind == FlightCue::KIND_REST) cue.set_carrier_id(projectile_.attachment.actor_id);
    if (kind != FlightCue::KIND_LAUNCH && kind != FlightCue::KIND_BOUNCE) return;
    ToWire(projectile_.arc_velocity, cue.mutable_velocity());
    ToWire(kind_.acceleration, cue.mutable_acceleration());
  }

 private:
  const WeaponRules& weapon() const { return context_.rules.weapon(projectile_.weapon); }

  // Each step is a task of its own, so a flight can be put off between any two.
  bool Fly() {
    const int64_t until_us = std::min(context_.clock.now_us, projectile_.expires_us);
    // Even with no time to fly, one that starts inside something hits it.
    do {
      if (!context_.budget.BeginTask({projectile_.credit.actor_id})) {
        context_.shortfalls.Add(Shortfalls::Kind::kFlightDelayed, projectile_.credit.actor_id);
        return true;
      }
      context_.budget.Charge(kFlightStepCost);
      if (projectile_.resting) {
        const bool still_rests = AdvanceResting(context_.scene, projectile_, kind_, until_us);
        if (!still_rests) AnnounceArc();
      }
      if (!projectile_.resting) {
        const bool goes_on = Step(until_us);
        if (!goes_on) return false;
      }
    } while (projectile_.flown_us < until_us);
    if (until_us < projectile_.expires_us) return true;
    End(until_us, PositionAt(until_us), {});
    return false;
  }

  // On the chords, where all its collisions were tested.
  Vec3 PositionAt(int64_t time_us) const {
    if (projectile_.resting) return projectile_.arc_position;
    const int64_t step_us = StepStart(time_us);
    return Lerp(OnArc(step_us), OnArc(step_us + kFlightStepUs),
                static_cast<double>(time_us - step_us) / kFlightStepUs);
  }

  Vec3 OnArc(int64_t time_us) const {
    const double t = Seconds(time_us - projectile_.arc_us);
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
      Announce(FlightCue::KIND_END, projectile_.flown_us, start);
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
                          .us_per_length = chord > kShortestChord ? kFlightStepUs / chord : 0};
    HitboxHits hits = FindTouches(context_.scene, projectile_, path,
                                  distance_at(projectile_.flown_us), to_us, context_.budget);
    PathContents ahead{
        WallsAhead(context_.scene, weapon(), projectile_.pellet, path, context_.budget),
        std::move(hits)};
    if (kind_.bounce) {
      const bool bounced = BounceOffFirst(path, ahead, to_us);
      if (bounced) return true;
    } else {
      const bool goes_on = Pierce(path, std::move(ahead), to_us);
      if (!goes_on) return false;
    }
    Observe(path, path.length);
    projectile_.flown_us = to_us;
    if (to_us == step_us + kFlightStepUs) projectile_.pellet.travelled += chord;
    return true;
  }

  // False if something stopped it.
  bool Pierce(const PelletPath& path, PathContents ahead, int64_t to_us) {
    if (ahead.walls.empty() && ahead.hits.empty() && projectile_.pellet.blocked_at < 0) return true;
    Attack attack(context_, WeaponBlow(context_.rules, projectile_.weapon, v1::CAUSE_PROJECTILE,
                                       projectile_.credit, projectile_.damage_scale));
    // A shot's projectiles fly one after another, so they can share its entry.
    const auto shot = [&]() -> ShotCue& {
      return context_.results.ContinueShot(projectile_.credit, weapon(), projectile_.origin);
    };
    const std::optional<PelletStop> stop =
        FollowPellet(context_, attack, projectile_.pellet, path, std::move(ahead), shot);
    attack.Finish();
    if (!stop) return true;
    Observe(path, stop->distance);
    End(std::clamp(path.TimeAt(stop->distance), projectile_.flown_us, to_us),
        path.ray.At(stop->distance), *stop);
    return false;
  }

  bool BounceOffFirst(const PelletPath& path, const PathContents& ahead, int64_t to_us) {
    const WallList& walls = ahead.walls;
    const double blocked = BlockedAfter(projectile_.pellet);
    PelletStop impact{blocked};
    if (!walls.empty() && walls[0].distance <= blocked) {
      impact = {walls[0].distance, walls[0].normal};
    }
    if (const auto obstacle = context_.scene.FirstStruck(ahead.hits, impact.distance)) {
      impact = {obstacle->distance, obstacle->normal, *obstacle};
    } else if (impact.distance > path.length) {
      return false;
    }
    const int64_t time_us = std::clamp(path.TimeAt(impact.distance), projectile_.flown_us, to_us);
    Observe(path, impact.distance);
    Bounce(context_.scene, projectile_, kind_, path, impact, time_us);
    AnnounceArc();
    return true;
  }

  void AnnounceArc() const {
    Announce(projectile_.resting ? FlightCue::KIND_REST : FlightCue::KIND_BOUNCE,
             projectile_.arc_us, projectile_.arc_position);
  }

  void End(int64_t time_us, const Vec3& position, const PelletStop& impact) const {
    Announce(FlightCue::KIND_END, time_us, position);
    if (!weapon().blast) return;
    Detonate(context_,
             {projectile_.weapon, projectile_.credit, projectile_.damage_scale,
              projectile_.pellet.index, position, impact, time_us, projectile_.pellet.ignored});
  }

  void Observe(const PelletPath& path, double distance) const {
    context_.results.AddTrace({projectile_.credit, v1::CAUSE_PROJECTILE, projectile_.pellet.index,
                               path.ray.origin, path.ray.At(distance), path.TimeAt(distance)});
  }

  FrameContext& context_;
  Projectile& projectile_;
  const ProjectileRules& kind_;
};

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

void Launch(FrameContext& context, const Discharge& discharge, const Vec3& direction,
            Pellet pellet) {
  const auto& kind = std::get<ProjectileRules>(context.rules.weapon(discharge.weapon).delivery);
  HINDSIGHT_ASSERT(PoolLeft(context, kind) > 0);
  context.budget.Charge(LaunchCost(pellet.ignored.size()));
  Projectile& projectile =
      context.projectiles.Add({.weapon = discharge.weapon,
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
  Flight(context, projectile).Announce(FlightCue::KIND_LAUNCH, discharge.time_us, discharge.origin);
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
