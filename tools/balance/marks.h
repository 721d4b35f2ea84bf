// Where on a target to aim.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/engine/rules/rules.h"

namespace hindsight {

// A point on a target that stands at the origin, and the way to come at it.
struct Mark {
  Index archetype = kNone;
  Vec3 point;
  Vec3 direction;
  // The target's hitboxes.
  std::vector<Shape> shapes;
};

// All the hitboxes that have one set of tags.
struct Zone {
  std::string name;
  // On the real body, unless `is_ball`.
  Mark mark;
  // On a stand-in that is only this zone.
  Mark ball;
  // No line reaches it first, or the rig does not say where its bones are.
  bool is_ball = false;
  // From the middle of the body.
  double off_center = 0;
};

inline constexpr double kBallRadiusMeters = 0.25;

// It adds the stand-ins to the rules' archetypes.
std::vector<Zone> FindZones(Rules& rules, Index target);

// Under a name that cannot clash with a designer's.
Index AddStandIn(Rules& rules, ArchetypeRules archetype);

}  // namespace hindsight
