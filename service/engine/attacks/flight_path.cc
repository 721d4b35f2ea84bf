#include "service/engine/attacks/flight_path.h"

namespace hindsight {
namespace {

// A chord that is any shorter stands for no movement at all.
constexpr double kShortestChord = 1e-12;

Vec3 OnArc(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us) {
  const double t = Seconds(time_us - projectile.arc_us);
  return projectile.arc_position + (projectile.arc_velocity + kind.acceleration * (t / 2)) * t;
}

int64_t ChordStartUs(const Projectile& projectile, int64_t time_us) {
  return time_us - (time_us - projectile.arc_us) % kFlightStepUs;
}

}  // namespace

FlightStep StepOfArc(const Projectile& projectile, const ProjectileRules& kind, int64_t from_us,
                     int64_t until_us) {
  HINDSIGHT_ASSERT(projectile.arc_us <= from_us && from_us <= until_us);
  const int64_t start_us = ChordStartUs(projectile, from_us);
  const int64_t to_us = std::min(start_us + kFlightStepUs, until_us);
  const Vec3 start = OnArc(projectile, kind, start_us);
  const Vec3 end = OnArc(projectile, kind, start_us + kFlightStepUs);
  const double chord = Distance(start, end);
  const auto distance_at = [&](int64_t time_us) {
    return chord * (static_cast<double>(time_us - start_us) / kFlightStepUs);
  };
  return {.path = {.ray = RayThrough(start, end),
                   .length = distance_at(to_us),
                   .radius = kind.radius,
                   .start_us = start_us,
                   .us_per_length = chord > kShortestChord ? kFlightStepUs / chord : 0},
          .from_us = from_us,
          .to_us = to_us,
          .flown = distance_at(from_us),
          .finished_length = to_us == start_us + kFlightStepUs ? chord : 0};
}

FlightStep StepBetween(const Rules& rules, const Vec3& from, const Vec3& to, int64_t from_us,
                       int64_t to_us, double radius) {
  const double shortest = 100 * Epsilon(from);
  const bool moves = Distance(from, to) > shortest;
  const double length = moves ? Distance(from, to) : shortest;
  return {.path = {.ray = moves ? RayThrough(from, to) : Ray{from, rules.up},
                   .length = length,
                   .radius = radius,
                   .start_us = from_us,
                   .us_per_length = static_cast<double>(to_us - from_us) / length},
          .from_us = from_us,
          .to_us = to_us};
}

Vec3 PositionAt(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us) {
  if (projectile.resting) return projectile.arc_position;
  const int64_t start_us = ChordStartUs(projectile, time_us);
  return Lerp(OnArc(projectile, kind, start_us), OnArc(projectile, kind, start_us + kFlightStepUs),
              static_cast<double>(time_us - start_us) / kFlightStepUs);
}

Vec3 VelocityAt(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us) {
  return projectile.arc_velocity + kind.acceleration * Seconds(time_us - projectile.arc_us);
}

}  // namespace hindsight
