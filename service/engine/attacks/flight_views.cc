#include "service/engine/attacks/flight_views.h"

#include "service/engine/attacks/fairness.h"
#include "service/engine/attacks/surroundings.h"

namespace hindsight {

std::vector<Ride> RidesOf(const Discharge& discharge, const ProjectileRules& kind) {
  const Scene& scene = discharge.view.scene();
  const int64_t own_us = discharge.view.viewpoint().own_us;
  const Actor* shooter = scene.actors().Find(discharge.credit);
  const std::optional<PosedBody> pose =
      shooter != nullptr ? scene.PoseAt(*shooter, own_us) : std::nullopt;
  const Vec3 seat = pose ? pose->root().position : discharge.origin;
  std::vector<Ride> rides;
  for (const CarrierFrame& frame : discharge.view.frames()) {
    const Actor& carrier = scene.actors()[frame.carrier];
    const Vec3 velocity = scene.PointVelocity(carrier, kRootBone, seat, own_us);
    rides.push_back({carrier.id, carrier.serial, frame.placement.position, frame.placement.rotation,
                     velocity * kind.inherit_velocity});
  }
  return rides;
}

FlightViews::FlightViews(const FrameContext& context, const Projectile& projectile)
    : scene_(context.scene),
      projectile_(projectile),
      drawn_(DrawnSpanOf(context, projectile.drawn_from_us, projectile.drawn_to_us)) {
  for (const Ride& ride : projectile.rides) {
    const Actor* carrier = scene_.actors().Find(Credit{ride.actor_id, ride.serial});
    if (carrier != nullptr) rides_.push_back({carrier, &ride});
  }
}

Transform FlightViews::PlacementOf(const Ride& ride, int64_t time_us) const {
  return {ride.position + ride.inherited_velocity * Seconds(time_us - projectile_.arc_us),
          ride.rotation};
}

View FlightViews::AlongArc(int64_t time_us) const {
  if (rides_.empty()) return {scene_, {time_us, time_us, drawn_}, {}};
  CarrierFrames frames;
  for (const auto& [carrier, ride] : rides_) {
    frames.push_back({scene_.actors().SlotOf(*carrier), PlacementOf(*ride, time_us)});
  }
  return {scene_, {time_us, time_us, drawn_}, std::move(frames)};
}

View FlightViews::InWorld(int64_t time_us) const {
  if (rides_.empty()) {
    return View::Of(scene_, scene_.actors().Find(projectile_.credit), {time_us, time_us, drawn_});
  }
  const int64_t own_us = std::max(time_us, projectile_.own_us);
  CarrierFrames frames;
  for (const auto& [carrier, ride] : rides_) {
    const std::optional<PosedBody> pose = scene_.PoseAt(*carrier, own_us, drawn_);
    if (pose) frames.push_back({scene_.actors().SlotOf(*carrier), pose->root()});
  }
  return {scene_, {time_us, own_us, drawn_}, std::move(frames)};
}

Transform FlightViews::ArcToWorld(const Actor& actor, int64_t time_us) const {
  if (rides_.empty()) return {};
  return AlongArc(time_us).ShiftTo(InWorld(time_us), actor);
}

const FlightViews::LiveRide* FlightViews::RideOf(const Actor& actor, int64_t time_us) const {
  if (rides_.empty()) return nullptr;
  const View view = AlongArc(time_us);
  const CarrierFrame* frame = view.FrameOf(actor);
  return frame != nullptr ? &rides_[frame - view.frames().data()] : nullptr;
}

Approach FlightViews::ApproachTo(const Actor& actor, int64_t time_us,
                                 const Approach& along_arc) const {
  const LiveRide* live = RideOf(actor, time_us);
  if (live == nullptr) return along_arc;
  Approach approach{along_arc.direction, along_arc.distance, ArcToWorld(actor, time_us)};
  const Vec3& lent = live->ride->inherited_velocity;
  if (lent == Vec3{}) return approach;
  const ProjectileRules& kind = KindOf(scene_.rules(), projectile_);
  const Vec3 origin = projectile_.origin + lent * Seconds(time_us - projectile_.arc_us);
  approach.direction =
      UnitVector(VelocityAt(projectile_, kind, time_us) - lent).value_or(along_arc.direction);
  approach.distance = Distance(origin, PositionAt(projectile_, kind, time_us));
  return approach;
}

Legs FlightViews::LegsOf(const FlightStep& step) const {
  const PelletPath& path = step.path;
  Legs legs;
  for (const LiveRide& live : rides_) {
    const auto add_leg = [&](const Motion& motion, int64_t from_us, int64_t to_us) {
      const auto carried = [&](int64_t time_us) {
        const Vec3 aboard =
            PlacementOf(*live.ride, time_us).ToLocal(path.ray.At(path.DistanceAt(time_us)));
        return motion.At(time_us).root().ToParent(aboard);
      };
      legs.push_back({scene_.actors().SlotOf(*live.carrier),
                      StepBetween(scene_.rules(), carried(from_us), carried(to_us), from_us, to_us,
                                  path.radius),
                      live.ride->rotation * Inverse(motion.At(from_us).root().rotation)});
    };
    scene_.ForEachMotion(*live.carrier, step.from_us, step.to_us, add_leg, drawn_);
  }
  return legs;
}

Collision FlightViews::InScene(const FlightStep& step, const Collision& collision) const {
  const std::optional<HitboxHit>& body = collision.impact.body;
  const LiveRide* live = body ? RideOf(scene_.actors()[body->slot], step.from_us) : nullptr;
  if (live == nullptr) return collision;
  const auto& [carrier, ride] = *live;

  for (const Leg& leg : LegsOf(step)) {
    if (leg.carrier != scene_.actors().SlotOf(*carrier) || leg.step.to_us < collision.time_us) {
      continue;
    }
    const PelletPath& path = leg.step.path;
    const double distance = path.DistanceAbreastOf(step.path, collision.impact.distance);
    const Quat to_scene = Inverse(leg.to_arc);
    const Vec3 carried =
        scene_.PointVelocity(*carrier, kRootBone, path.ray.At(distance), collision.time_us);
    return {path,
            {distance, Rotate(to_scene, collision.impact.normal), body},
            collision.time_us,
            Rotate(to_scene, collision.velocity - ride->inherited_velocity) + carried};
  }
  return collision;
}

std::vector<Ride> FlightViews::RidesAfter(const Collision& collision, WorkBudget& budget) const {
  const ProjectileRules& kind = KindOf(scene_.rules(), projectile_);
  const auto& [path, impact, time_us, velocity] = collision;
  const std::optional<Vec3> down = UnitVector(kind.acceleration);
  if (rides_.empty() || !down || IsFloor(kind, impact.normal)) return {};
  if (impact.body && RideOf(scene_.actors()[impact.body->slot], time_us) != nullptr) return {};

  constexpr double kHighestOverDeckMeters = 5;
  const double height = kHighestOverDeckMeters * scene_.rules().units_per_meter;
  const Ray plumb{path.ray.At(impact.distance) + impact.normal * kind.radius, *down};
  const View view = AlongArc(time_us);
  const auto is_deck = [&](const Actor& actor) {
    return ArchetypeOf(scene_.rules(), actor).obstacle && view.FrameOf(actor) != nullptr;
  };
  if (view.RaycastFirst(plumb, height, is_deck, budget).empty()) return {};

  std::vector<Ride> rides = projectile_.rides;
  for (Ride& ride : rides) ride.position = PlacementOf(ride, time_us).position;
  return rides;
}

}  // namespace hindsight
