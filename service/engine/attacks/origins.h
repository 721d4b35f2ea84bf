// Where a shot may start. docs/fairness.md#origin gives the reasons.
#pragma once

#include <optional>
#include <span>

#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// In this frame. BAD_ORIGIN, if the actor has no pose yet.
std::optional<Refusal> FindEye(const FrameContext& context, const Actor& actor, Vec3& eye);

struct Muzzle {
  Vec3 origin;
  // It is a player's word, and is not simply the eye.
  bool is_claimed = false;
};

// BAD_ORIGIN. With no claim, the origin is the shooter's eye.
std::optional<Refusal> ChooseMuzzle(FrameContext& context, const Actor& shooter, const View& view,
                                    const std::optional<Vec3>& claim,
                                    std::span<const uint32_t> ignored, Muzzle& muzzle);

}  // namespace hindsight
