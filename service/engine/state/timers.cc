#include "service/engine/state/timers.h"

#include <algorithm>
#include <functional>

#include "service/engine/state/threshold_levels.h"
#include "service/engine/state/vitals.h"

namespace hindsight {

Timer NextTimer(const Rules& rules, const Actor& actor) {
  Timer next;
  if (!actor.alive()) return next;
  const auto consider = [&](int64_t due_us, uint64_t sequence, Timer::Kind kind, size_t index) {
    const Timer timer{due_us, sequence, kind, static_cast<Index>(index)};
    if (timer.order() < next.order()) next = timer;
  };
  for (size_t i = 0; i < actor.effects.size(); ++i) {
    const EffectState& effect = actor.effects[i];
    consider(effect.next_tick_us, effect.sequence, Timer::Kind::kEffectTick, i);
    consider(effect.ends_us, effect.sequence, Timer::Kind::kEffectEnd, i);
  }
  for (size_t i = 0; i < actor.runs.size(); ++i) {
    const ActionRun& run = actor.runs[i];
    if (!run.running) continue;
    const auto& moments = rules.moves[run.move].moments;
    if (run.next_moment < moments.size() && run.stopped_us == kForeverUs) {
      consider(run.start_us + moments[run.next_moment].at_us, run.sequence, Timer::Kind::kMoment,
               i);
    }
    consider(run.end_us, run.sequence, Timer::Kind::kActionEnd, i);
  }
  for (const Index vital : rules.vitals) {
    consider(NextExhaustionUs(rules, actor, vital), actor.serial, Timer::Kind::kVital, vital);
  }
  for (size_t i = 0; i < rules.thresholds.size(); ++i) {
    consider(NextCrossingUs(rules, actor, rules.thresholds[i]), actor.serial,
             Timer::Kind::kThreshold, i);
  }
  return next;
}

void TimerQueue::Set(Slot slot, const Timer& timer) {
  if (slot >= current_.size()) current_.resize(slot + size_t{1});
  const Entry entry{timer.due_us, timer.sequence, slot};
  if (entry == current_[slot]) return;
  current_[slot] = entry;
  if (entry.due_us >= kForeverUs) return;
  // Replaced entries pile up, so the heap is built afresh once they are the greater part.
  constexpr size_t kSpareEntries = 16;
  if (heap_.size() < 2 * current_.size() + kSpareEntries) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), std::greater());
    return;
  }
  heap_.assign(current_.begin(), current_.end());
  std::make_heap(heap_.begin(), heap_.end(), std::greater());
}

std::optional<Slot> TimerQueue::PopDue(int64_t time_us) {
  while (!heap_.empty() && heap_.front().due_us <= time_us) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater());
    const Entry entry = heap_.back();
    heap_.pop_back();
    if (entry != current_[entry.slot]) continue;
    current_[entry.slot] = {};
    return entry.slot;
  }
  return std::nullopt;
}

}  // namespace hindsight
