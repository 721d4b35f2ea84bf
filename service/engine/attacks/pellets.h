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
    return start_us +
           static_cast<int64_t>(std::ceil(std::min(distance, length) * us_per_length - 1e-6));
  }
};

// Where on its path a pellet stopped.
struct PelletStop {
  double distance = 0;
  Vec3 normal;
  // The hitbox that it stopped in, if any.
  std::optional<PartHit> body;
  // The way that it was going, if it struck that body.
  Vec3 direction;
  // As in the Landing on that body.
  uint64_t guarded_by = 0;
};

// The walls along the path that the pellet has yet to meet, nearest first. Those behind one that is
// sure to stop it may be left out. Valid until the next call.
std::span<const Wall> WallsAhead(World& world, const WeaponRules& weapon, const Pellet& pellet,
                                 const PelletPath& path);

// Strikes bodies and walls in turn until one stops the pellet. `walls` is WallsAhead's answer, and
// `hits` has the parts that the path enters. Impacts go to the entry that `shot` returns.
std::optional<PelletStop> FollowPellet(World& world, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, std::span<const Wall> walls,
                                       std::vector<PartHit>& hits,
                                       absl::FunctionRef<v1::CosmeticBatch::Shot&()> shot);

// How far along a path the game's own level stops the pellet. Infinity if nowhere.
double BlockedAfter(const Pellet& pellet);

void AddImpact(v1::CosmeticBatch::Shot& shot, const Vec3& point, const Vec3& normal,
               const std::string& surface, uint32_t actor_id);

v1::CosmeticBatch::Shot& AddShot(World& world, const Credit& credit, const WeaponRules& weapon,
                                 const Vec3& origin);

}  // namespace hindsight
