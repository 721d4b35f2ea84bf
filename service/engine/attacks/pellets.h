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
};

// Where on its path a pellet stopped.
struct PelletStop {
  double distance = 0;
  Vec3 normal;
  // The hitbox that it stopped in, if any.
  std::optional<HitboxHit> body;
  // The way that it was going, if it struck that body.
  Vec3 direction;
  // As in the HitOutcome on that body.
  uint64_t guarded_by = 0;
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

// Strikes bodies and walls in order until one stops the pellet. Impacts go to the entry that `shot`
// returns.
std::optional<PelletStop> FollowPellet(FrameContext& context, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, PathContents ahead,
                                       absl::FunctionRef<ShotCue&()> shot);

// How far along a path the game's own level stops the pellet. Infinity if nowhere.
double BlockedAfter(const Pellet& pellet);

}  // namespace hindsight
