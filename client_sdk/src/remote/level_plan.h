#pragma once

#include <cstddef>

namespace hindsight::sdk {

// What a match does about replicas that lack its level, during one move. It prefers to hand the
// level over. Failing that it takes a replica's own version, unless the game pinned the hash.
class LevelPlan {
 public:
  enum class Step {
    // Ask for the level by its hash, and see.
    kAsk,
    kHandOver,
    kTakeOther,
    // Ask, with nothing to fall back on.
    kInsist,
  };
  enum class Copy { kInHand, kStillToBeHad, kOutOfReach };

  Step Next(Copy copy, bool is_pinned, size_t addresses) const {
    if (refusals_ == 0) return Step::kAsk;
    if (copy == Copy::kStillToBeHad) return Step::kAsk;
    if (copy == Copy::kInHand && refused_handovers_ < addresses) return Step::kHandOver;
    // Some replica may still have it, and a balancer may need a few tries to reach that one.
    constexpr size_t kExtraTries = 2;
    if (refusals_ < addresses + kExtraTries) return Step::kAsk;
    return is_pinned ? Step::kInsist : Step::kTakeOther;
  }

  void NoteRefusal(Step step) {
    ++refusals_;
    if (step == Step::kHandOver) ++refused_handovers_;
  }
  bool was_refused() const { return refusals_ > 0; }

 private:
  size_t refusals_ = 0;
  size_t refused_handovers_ = 0;
};

}  // namespace hindsight::sdk
