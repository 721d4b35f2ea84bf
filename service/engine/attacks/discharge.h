#pragma once

#include "hindsight/v1/commands.pb.h"
#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// One shot that has passed every check.
struct Discharge {
  Index weapon = kNone;
  Credit credit;
  Source source;
  View view;
  Vec3 origin;
  // A player chose it, so it is held to what the shooter's body has a line to.
  bool is_origin_claimed = false;
  Vec3 aim;
  double half_angle_degrees = 0;
  double damage_scale = 1;
  // With the weapon's own scaling.
  double speed_scale = 1;
  uint32_t target_id = 0;
  Vec3 shooter_velocity;
  // In order.
  std::span<const uint32_t> ignored;
  // The game's own, in place of the spread.
  const google::protobuf::RepeatedPtrField<v1::Fire::Pellet>* pellets = nullptr;
};

// Traces a hitscan weapon's pellets, or launches a projectile weapon's. Those wait for
// AdvanceProjectiles.
void Shoot(FrameContext& context, const Discharge& discharge);

}  // namespace hindsight
