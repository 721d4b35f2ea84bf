// A frame's cosmetics as small packets for the game to relay to one player.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/cosmetics.pb.h"

namespace hindsight::sdk {

struct PacketOptions {
  // This player's own shots come with no muzzle flash or origin, since its client predicted them.
  uint32_t player_id = 0;
  // Positions are rounded to a hundredth of this.
  double units_per_meter = 1;
  // At least 256.
  size_t max_packet_bytes = 1200;
  // Whether the player may know of something at `point` that concerns `actor_id` (0: nobody).
  // `point` is null for an action, reaction or death. Each origin, impact and tracer is asked about
  // on its own, and no refused point is in the packets. An admitted impact still names its shooter
  // and cue, and an admitted flight has its velocity. Unset admits everything.
  std::function<bool(const v1::Vec3* point, uint32_t actor_id)> is_relevant;
};

// An impact takes 11 bytes, with its normal to about 3 degrees. Each packet decodes on its own, so
// they can be sent unreliably. Command ids are kept only in the player's own events, and recoil is
// left out.
absl::StatusOr<std::vector<std::string>> PackCosmetics(const v1::CosmeticBatch& batch,
                                                       const PacketOptions& options);

// Adds a packet's events to `batch`. Any bytes are safe to pass.
absl::Status UnpackCosmetics(const std::string& packet, double units_per_meter,
                             v1::CosmeticBatch& batch);

}  // namespace hindsight::sdk
