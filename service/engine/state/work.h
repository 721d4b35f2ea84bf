// What a frame may spend. Work is counted and not timed, so that every replica stops at the same
// point. A change to a price is therefore a change of results.
#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "service/engine/state/limits.h"
#include "service/engine/state/match_state.h"

namespace hindsight {

// A unit is about one ray, and so is each body that a cast reports having tested.
inline constexpr uint64_t kCommandCost = 1;
inline constexpr uint64_t kSightLineCost = 1;
inline constexpr uint64_t kFlightStepCost = 1;
inline constexpr uint64_t kArcStepCost = 1;
inline constexpr uint64_t kEyePathHalvingCost = 1;
// It is fixed, since how many hits RaycastFirst gives depends on the CPU.
inline constexpr uint64_t kPelletPathCost = 1;
inline constexpr uint64_t kSpawnCost = 4;
// These three are priced by the bytes that they add to the result.
inline constexpr uint64_t kProblemCost = 4;
inline constexpr uint64_t kQueryAnswerCost = 8;
inline constexpr uint64_t kHitCost = 16;

inline uint64_t ListScanCost(size_t entries) { return entries / 16; }
inline uint64_t PenetrationCost(size_t hits_left) { return 1 + ListScanCost(hits_left); }
inline uint64_t WallListCost(size_t walls) { return 1 + walls / 2; }
inline uint64_t LaunchCost(size_t ignored_actors) { return 1 + ignored_actors / 4; }
inline uint64_t PosedBodyCost(size_t hitboxes) { return 1 + hitboxes / 4; }
inline uint64_t BladeStepCost(size_t hitboxes) { return 1 + hitboxes / 2; }
inline uint64_t TimerCost(size_t effects) { return 4 + effects / 8; }
inline uint64_t RefreshCost(size_t effects, size_t attributes) {
  return 1 + effects * (1 + attributes / 16);
}

// One frame's standing against its match's limits. Once one is exceeded, loops stop early, and the
// match ends with `status`.
class WorkBudget {
 public:
  // With no limit, for tools that look at a scene between frames.
  WorkBudget() = default;
  WorkBudget(const v1::MatchLimits& limits, const MatchClock& clock)
      : clock_(clock),
        max_work_(limits.max_frame_work()),
        max_pellets_(limits.max_frame_pellets()) {}

  // Each returns ok().
  bool Charge(uint64_t work) {
    Accrue(work);
    if (work_ > max_work_ && ok()) ExceedWork();
    return ok();
  }
  bool ChargePellets(uint32_t pellets);

  // For work that is known only once it is done. The next Charge holds it to the limit.
  void Accrue(uint64_t work) { work_ += work; }

  // For any other limit. The first to be exceeded is the one reported.
  void Exceed(const absl::Status& limit) { status_.Update(limit); }

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }

 private:
  void ExceedWork();

  MatchClock clock_;
  uint64_t max_work_ = UINT64_MAX;
  uint64_t max_pellets_ = UINT64_MAX;
  uint64_t work_ = 0;
  uint64_t pellets_ = 0;
  absl::Status status_;
};

}  // namespace hindsight
