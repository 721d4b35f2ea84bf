#include "service/engine/attacks/flight_path.h"

namespace hindsight {
namespace {

// A chord that is any shorter stands for no movement at all.
constexpr double kShortestChord = 1e-12;

// With a drag of k, and x for k t, an arc is
//
//   velocity = v e^-x + a t f(x),  position = p + v t f(x) + a t^2 g(x),
//
// where f(x) = (1 - e^-x) / x and g(x) = (1 - f(x)) / x.
struct DragTerms {
  double decay = 1;
  double f = 1;
  double g = 0.5;
};

DragTerms DragTermsAt(double x) {
  // Below this, the subtractions would lose more digits than the series does.
  constexpr double kSmall = 1e-3;
  if (x < kSmall) {
    const double g = (1 - x / 3 * (1 - x / 4 * (1 - x / 5))) / 2;
    const double f = 1 - x * g;
    return {1 - x * f, f, g};
  }
  const double decay = Power(std::numbers::e, -x);
  const double f = (1 - decay) / x;
  return {decay, f, (1 - f) / x};
}

Vec3 OnArc(const Projectile& projectile, const ProjectileRules& kind, int64_t time_us) {
  const double t = Seconds(time_us - projectile.arc_us);
  const DragTerms terms = DragTermsAt(kind.drag * t);
  return projectile.arc_position +
         (projectile.arc_velocity * terms.f + kind.acceleration * (t * terms.g)) * t;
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
  const double t = Seconds(time_us - projectile.arc_us);
  const DragTerms terms = DragTermsAt(kind.drag * t);
  return projectile.arc_velocity * terms.decay + kind.acceleration * (t * terms.f);
}

void TakeBack(Projectile& projectile, const ProjectileRules& kind, int64_t time_us) {
  HINDSIGHT_ASSERT(!projectile.resting && time_us <= projectile.flown_us);
  double flown_since = 0;
  for (int64_t from_us = time_us; from_us < projectile.flown_us;) {
    const FlightStep step = StepOfArc(projectile, kind, from_us, projectile.flown_us);
    flown_since += step.finished_length;
    from_us = step.to_us;
  }
  projectile.flown_us = time_us;
  projectile.pellet.travelled = std::max(projectile.pellet.travelled - flown_since, 0.0);
}

void Turn(Projectile& projectile, const ProjectileRules& kind, const Vec3& velocity) {
  HINDSIGHT_ASSERT(!projectile.resting);
  const int64_t time_us = projectile.flown_us;
  projectile.pellet.travelled += StepOfArc(projectile, kind, time_us, time_us).flown;
  projectile.arc_position = PositionAt(projectile, kind, time_us);
  projectile.arc_velocity = velocity;
  projectile.arc_us = time_us;
  // The game traced only the first arc.
  projectile.pellet.blocked_at = -1;
  projectile.rides.clear();
}

}  // namespace hindsight
