// What a frame may spend. Work is counted and not timed, so that every replica stops at the same
// point. A change to a price is therefore a change of results.
#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"

namespace hindsight {

// A unit is about one ray, and so is each body that a cast reports having tested.
inline constexpr uint64_t kCommandCost = 1;
inline constexpr uint64_t kSightLineCost = 1;
inline constexpr uint64_t kFlightStepCost = 1;
inline constexpr uint64_t kArcStepCost = 1;
inline constexpr uint64_t kNeighbourCost = 1;
inline constexpr uint64_t kEyePathHalvingCost = 1;
// It is fixed, since how many hits RaycastFirst gives depends on the CPU.
inline constexpr uint64_t kPelletPathCost = 1;
inline constexpr uint64_t kSpawnCost = 4;
inline constexpr uint64_t kAreaTickCost = 4;
// These two are priced by the bytes that they add to the result.
inline constexpr uint64_t kQueryAnswerCost = 8;
inline constexpr uint64_t kHitCost = 16;

inline uint64_t ListScanCost(size_t entries) { return entries / 16; }
inline uint64_t PenetrationCost(size_t hits_left) { return 1 + ListScanCost(hits_left); }
inline uint64_t WallListCost(size_t walls) { return 1 + walls / 2; }
inline uint64_t LaunchCost(size_t ignored_actors) { return 1 + ignored_actors / 4; }
inline uint64_t NewAreaCost(size_t areas) { return kHitCost + areas / 4; }
// These two take a PosedBody::effort.
inline uint64_t PosedBodyCost(size_t effort) { return 1 + effort / 4; }
inline uint64_t BladeStepCost(size_t effort) { return 1 + effort / 2; }
inline uint64_t TimerCost(size_t effects) { return 4 + effects / 8; }
inline uint64_t RefreshCost(size_t effects, size_t attributes) {
  return 1 + effects * (1 + attributes / 16);
}

// Whom work is done for.
struct Account {
  uint32_t actor_id = 0;
  // The game's own commands about an actor are apart from that actor's, so that a player who floods
  // the match can still be damaged.
  bool is_game = false;

  uint64_t key() const { return uint64_t{actor_id} << 1 | (is_game ? 1 : 0); }
};

// One frame's standing against max_frame_work.
//
// Work is done in tasks: a command, a timer, a step of a flight or a swing. Every task may begin
// until the limit is used up. After that, each stage of the frame has a reserve, and no account may
// take more than a small share of it. So one actor's flood leaves room for the others. A task that
// has begun is cut short only if it is far too large by itself.
class WorkBudget {
 public:
  // With no limit, for tools that look at a scene between frames.
  WorkBudget() = default;
  explicit WorkBudget(uint32_t max_work) : max_work_(max_work) {}

  // Fills the reserve again.
  void BeginStage();
  // Ends the last task. False if this one may not begin.
  [[nodiscard]] bool BeginTask(Account account);

  // Adds to the task's work, and returns ok().
  bool Charge(uint64_t work) {
    task_work_ += work;
    return ok();
  }
  // False once the task must stop where it is.
  bool ok() const { return task_work_ <= max_task_work_; }

 private:
  void EndTask();

  uint64_t max_work_ = UINT64_MAX;
  // Of the tasks that have ended.
  uint64_t work_ = 0;

  Account account_;
  uint64_t task_work_ = 0;
  uint64_t max_task_work_ = UINT64_MAX;

  // In this stage.
  uint64_t reserve_used_ = 0;
  absl::flat_hash_map<uint64_t, uint64_t> reserve_used_by_account_;
};

}  // namespace hindsight
