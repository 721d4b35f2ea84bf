#include "service/engine/attacks/flight.h"

#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/homing.h"
#include "service/engine/attacks/pushes.h"
#include "service/engine/attacks/resting.h"
#include "service/engine/attacks/surroundings.h"
#include "service/engine/attacks/touches.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

int64_t TimeWithin(const FlightStep& step, double distance) {
  return std::clamp(step.path.TimeAt(distance), step.from_us, step.to_us);
}

}  // namespace

bool Flight::Advance() {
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

void Flight::Vanish() const {
  AnnounceEnd(context_.clock.now_us, PositionAt(projectile_, kind_, projectile_.flown_us));
}

int64_t Flight::RewindTo(int64_t seen_us) {
  const int64_t earliest_us = std::max(projectile_.arc_us, context_.clock.horizon_us + 1);
  const int64_t time_us = std::min(std::max(seen_us, earliest_us), projectile_.flown_us);
  if (projectile_.resting) return time_us;
  context_.budget.Charge(TakeBackCost(projectile_.flown_us - time_us));
  TakeBack(projectile_, kind_, time_us);
  // The walls that it paid for since then are ahead of it again.
  Pellet& pellet = projectile_.pellet;
  pellet.paid_until = std::min(pellet.paid_until, pellet.travelled);
  return time_us;
}

void Flight::SetOff(const View& view) {
  const int64_t time_us = RewindTo(view.seen_us());
  const Vec3 position = projectile_.resting ? RestingPlaceAt(context_.scene, projectile_, time_us)
                                            : PositionAt(projectile_, kind_, time_us);
  // One that has waited for work until history has lost its moment goes off in the player's.
  const bool is_overdue = time_us <= context_.clock.horizon_us;
  if (!InRange(position / 2)) return Vanish();
  if (!projectile_.rides.empty() && !is_overdue) return EndInMidAir(time_us);
  End(DetonationAt(is_overdue ? view : view.At(time_us), position, {}));
}

void Flight::AnnounceArc() const {
  AnnounceArc(projectile_.resting ? FlightCue::KIND_REST : FlightCue::KIND_BOUNCE);
}

void Flight::AnnounceArc(FlightCue::Kind kind) const {
  FlightCue& cue =
      context_.results.AddFlight(kind, projectile_, projectile_.arc_us, projectile_.arc_position);
  if (kind != FlightCue::KIND_REST) {
    ToWire(projectile_.arc_velocity, cue.mutable_velocity());
    ToWire(kind_.acceleration, cue.mutable_acceleration());
    cue.set_drag(kind_.drag);
    return;
  }
  const Attachment& attachment = projectile_.attachment;
  cue.set_carrier_id(attachment.actor_id);
  const Actor* carrier = context_.actors.Find(Credit{attachment.actor_id, attachment.serial});
  if (projectile_.stuck && carrier != nullptr) {
    cue.set_hitbox(HitboxOf(context_.rules, *carrier, attachment.hitbox).name);
  }
}

// Each step is a task of its own, so a flight can be put off between any two.
bool Flight::Fly() {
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
    if (projectile_.resting && !Rest(until_us)) return false;
    if (!projectile_.resting && !Step(until_us)) return false;
  } while (projectile_.flown_us < until_us);
  if (until_us < projectile_.expires_us) return true;
  EndInMidAir(projectile_.expires_us);
  return false;
}

bool Flight::Rest(int64_t until_us) {
  const int64_t from_us = projectile_.flown_us;
  const bool stays = AdvanceResting(context_.scene, projectile_, until_us, context_.budget);
  if (!stays || PushIfMet(context_, projectile_, from_us)) {
    AnnounceArc();
    return true;
  }
  std::optional<Tread> tread = FindTread(context_, projectile_, from_us, Bodies::kAll);
  return !tread || Meet(FlightViews(context_, projectile_), tread->step,
                        {.hits = std::move(tread->hits)}) != Progress::kHasEnded;
}

bool Flight::Step(int64_t until_us) {
  if (projectile_.flown_us >= projectile_.steers_us && Steer(context_, projectile_)) {
    AnnounceArc(FlightCue::KIND_STEER);
  }
  const FlightStep step = StepOfArc(projectile_, kind_, projectile_.flown_us,
                                    std::min(until_us, projectile_.steers_us));
  const PelletPath& path = step.path;
  if (!InRange(path.ray.origin / 2)) {
    AnnounceEnd(projectile_.flown_us, path.ray.origin);
    return false;
  }
  const FlightViews views(context_, projectile_);
  HitboxHits hits = FindTouches(views, projectile_, step, Bodies::kAll, context_.budget);
  WallList walls = WallsAhead(context_.scene, weapon(), projectile_.pellet, path, context_.budget);
  const Progress progress = Meet(views, step, {std::move(walls), std::move(hits)});
  if (progress != Progress::kFliesOn) return progress == Progress::kHasNewArc;
  Observe(views, path, std::nullopt);
  projectile_.flown_us = step.to_us;
  projectile_.pellet.travelled += step.finished_length;
  return true;
}

Flight::Progress Flight::Meet(const FlightViews& views, const FlightStep& step,
                              PathContents ahead) {
  if (ahead.walls.empty() && ahead.hits.empty() && projectile_.pellet.blocked_at < 0) {
    return Progress::kFliesOn;
  }
  Attack attack(context_,
                WeaponBlow(context_.rules, projectile_.weapon, v1::CAUSE_PROJECTILE,
                           projectile_.credit, projectile_.source, projectile_.damage_scale));
  const auto approach = [&](const HitboxHit& hit, const Approach& along_arc) {
    return views.ApproachTo(context_.actors[hit.slot], TimeWithin(step, hit.distance), along_arc);
  };
  // A shot's projectiles fly one after another, so they can share its entry.
  const auto shot = [&]() -> ShotCue& {
    return context_.results.ContinueShot(projectile_.credit, weapon(), projectile_.origin);
  };
  const std::optional<PelletStop> stop =
      FollowPellet(context_, attack, projectile_.pellet, step.path, ahead,
                   {views.AlongArc(step.from_us), approach, shot});
  attack.Finish();
  if (!stop) return Progress::kFliesOn;
  Observe(views, step.path, stop);
  if (stop->response == Response::kStop) {
    StopAt(views, step, *stop);
    return Progress::kHasEnded;
  }
  BounceOrStick(views, step, *stop);
  return Progress::kHasNewArc;
}

void Flight::BounceOrStick(const FlightViews& views, const FlightStep& step,
                           const PelletStop& impact) {
  const int64_t time_us = TimeWithin(step, impact.distance);
  const Collision collision{step.path, impact, time_us, VelocityAt(projectile_, kind_, time_us)};
  std::vector<Ride> rides = views.RidesAfter(collision, context_.budget);
  if (impact.response == Response::kStick) {
    Stick(context_.scene, projectile_, views.InScene(step, collision));
  } else {
    Bounce(context_.scene, projectile_, views.InScene(step, collision), context_.budget);
  }
  projectile_.pellet.travelled += std::max(impact.distance, 0.0);
  projectile_.rides = projectile_.resting ? std::vector<Ride>() : std::move(rides);
  AnnounceArc();
}

void Flight::StopAt(const FlightViews& views, const FlightStep& step, PelletStop stop) const {
  const int64_t time_us = TimeWithin(step, stop.distance);
  const Transform shift =
      stop.body ? views.ArcToWorld(context_.actors[stop.body->slot], time_us) : Transform{};
  stop.normal = Rotate(shift.rotation, stop.normal);
  stop.direction = Rotate(shift.rotation, stop.direction);
  End(DetonationAt(views.InWorld(time_us), shift.ToParent(step.path.ray.At(stop.distance)), stop));
}

void Flight::EndInMidAir(int64_t time_us) const {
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

Detonation Flight::DetonationAt(View view, const Vec3& position, const PelletStop& impact) const {
  const Pellet& pellet = projectile_.pellet;
  return {.weapon = projectile_.weapon,
          .credit = projectile_.credit,
          .source = projectile_.source,
          .damage_scale = projectile_.damage_scale,
          .pellet = pellet.index,
          .center = position,
          .travelled = pellet.travelled + impact.distance,
          .impact = impact,
          .view = std::move(view),
          .spared = pellet.ignored,
          .no_cover = pellet.ignored};
}

void Flight::End(const Detonation& detonation) const {
  AnnounceEnd(detonation.view.seen_us(), detonation.center);
  Detonate(context_, detonation);
}

void Flight::AnnounceEnd(int64_t time_us, const Vec3& position) const {
  context_.results.AddFlight(FlightCue::KIND_END, projectile_, time_us, position);
}

void Flight::Observe(const FlightViews& views, const PelletPath& path,
                     const std::optional<PelletStop>& stop) const {
  TraceObserver* observer = context_.results.observer();
  if (observer == nullptr) return;
  const double distance = stop ? stop->distance : path.length;
  observer->OnTrace({.credit = projectile_.credit,
                     .kind = Trace::Kind::kFlightStep,
                     .weapon = projectile_.weapon,
                     .from = path.ray.origin,
                     .to = path.ray.At(distance),
                     .view = views.AlongArc(path.TimeAt(distance)),
                     .radius = path.radius,
                     .pellet = projectile_.pellet.index,
                     .obstruction = stop ? std::optional(stop->obstruction()) : std::nullopt,
                     .projectile_id = projectile_.id,
                     .duration_us = path.TimeAt(distance) - path.start_us});
}

}  // namespace hindsight
