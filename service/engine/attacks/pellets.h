// What a pellet meets along a straight path, which is all of a hitscan shot or one step of a
// flight.
#pragma once

#include "service/engine/effects/attack.h"

namespace hindsight {

struct PelletPath {
  Ray ray;
  double length = 0;
  double radius = 0;
  // When the pellet is at the ray's origin, and how long it takes over each unit of length.
  int64_t start_us = 0;
  double us_per_length = 0;

  int64_t TimeAt(double distance) const {
    const double elapsed_us = std::min(distance, length) * us_per_length;
    return start_us + CeilUs(elapsed_us);
  }
  double DistanceAt(int64_t time_us) const {
    return us_per_length > 0 ? static_cast<double>(time_us - start_us) / us_per_length : 0;
  }
  // Where it is when another path, over the same time, has reached `distance`.
  double DistanceAbreastOf(const PelletPath& other, double distance) const {
    if (us_per_length == 0) return 0;
    const double abreast =
        DistanceAt(other.start_us) + distance * other.us_per_length / us_per_length;
    return std::clamp(abreast, 0.0, length);
  }
};

// Where a pellet left its path: it stopped, bounced or stuck there.
struct PelletStop {
  double distance = 0;
  Vec3 normal;
  // The hitbox that it stopped in, if any.
  std::optional<HitboxHit> body;
  // The way that it was going, if it struck that body.
  Vec3 direction;
  // As in the HitResult on that body.
  uint64_t guarded_by = 0;
  Response response = Response::kStop;
  // The primitive of the level that it stopped in, if any.
  std::optional<uint32_t> primitive;

  Obstruction obstruction() const {
    return {body ? std::optional(body->slot) : std::nullopt, primitive};
  }
};

// The walls along the path that the pellet has yet to meet, nearest first. Those behind one that is
// sure to stop it may be left out.
WallList WallsAhead(const Scene& scene, const WeaponRules& weapon, const Pellet& pellet,
                    const PelletPath& path, WorkBudget& budget);

// What lies on a pellet's path.
struct PathContents {
  WallList walls;
  HitboxHits hits;
};

// How a pellet comes at a body.
struct Approach {
  // In the path's space.
  Vec3 direction;
  // From its origin.
  double distance = 0;
  // From the path's space to where the body is reported.
  Transform to_world;
};

struct PathSetting {
  // What the path is drawn in.
  const View& view;
  // For a hit, given its approach along the path. Only a rider's projectile has another.
  absl::FunctionRef<Approach(const HitboxHit&, const Approach&)> approach;
  // The entry that impacts go to.
  absl::FunctionRef<ShotCue&()> shot;
};

// Strikes bodies and walls in order until the pellet does not go through one. It uses up `ahead`.
std::optional<PelletStop> FollowPellet(FrameContext& context, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, PathContents& ahead,
                                       const PathSetting& setting);

// What FollowPellet would meet.
struct Forecast {
  struct Strike {
    HitboxHit hit;
    // The penetration spent on the way.
    double paid = 0;
  };
  absl::InlinedVector<Strike, 2> strikes;
  // Of its whole way.
  double length = 0;
  double paid = 0;
  bool stops_in_body = false;
};
Forecast ForecastPellet(const Scene& scene, const WeaponRules& weapon, uint32_t team,
                        const Pellet& pellet, const PelletPath& path, PathContents ahead);

// Whether it has been through this hitbox, or through this body if that is no obstacle.
bool HasPierced(const Pellet& pellet, const Actor& actor, uint32_t hitbox);

// How far along a path the game's own level stops the pellet. Infinity if nowhere.
double BlockedAfter(const Pellet& pellet);

}  // namespace hindsight
