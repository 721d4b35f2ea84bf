#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/base/assert.h"
#include "service/engine/rewind/hits.h"
#include "service/engine/state/match_state.h"
#include "service/engine/state/timers.h"

namespace hindsight {

// A match's lives, and the indices that find them. A reference to an Actor is valid until the next
// Add.
class Actors {
 public:
  // It looks after the state's `actors`, `leavers` and `next_sequence`. Both arguments must outlive
  // it.
  Actors(const Rules& rules, MatchState& state)
      : rules_(rules),
        lives_(state.actors),
        leavers_(state.leavers),
        next_sequence_(state.next_sequence) {}

  // Builds the indices, once the state of a new match has been replaced.
  void Reindex();

  // By slot, free ones included.
  std::span<Actor> all() { return lives_; }
  std::span<const Actor> all() const { return lives_; }
  Actor& operator[](Slot slot) { return lives_[slot]; }
  const Actor& operator[](Slot slot) const { return lives_[slot]; }
  Slot SlotOf(const Actor& actor) const {
    HINDSIGHT_ASSERT(&actor >= lives_.data() && &actor < lives_.data() + lives_.size());
    return static_cast<Slot>(&actor - lives_.data());
  }

  // The present life of an id, living or dead. Null if there is none.
  const Actor* Find(uint32_t actor_id) const {
    const auto found = slots_by_id_.find(actor_id);
    return found == slots_by_id_.end() ? nullptr : &lives_[found->second];
  }
  Actor* Find(uint32_t actor_id) { return const_cast<Actor*>(std::as_const(*this).Find(actor_id)); }
  // Null if that life has left.
  const Actor* Find(const Credit& credit) const {
    const Actor* actor = Find(credit.actor_id);
    return actor != nullptr && actor->serial == credit.serial ? actor : nullptr;
  }
  Actor* Find(const Credit& credit) {
    return const_cast<Actor*>(std::as_const(*this).Find(credit));
  }
  // An actor that has left keeps its team.
  Credit CreditFor(uint32_t actor_id, uint64_t command_id) const;

  using SlotsById = absl::flat_hash_map<uint32_t, Slot>;
  const SlotsById& slots_by_id() const { return slots_by_id_; }
  size_t present_count() const { return slots_by_id_.size(); }
  // With those that have left, and that a rewind can still reach.
  size_t remembered_count() const { return slots_by_id_.size() + gone_.size(); }
  bool has_obstacles() const { return obstacle_count_ > 0; }

  // Begins a life, with no attributes yet. The id must have no present life.
  Actor& Add(uint32_t actor_id, Index archetype, uint64_t frame_index);
  // The life leaves the match, but keeps its slot for rewinds to before now.
  void Remove(Actor& actor, const MatchClock& clock);
  // Call it for an actor that leaves with no life to follow.
  void RememberTeamOf(const Actor& leaver);
  // Frees the slot of one life that left by the horizon, if there is one.
  std::optional<Slot> ForgetOneGoneBy(int64_t horizon_us);

  // Numbers a life, an effect or a run.
  uint64_t NextSequence() { return next_sequence_++; }

  // Call it when what NextTimer reads may have changed.
  void Reschedule(const Actor& actor) { timers_.Set(SlotOf(actor), NextTimer(rules_, actor)); }
  // The actor whose timer is due first, if that is by `time_us`. Reschedule it afterwards.
  Actor* TakeDueTimer(int64_t time_us);

  // Has the actor's changes reported at the end of the frame.
  void MarkChanged(Actor& actor);
  // In no order that a result may depend on.
  std::span<const Slot> changed() const { return changed_; }
  // Gives `report` each changed actor that has not left, in order of id. One for which it returns
  // true stays marked.
  void ReportChanged(absl::FunctionRef<bool(Actor&)> report);

  // The id of the victim of each Damage since ClearHurt, in order.
  std::span<const uint32_t> hurt_ids() const { return hurt_ids_; }
  void NoteHurt(const Actor& actor) { hurt_ids_.push_back(actor.id); }
  void ClearHurt() { hurt_ids_.clear(); }

  // Aborts if an index disagrees with the lives.
  void Validate() const;

 private:
  void IndexLeavers();

  const Rules& rules_;
  std::vector<Actor>& lives_;
  std::vector<Leaver>& leavers_;
  uint64_t& next_sequence_;

  SlotsById slots_by_id_;
  absl::flat_hash_map<uint32_t, uint32_t> teams_of_leavers_;
  std::vector<Slot> free_slots_;
  // Lives that have left, the earliest first.
  std::deque<Slot> gone_;
  std::vector<Slot> changed_;
  std::vector<uint32_t> hurt_ids_;
  TimerQueue timers_;
  uint32_t obstacle_count_ = 0;
};

}  // namespace hindsight
