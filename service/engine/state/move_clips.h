#pragma once

#include "service/engine/rewind/appearance.h"
#include "service/engine/state/actors.h"

namespace hindsight {

// Reads the clips that moves play from the actors' runs, which checkpoints already hold.
class MoveClips : public MoveSource {
 public:
  // Both must outlive it.
  MoveClips(const Rules& rules, const Actors& actors) : rules_(rules), actors_(actors) {}

  void SampleMoves(Slot slot, int64_t time_us, Recipe& recipe) const override;

 private:
  const Rules& rules_;
  const Actors& actors_;
};

}  // namespace hindsight
