#include "service/engine/attacks/projectiles.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/pushes.h"
#include "service/engine/attacks/resting.h"
#include "service/engine/attacks/surroundings.h"
#include "service/engine/attacks/touches.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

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
    Announce(FlightCue::KIND_END, context_.clock.now_us,
             PositionAt(projectile_, kind_, projectile_.flown_us));
  }

  void Announce(FlightCue::Kind kind, int64_t time_us, const Vec3& position) const {
    FlightCue& cue = context_.results.AddFlight(kind, projectile_, time_us, position);
    if (kind == FlightCue::KIND_REST) cue.set_carrier_id(projectile_.attachment.actor_id);
    if (kind != FlightCue::KIND_LAUNCH && kind != FlightCue::KIND_BOUNCE) return;
    ToWire(projectile_.arc_velocity, cue.mutable_velocity());
    ToWire(kind_.acceleration, cue.mutable_acceleration());
  }

  void AnnounceArc() const {
    Announce(projectile_.resting ? FlightCue::KIND_REST : FlightCue::KIND_BOUNCE,
             projectile_.arc_us, projectile_.arc_position);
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
      if (projectile_.pinched_by.actor_id != 0) {
        ReleaseIfClear(context_.scene, projectile_,
                       PositionAt(projectile_, kind_, projectile_.flown_us));
      }
      if (projectile_.resting) Rest(until_us);
      if (!projectile_.resting) {
        const bool goes_on = Step(until_us);
        if (!goes_on) return false;
      }
    } while (projectile_.flown_us < until_us);
    if (until_us < projectile_.expires_us) return true;
    Expire();
    return false;
  }

  void Rest(int64_t until_us) {
    const int64_t from_us = projectile_.flown_us;
    const bool stays = AdvanceResting(context_.scene, projectile_, until_us, context_.budget);
    if (!stays || PushIfMet(context_, projectile_, from_us)) AnnounceArc();
  }

  // False if it has ended.
  bool Step(int64_t until_us) {
    const FlightStep step = StepOfArc(projectile_, kind_, projectile_.flown_us, until_us);
    const PelletPath& path = step.path;
    if (!InRange(path.ray.origin / 2)) {
      Announce(FlightCue::KIND_END, projectile_.flown_us, path.ray.origin);
      return false;
    }
    const FlightViews views(context_, projectile_);
    HitboxHits hits = FindTouches(views, projectile_, step, Bodies::kAll, context_.budget);
    PathContents ahead{
        WallsAhead(context_.scene, weapon(), projectile_.pellet, path, context_.budget),
        std::move(hits)};
    if (kind_.bounce) {
      const bool bounced = BounceOffFirst(views, step, ahead);
      if (bounced) return true;
    } else {
      const bool goes_on = Pierce(views, step, std::move(ahead));
      if (!goes_on) return false;
    }
    Observe(views, path, path.length);
    projectile_.flown_us = step.to_us;
    projectile_.pellet.travelled += step.finished_length;
    return true;
  }

  static int64_t TimeWithin(const FlightStep& step, double distance) {
    return std::clamp(step.path.TimeAt(distance), step.from_us, step.to_us);
  }

  // False if something stopped it.
  bool Pierce(const FlightViews& views, const FlightStep& step, PathContents ahead) {
    if (ahead.walls.empty() && ahead.hits.empty() && projectile_.pellet.blocked_at < 0) return true;
    Attack attack(context_, WeaponBlow(context_.rules, projectile_.weapon, v1::CAUSE_PROJECTILE,
                                       projectile_.credit, projectile_.damage_scale));
    const auto approach = [&](const HitboxHit& hit, const Approach& along_arc) {
      return views.ApproachTo(context_.actors[hit.slot], TimeWithin(step, hit.distance), along_arc);
    };
    // A shot's projectiles fly one after another, so they can share its entry.
    const auto shot = [&]() -> ShotCue& {
      return context_.results.ContinueShot(projectile_.credit, weapon(), projectile_.origin);
    };
    std::optional<PelletStop> stop =
        FollowPellet(context_, attack, projectile_.pellet, step.path, std::move(ahead),
                     {views.AlongArc(step.from_us), approach, shot});
    attack.Finish();
    if (!stop) return true;
    Observe(views, step.path, stop->distance);
    const int64_t time_us = TimeWithin(step, stop->distance);
    const Transform shift =
        stop->body ? views.ArcToWorld(context_.actors[stop->body->slot], time_us) : Transform{};
    stop->normal = Rotate(shift.rotation, stop->normal);
    stop->direction = Rotate(shift.rotation, stop->direction);
    End(DetonationAt(views.InWorld(time_us), shift.ToParent(step.path.ray.At(stop->distance)),
                     *stop));
    return false;
  }

  bool BounceOffFirst(const FlightViews& views, const FlightStep& step, const PathContents& ahead) {
    const WallList& walls = ahead.walls;
    const double blocked = BlockedAfter(projectile_.pellet);
    PelletStop impact{blocked};
    if (!walls.empty() && walls[0].distance <= blocked) {
      impact = {walls[0].distance, walls[0].normal};
    }
    if (const auto obstacle = context_.scene.FirstStruck(ahead.hits, impact.distance)) {
      impact = {obstacle->distance, obstacle->normal, *obstacle};
    } else if (impact.distance > step.path.length) {
      return false;
    }
    const int64_t time_us = TimeWithin(step, impact.distance);
    Observe(views, step.path, impact.distance);
    const Collision collision{step.path, impact, time_us, VelocityAt(projectile_, kind_, time_us)};
    std::vector<Ride> rides = views.RidesAfter(collision, context_.budget);
    Bounce(context_.scene, projectile_, views.InScene(step, collision), context_.budget);
    projectile_.rides = projectile_.resting ? std::vector<Ride>() : std::move(rides);
    AnnounceArc();
    return true;
  }

  void Expire() const {
    const int64_t time_us = projectile_.expires_us;
    const FlightViews views(context_, projectile_);
    Detonation detonation =
        DetonationAt(views.InWorld(time_us), PositionAt(projectile_, kind_, time_us), {});
    if (!projectile_.rides.empty()) {
      // It has met nothing that would say in which frame it is, so it goes off in each.
      detonation.reported_in = detonation.view;
      detonation.view = views.AlongArc(time_us);
    }
    End(detonation);
  }

  Detonation DetonationAt(View view, const Vec3& position, const PelletStop& impact) const {
    const Pellet& pellet = projectile_.pellet;
    return {projectile_.weapon, projectile_.credit, projectile_.damage_scale,
            pellet.index,       position,           impact,
            std::move(view),    pellet.ignored,     pellet.ignored};
  }

  void End(const Detonation& detonation) const {
    Announce(FlightCue::KIND_END, detonation.view.seen_us(), detonation.center);
    if (weapon().blast) Detonate(context_, detonation);
  }

  void Observe(const FlightViews& views, const PelletPath& path, double distance) const {
    if (!context_.results.wants_traces()) return;
    context_.results.AddTrace({projectile_.credit, v1::CAUSE_PROJECTILE, projectile_.pellet.index,
                               path.ray.origin, path.ray.At(distance),
                               views.AlongArc(path.TimeAt(distance))});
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

void Launch(FrameContext& context, const Discharge& discharge, const Ray& aim, Pellet pellet) {
  const auto& kind = std::get<ProjectileRules>(context.rules.weapon(discharge.weapon).delivery);
  HINDSIGHT_ASSERT(PoolLeft(context, kind) > 0);
  context.budget.Charge(LaunchCost(pellet.ignored.size()));
  const auto& [time_us, own_us, drawn] = discharge.view.viewpoint();
  // A grenade has to bounce off obstacles where they really are.
  const DrawnSpan met = kind.bounce ? DrawnSpan{} : drawn;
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
       .own_us = own_us});
  Flight(context, projectile).Announce(FlightCue::KIND_LAUNCH, time_us, aim.origin);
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
