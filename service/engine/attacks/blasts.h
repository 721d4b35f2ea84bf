#pragma once

#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/request.h"

namespace hindsight {

// A pellet or projectile where it ends, or anything else that acts on all around a point.
struct Detonation {
  Index weapon = kNone;
  Credit credit;
  Source source;
  double damage_scale = 1;
  uint32_t pellet = 0;
  Vec3 center;
  // How far its shot went. Nothing for an area.
  std::optional<double> travelled;
  // What it went off on, if anything.
  PelletStop impact;
  View view;
  // Ids, each list in order: of those that it spares, and of obstacles that it sees through.
  std::span<const uint32_t> spared;
  std::span<const uint32_t> no_cover;
  // Where its victims really are, if that is not where `view` has them.
  std::optional<View> reported_in;
};

// Sets off the weapon's blast, and leaves its areas, if it has either.
void Detonate(FrameContext& context, const Detonation& detonation);

// Gives `visit` each living actor that `wants` and that the detonation has a line to, in TieOrder.
// Its `weapon` is not used.
void ForEachInReach(FrameContext& context, const Detonation& detonation, const BlastRules& reach,
                    absl::FunctionRef<bool(const Actor&, const Contact&)> wants,
                    absl::FunctionRef<void(Actor&, const Contact&)> visit);

std::optional<Refusal> Explode(Request& request);

}  // namespace hindsight
