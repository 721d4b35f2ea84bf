#pragma once

#include "hindsight/v1/commands.pb.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// One shot that has passed every check.
struct Discharge {
  Index weapon = kNone;
  Credit credit;
  Vec3 origin;
  Vec3 aim;
  int64_t time_us = 0;
  double half_angle_degrees = 0;
  double damage_scale = 1;
  double speed_scale = 1;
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
