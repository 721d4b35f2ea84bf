// Where a shot may start. docs/fairness.md#origin gives the reasons.
#pragma once

#include <optional>
#include <span>

#include "service/engine/attacks/request.h"

namespace hindsight {

// In this frame. BAD_ORIGIN, if the actor has no pose yet.
std::optional<Refusal> FindEye(const FrameContext& context, const Actor& actor, Vec3& eye);

struct Muzzle {
  Vec3 origin;
  // What the origin belongs to.
  View view;
  // It is a player's word, and is not simply the eye.
  bool is_claimed = false;
};

// BAD_ORIGIN. `muzzle` comes with the request's view. With no claim, its origin becomes the eye.
std::optional<Refusal> ChooseMuzzle(const Request& request, const std::optional<Vec3>& claim,
                                    std::span<const uint32_t> ignored, Muzzle& muzzle);

}  // namespace hindsight
