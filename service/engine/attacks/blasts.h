#pragma once

#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/request.h"

namespace hindsight {

struct Detonation {
  Index weapon = kNone;
  Credit credit;
  double damage_scale = 1;
  uint32_t pellet = 0;
  Vec3 center;
  // What it went off on, if anything.
  PelletStop impact;
  View view;
  // Ids, each list in order: of those that it spares, and of obstacles that it sees through.
  std::span<const uint32_t> spared;
  std::span<const uint32_t> no_cover;
  // Where its victims really are, if that is not where `view` has them.
  std::optional<View> reported_in;
};

// The weapon must have a blast.
void Detonate(FrameContext& context, const Detonation& detonation);

std::optional<Refusal> Explode(Request& request);

}  // namespace hindsight
