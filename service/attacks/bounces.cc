#include "service/attacks/bounces.h"

namespace hindsight {
namespace {

// One that is wedged in a crack would otherwise rattle there for ever.
constexpr uint32_t kMostBounces = 64;

// Of a point on an obstacle, over the move that brought it to `time_us`.
Vec3 SurfaceVelocity(const World& world, const PartHit& hit, const Vec3& point, int64_t time_us) {
  const Track& track = world.history.track(hit.slot);
  if (!track.Covers(time_us - 1)) return {};
  const Stretch stretch = track.StretchAt(time_us - 1);
  const auto bone_at = [&](double blend) {
    return PosedBody(track.body(), stretch, blend).BoneInWorld(track.body().parts()[hit.part].bone);
  };
  const Vec3 local = bone_at(stretch.BlendAt(time_us)).ToLocal(point);
  return (bone_at(1).ToParent(local) - bone_at(0).ToParent(local)) *
         (1e6 / static_cast<double>(stretch.end_us - stretch.begin_us));
}

std::optional<Transform> BoneOfPart(const World& world, const Actor& actor, uint32_t part,
                                    int64_t time_us) {
  const std::optional<PosedBody> pose = world.PoseAt(actor, time_us);
  if (!pose || part >= pose->body().parts().size()) return std::nullopt;
  return pose->BoneInWorld(pose->body().parts()[part].bone);
}

}  // namespace

void Bounce(const World& world, Projectile& projectile, const ProjectileRules& kind,
            int64_t time_us, const Vec3& position, const PelletStop& impact) {
  const ProjectileRules::Bounce bounce = kind.bounce.value_or(ProjectileRules::Bounce{});
  const Vec3& normal = impact.normal;
  const Vec3 carried =
      impact.body ? SurfaceVelocity(world, *impact.body, position, time_us) : Vec3{};
  const double seconds = static_cast<double>(time_us - projectile.arc_us) / 1e6;
  const Vec3 incoming = projectile.arc_velocity + kind.acceleration * seconds - carried;
  const Vec3 along = Across(incoming, normal) * (1 - bounce.friction);
  const double away = std::max(-Dot(incoming, normal), 0.0) * bounce.restitution;
  const double pressed = std::max(-Dot(kind.acceleration, normal), 0.0);
  const bool on_floor = pressed >= 0.7 * Length(kind.acceleration);
  projectile.resting = ++projectile.bounces >= kMostBounces ||
                       (on_floor && Length(along + normal * away) < bounce.rest_speed);
  projectile.flown_us = projectile.arc_us = time_us;
  projectile.arc_position = position;
  // It always leaves fast enough to stay off the surface for a step, so it rolls in small hops.
  projectile.arc_velocity =
      carried + along + normal * std::max(away, pressed * (kFlightStepUs / 1e6));
  // The game traced only the first arc.
  projectile.pellet.blocked_at = -1;
  if (!projectile.resting || !impact.body) return;
  const Actor& obstacle = world.state.actors[impact.body->slot];
  if (const auto bone = BoneOfPart(world, obstacle, impact.body->part, time_us)) {
    projectile.perch = {obstacle.id, obstacle.serial, impact.body->part, bone->ToLocal(position)};
  }
}

bool Rest(World& world, Projectile& projectile, int64_t until_us) {
  const Perch perch = projectile.perch;
  const Actor* obstacle = world.Find(Credit{perch.actor_id, perch.serial});
  projectile.flown_us = obstacle != nullptr
                            ? std::clamp(obstacle->ended_us, projectile.flown_us, until_us)
                            : until_us;
  if (perch.actor_id == 0) return true;
  if (obstacle != nullptr) {
    const auto bone = BoneOfPart(world, *obstacle, perch.part, projectile.flown_us);
    if (bone && InRange(bone->ToParent(perch.position) / 2))
      projectile.arc_position = bone->ToParent(perch.position);
    if (obstacle->ended_us >= until_us) return true;
  }
  projectile.resting = false;
  projectile.perch = {};
  projectile.bounces = 0;
  projectile.arc_us = projectile.flown_us;
  projectile.arc_velocity = {};
  return false;
}

}  // namespace hindsight
