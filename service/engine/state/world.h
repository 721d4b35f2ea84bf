#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/level/level.h"
#include "service/engine/rewind/history.h"
#include "service/engine/rewind/posed_body.h"
#include "service/engine/state/limits.h"
#include "service/engine/state/match_state.h"
#include "service/engine/state/refusal.h"
#include "service/engine/state/timers.h"

namespace hindsight {

// What is fixed when a match begins.
struct MatchConfig {
  std::shared_ptr<const Rules> rules;
  // Null for an empty world.
  std::shared_ptr<const Level> level;
  uint64_t seed = 0;
  v1::MatchLimits limits = DefaultMatchLimits();
  // Keeps what checkpoints need, and puts a digest in each result.
  bool resumable = false;
};

// One straight piece of an attack: a hitscan pellet, a projectile's step or a blade at one moment.
struct Trace {
  Credit credit;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
  uint32_t pellet = 0;
  Vec3 from;
  Vec3 to;
  // The moment at which it met the targets.
  int64_t time_us = 0;
};

class TraceObserver {
 public:
  virtual ~TraceObserver() = default;
  virtual void OnTrace(const Trace& trace) = 0;
};

// A match's rules, state and history together, which is what every step of a frame works on.
struct World {
  explicit World(MatchConfig match_config);

  // Rebuilds the indices below from `state`.
  void Reindex();

  // The present life of an id, living or dead. Null if there is none.
  Actor* Find(uint32_t actor_id) {
    const auto found = slots_by_id.find(actor_id);
    return found == slots_by_id.end() ? nullptr : &state.actors[found->second];
  }
  // Null if that life has left.
  Actor* Find(const Credit& credit) {
    Actor* actor = Find(credit.actor_id);
    return actor != nullptr && actor->serial == credit.serial ? actor : nullptr;
  }
  Credit CreditFor(uint32_t actor_id, uint64_t command_id);

  Slot SlotOf(const Actor& actor) const { return static_cast<Slot>(&actor - state.actors.data()); }
  const ArchetypeRules& ArchetypeOf(const Actor& actor) const {
    return rules.archetypes[actor.archetype];
  }
  const HitboxRules& HitboxOf(const Actor& actor, uint32_t part) const {
    return ArchetypeOf(actor).rig->hitboxes[part];
  }

  // Death ends effects, but a shot that is traded was fired while they held.
  std::span<const Index> TagsOf(const Actor& actor) const {
    const int64_t window_us = rules.fairness.trade_window_us;
    const bool trades =
        !actor.alive() && window_us > 0 && state.now_us - actor.ended_us <= window_us;
    return trades ? actor.tags_at_death : actor.tags;
  }

  // Nothing before its first pose.
  std::optional<PosedBody> PoseAt(const Actor& actor, int64_t time_us) const {
    return PosedBody::At(history.track(SlotOf(actor)), time_us);
  }
  Vec3 EyeOf(const Actor& actor, const PosedBody& pose) const;
  Vec3 FacingOf(const Actor& actor, const PosedBody& pose) const;

  // Nothing in this frame or a later one looks at a time before this.
  int64_t HorizonUs() const { return state.previous_us - rules.fairness.max_rewind_us - 1; }

  // Has the actor's changes reported at the end of the frame.
  void Touch(Actor& actor) {
    if (!std::exchange(actor.touched, true)) touched.push_back(SlotOf(actor));
  }
  void Reschedule(const Actor& actor) { timers.Set(SlotOf(actor), NextTimer(rules, actor)); }

  // False once the frame has hit a limit. Loops then stop early, and the match ends.
  bool Spend(uint64_t work) {
    frame_work += work;
    if (frame_work + history.bodies_tested() > work_allowed) FailForWork();
    return failure.ok();
  }
  void BeginFrame(v1::FrameResult* frame_result, TraceObserver* frame_observer);

  v1::CosmeticBatch& cosmetics() const { return *result->mutable_cosmetics(); }

  const MatchConfig config;
  const Rules& rules;
  MatchState state;
  History history;

  // Indices over `state`.
  absl::flat_hash_map<uint32_t, Slot> slots_by_id;
  std::vector<Slot> free_slots;
  // Lives that have left, the earliest first.
  std::deque<Slot> leavers;
  std::vector<Slot> touched;
  TimerQueue timers;
  uint32_t obstacle_count = 0;
  std::vector<uint32_t> pool_use;

  // The frame in progress. `clock_us` is its time, or an earlier one while a timer fires.
  v1::FrameResult* result = nullptr;
  TraceObserver* observer = nullptr;
  int64_t clock_us = 0;
  uint64_t frame_pellets = 0;
  absl::Status failure;

  // Kept between frames so that a steady one allocates nothing.
  struct Scratch {
    std::vector<PartHit> path_hits;
    std::vector<PartHit> sight_hits;
    std::vector<Wall> walls;
    std::vector<Slot> nearby;
    std::vector<Slot> sorting;
    Pellet pellet;
  } scratch;

 private:
  void FailForWork();

  uint64_t frame_work = 0;
  uint64_t work_allowed = 0;
};

inline bool AreAllies(uint32_t team, const Actor& other) { return team != 0 && team == other.team; }

// MISSING_TAG or BLOCKED_BY_TAG.
Objection CheckTags(const World& world, const Actor& actor, const TagList& required,
                    const TagList& blocking);

// Seen down the up axis. What is straight above or below is inside every arc.
bool IsWithinArc(const Rules& rules, const Arc& arc, const Vec3& facing, const Vec3& toward);

}  // namespace hindsight
