#include "service/engine/match/state_digest.h"

#include "service/base/hash.h"
#include "service/engine/state/fields.h"

namespace hindsight {

namespace {

template <typename T>
void AddValues(const T& value, WordSum& sum) {
  if constexpr (std::is_arithmetic_v<T>) {
    sum.Add(value);
  } else if constexpr (kIsList<T>) {
    sum.Add(value.size());
    for (const auto& element : value) AddValues(element, sum);
  } else {
    ForEachField(value, [&](int /*number*/, const auto& member) { AddValues(member, sum); });
  }
}

template <typename T>
uint64_t HashOf(const T& value) {
  WordSum sum;
  AddValues(value, sum);
  return Hasher().Add(sum.value()).value();
}

}  // namespace

uint64_t NextStateDigest(const MatchState& state, std::span<const Slot> changed,
                         const v1::FrameResult& result) {
  Hasher hasher(state.digest);
  hasher.Add(state.now_us, state.next_sequence, result.problems_size());
  for (const v1::Verdict& verdict : result.verdicts()) hasher.Add(verdict.outcome());
  for (const v1::Hit& hit : result.hits()) {
    hasher.Add(hit.target_id(), hit.damage(), hit.distance());
  }
  // A sum, because the order in which actors were changed is no part of the state.
  uint64_t actors = 0;
  for (const Slot slot : changed) actors += HashOf(state.actors[slot]);
  return hasher.Add(actors, HashOf(state.projectiles), HashOf(state.areas)).value();
}

}  // namespace hindsight
