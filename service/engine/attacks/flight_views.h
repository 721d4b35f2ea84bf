// How a projectile sees the scene.
//
// It meets the world along its arc. A rider's projectile meets those aboard as if the carrier had
// stood still since the launch, and had lent it no speed. So it flies where it was aimed, for both.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/discharge.h"

namespace hindsight {

// Notes what the shooter rides, for a projectile that is being launched.
std::vector<Ride> RidesOf(const Discharge& discharge, const ProjectileRules& kind);

// Part of a step, carried to where a carrier really was meanwhile.
struct Leg {
  Slot carrier = 0;
  FlightStep step;
  // From the scene to the arc's space, at the start.
  Quat to_arc;
};
using Legs = absl::InlinedVector<Leg, 2>;

// It is valid while the projectile's rides stay as they are.
class FlightViews {
 public:
  FlightViews(const FrameContext& context, const Projectile& projectile);

  const Scene& scene() const { return scene_; }
  const DrawnSpan& drawn() const { return drawn_; }

  // In the space that the arc is in.
  View AlongArc(int64_t time_us) const;
  // With each carrier where it is, or where the shooter had it if that is later.
  View InWorld(int64_t time_us) const;
  // From the first to the second, for what is at this actor.
  Transform ArcToWorld(const Actor& actor, int64_t time_us) const;
  // How it comes at an actor, given how it does along the arc. One who is aboard does not feel the
  // speed that the carrier lent it.
  Approach ApproachTo(const Actor& actor, int64_t time_us, const Approach& along_arc) const;

  // For each carrier, in order of time.
  Legs LegsOf(const FlightStep& step) const;
  // A collision on this step of the arc, carried to where its obstacle really is.
  Collision InScene(const FlightStep& step, const Collision& collision) const;
  // For the arc that starts there. A grenade that has bounced off something aboard has one path
  // from then on. So has one that has bounced off the world, unless it is still over a carrier, as
  // in a lift's shaft.
  std::vector<Ride> RidesAfter(const Collision& collision, WorkBudget& budget) const;

 private:
  // A ride whose carrier is still in the match.
  struct LiveRide {
    const Actor* carrier;
    const Ride* ride;
  };

  // The one that an actor is aboard. Null for none.
  const LiveRide* RideOf(const Actor& actor, int64_t time_us) const;
  Transform PlacementOf(const Ride& ride, int64_t time_us) const;

  const Scene& scene_;
  const Projectile& projectile_;
  DrawnSpan drawn_;
  absl::InlinedVector<LiveRide, 2> rides_;
};

}  // namespace hindsight
