#pragma once

#include <vector>

#include "absl/status/status.h"
#include "service/engine/state/world.h"

namespace hindsight {

// A life's last pose before the frames that a resume sends again.
struct Anchor {
  Slot slot = 0;
  int64_t time_us = 0;
  Vec3 position;
  Quat rotation;
  std::vector<float> bones;

  static void Fields(auto& s, auto&& visit) {
    visit(s.slot, s.time_us, s.position, s.rotation, s.bones);
  }
};

// With the frames from `refill_frame_index` on, this is all of a match.
template <typename State>
struct SnapshotOf {
  State state;
  uint64_t refill_frame_index = 0;
  // The last frame time before that frame's.
  int64_t before_refill_us = 0;
  std::vector<Anchor> anchors;

  static void Fields(auto& s, auto&& visit) {
    visit(s.state, s.refill_frame_index, s.before_refill_us, s.anchors);
  }
};

using Snapshot = SnapshotOf<MatchState>;
// Valid until its match next changes. It spares a copy of every actor's lists.
using SnapshotView = SnapshotOf<const MatchState&>;

std::vector<Anchor> TakeAnchors(const World& world);
absl::Status RestoreAnchors(World& world, const std::vector<Anchor>& anchors);

// INVALID_ARGUMENT unless the engine can run on it safely. Its decoder must already have refused
// numbers that are not finite and times beyond kForeverUs.
absl::Status CheckSnapshot(const MatchConfig& config, const Snapshot& snapshot);

}  // namespace hindsight
