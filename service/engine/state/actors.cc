#include "service/engine/state/actors.h"

#include <algorithm>

namespace hindsight {

void Actors::Reindex() {
  HINDSIGHT_ASSERT(remembered_count() == 0 && free_slots_.empty());
  for (Actor& actor : lives_) {
    const Slot slot = SlotOf(actor);
    if (actor.is_free()) {
      actor = {};
      free_slots_.push_back(slot);
      continue;
    }
    if (ArchetypeOf(rules_, actor).obstacle) ++obstacle_count_;
    if (actor.gone()) {
      gone_.push_back(slot);
    } else {
      slots_by_id_[actor.id] = slot;
    }
    if (actor.changed) changed_.push_back(slot);
    Reschedule(actor);
  }
  std::sort(gone_.begin(), gone_.end(),
            [&](Slot a, Slot b) { return lives_[a].gone_us < lives_[b].gone_us; });
  IndexLeavers();
}

void Actors::IndexLeavers() {
  teams_of_leavers_.clear();
  for (const Leaver& leaver : leavers_) teams_of_leavers_[leaver.actor_id] = leaver.team;
}

void Actors::RememberTeamOf(const Actor& leaver) {
  constexpr ptrdiff_t kLeaversKept = 2048;
  if (leaver.team == 0 && !teams_of_leavers_.contains(leaver.id)) return;
  if (std::ssize(leavers_) >= 2 * kLeaversKept) {
    leavers_.erase(leavers_.begin(), leavers_.end() - kLeaversKept);
    IndexLeavers();
  }
  leavers_.push_back({leaver.id, leaver.team});
  teams_of_leavers_[leaver.id] = leaver.team;
}

Credit Actors::CreditFor(uint32_t actor_id, uint64_t command_id) const {
  Credit credit{.actor_id = actor_id, .command_id = command_id, .roll_key = command_id};
  if (const Actor* actor = Find(actor_id)) {
    credit.serial = actor->serial;
    credit.team = actor->team;
  } else if (const auto left = teams_of_leavers_.find(actor_id); left != teams_of_leavers_.end()) {
    credit.team = left->second;
  }
  return credit;
}

Actor& Actors::Add(uint32_t actor_id, Index archetype, uint64_t frame_index) {
  HINDSIGHT_ASSERT(actor_id != 0 && Find(actor_id) == nullptr);
  if (free_slots_.empty()) {
    free_slots_.push_back(lives_.size());
    lives_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slots_by_id_[actor_id] = slot;
  if (rules_.archetypes[archetype].obstacle) ++obstacle_count_;

  Actor& actor = lives_[slot];
  actor.serial = NextSequence();
  actor.id = actor_id;
  actor.archetype = archetype;
  actor.spawn_frame = frame_index;
  return actor;
}

void Actors::Remove(Actor& actor, const MatchClock& clock) {
  HINDSIGHT_ASSERT(Find(actor.id) == &actor);
  actor.ended_us = std::min(actor.ended_us, clock.now_us);
  actor.gone_us = clock.now_us;
  actor.gone_frame = clock.frame_index;
  slots_by_id_.erase(actor.id);
  gone_.push_back(SlotOf(actor));
  Reschedule(actor);
}

std::optional<Slot> Actors::ForgetOneGoneBy(int64_t horizon_us) {
  if (gone_.empty() || lives_[gone_.front()].gone_us > horizon_us) return std::nullopt;
  const Slot slot = gone_.front();
  gone_.pop_front();
  if (ArchetypeOf(rules_, lives_[slot]).obstacle) --obstacle_count_;
  lives_[slot] = {};
  free_slots_.push_back(slot);
  return slot;
}

Actor* Actors::TakeDueTimer(int64_t time_us) {
  const std::optional<Slot> slot = timers_.PopDue(time_us);
  return slot ? &lives_[*slot] : nullptr;
}

void Actors::MarkChanged(Actor& actor) {
  if (actor.changed) return;
  actor.changed = true;
  changed_.push_back(SlotOf(actor));
}

void Actors::ReportChanged(absl::FunctionRef<bool(Actor&)> report) {
  std::sort(changed_.begin(), changed_.end(),
            [&](Slot a, Slot b) { return lives_[a].id < lives_[b].id; });
  for (const Slot slot : changed_) {
    Actor& actor = lives_[slot];
    actor.changed = !actor.gone() && report(actor);
  }
  std::erase_if(changed_, [&](Slot slot) { return !lives_[slot].changed; });
}

void Actors::Validate() const {
  HINDSIGHT_CHECK(remembered_count() + free_slots_.size() == lives_.size());
  for (const Slot slot : free_slots_) HINDSIGHT_CHECK(lives_[slot].is_free());
  for (const Slot slot : gone_) HINDSIGHT_CHECK(lives_[slot].gone());
  for (const Slot slot : changed_) HINDSIGHT_CHECK(lives_[slot].changed);
  size_t changed_count = 0;
  size_t obstacle_count = 0;
  for (const Actor& actor : lives_) {
    if (actor.is_free()) continue;
    HINDSIGHT_CHECK(actor.gone() == (Find(actor.id) != &actor));
    if (actor.changed) ++changed_count;
    if (ArchetypeOf(rules_, actor).obstacle) ++obstacle_count;
  }
  HINDSIGHT_CHECK(changed_count == changed_.size());
  HINDSIGHT_CHECK(obstacle_count == obstacle_count_);
}

}  // namespace hindsight
