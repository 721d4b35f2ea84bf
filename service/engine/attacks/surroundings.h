// What is close around a grenade: what stops a short move, holds it in a crack, or pinches it.
#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/attacks/pellets.h"

namespace hindsight {

// One whose centre is further into an obstacle is let out, rather than bounced about inside.
inline constexpr double kDeepestTouchMeters = 0.01;

// Slower than this, two things that lie together differ only by rounding.
inline constexpr double kSlowestPushMetersPerSecond = 0.01;

// Whether a grenade can lie on a surface: one of up to about 45 degrees, or with no gravity, any.
bool IsFloor(const ProjectileRules& kind, const Vec3& normal);

// Nothing if the actor has no pose, or no such hitbox.
std::optional<Transform> BoneOfHitbox(const Scene& scene, const Actor& actor, uint32_t hitbox,
                                      int64_t time_us);

// The gap that a grenade keeps from a surface.
double SkinAt(const Scene& scene, const Vec3& point);

struct LevelStop {
  Vec3 center;
  Vec3 normal;
};
// Where a move is stopped by the level, if it is.
std::optional<LevelStop> StopAtLevel(const Scene& scene, double radius, const Vec3& from,
                                     const Vec3& to);

// What is within a centimetre of a grenade at one time. All that it is given must outlive it.
class Surroundings {
 public:
  Surroundings(const Scene& scene, WorkBudget& budget, const Projectile& projectile,
               const Vec3& center, int64_t time_us);

  struct Obstruction {
    double distance = 0;
    Vec3 normal;
    Vec3 velocity;
    // None for the level.
    LifeHitbox hitbox;
  };
  std::optional<Obstruction> Towards(const Vec3& direction) const;

  // If `surface`, which the grenade is touching, is closing it on another: which of the two it is
  // to let through, and which holds it. It never lets the level or a floor through.
  struct Pinch {
    Obstruction passed;
    Obstruction kept;
  };
  std::optional<Pinch> PinchBy(const Obstruction& surface) const;

  // Straight down, down a wall, or down the crease between two.
  bool CanFall() const;

 private:
  const Scene& scene_;
  WorkBudget& budget_;
  const Projectile& projectile_;
  const ProjectileRules& kind_;
  Vec3 center_;
  int64_t time_us_;
};

// Forgets what pinched it, once it is clear of that.
void ReleaseIfClear(const Scene& scene, Projectile& projectile, const Vec3& center);

}  // namespace hindsight
