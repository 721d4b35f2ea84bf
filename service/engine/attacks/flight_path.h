// Where a projectile's arc takes it.
#pragma once

#include <cstdint>

#include "service/engine/attacks/pellets.h"

namespace hindsight {

// An arc is flown as chords this long, counted from its start and so the same at any tick rate. In
// Earth's gravity a chord is never 0.13 mm off the parabola.
inline constexpr int64_t kFlightStepUs = 10'000;

// Some of one chord.
struct FlightStep {
  // From the start of the chord to the end of the step.
  PelletPath path;
  int64_t from_us = 0;
  int64_t to_us = 0;
  // How far along the path the step starts.
  double flown = 0;
  // The chord's length if the step ends it, and otherwise 0.
  double finished_length = 0;
};

// The rest of the chord that `from_us` is on, or as much of it as comes before `until_us`.
FlightStep StepOfArc(const Projectile& projectile, const ProjectileRules& kind, int64_t from_us,
                     int64_t until_us);

// A step between any two points. If they are one, it still has a tiny length, since a hit's time is
// told by its distance.
FlightStep StepBetween(const Rules& rules, const Vec3& from, const Vec3& to, int64_t from_us,
                       int64_t to_us, double radius);

// On the chords, where all its collisions were tested.
Vec3 PositionAt(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us);
Vec3 VelocityAt(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us);

// Undoes its flight since a time on its present arc.
void TakeBack(Projectile& projectile, const ProjectileRules& kind, int64_t time_us);
inline uint64_t TakeBackCost(int64_t span_us) {
  return kFlightStepCost * static_cast<uint64_t>(span_us / kFlightStepUs);
}

// Starts a new arc in mid-air, at the time that it has reached.
void Turn(Projectile& projectile, const ProjectileRules& kind, const Vec3& velocity);

}  // namespace hindsight
