#include "service/engine/match/memory.h"

#include <algorithm>

namespace hindsight {
namespace {

// The last by the horizon, the newest, and a place for the next.
constexpr size_t kFewestPoses = 3;
constexpr int64_t kFinestStepUs = 1000;

}  // namespace

size_t MatchMemory::BytesPerLife() const {
  return sizeof(Actor) + History::kBytesPerSlot +
         config_.rules->attributes.size() * sizeof(AttributeState);
}

bool MatchMemory::HasRoomFor(const Body& body) const {
  const size_t lives = (actors_.remembered_count() + 1) * BytesPerLife();
  const size_t poses = kFewestPoses * (history_.bytes_per_frame() + History::BytesPerPose(body));
  return lives + poses <= limit_bytes();
}

bool MatchMemory::Fit(int64_t horizon_us, bool goes_in_checkpoint) {
  const size_t lives = actors_.remembered_count() * BytesPerLife();
  const size_t room = limit_bytes() - std::min(lives, limit_bytes());
  // Thinning goes down to a third, so that it is a while until the next time, or as near to that as
  // two poses for each life allow.
  const size_t enough = std::max(room / 3, 2 * history_.bytes_per_frame());
  // The last third is for rings to grow in, so that they are not shrunk again in every frame.
  const size_t most_needed = goes_in_checkpoint ? enough : std::max(room / 3 * 2, enough);
  if (history_.bytes() <= most_needed) return false;
  const bool must_thin = history_.BytesNeededFrom(horizon_us) > most_needed;
  for (int64_t step_us = kFinestStepUs; must_thin && history_.BytesNeededFrom(horizon_us) > enough;
       step_us *= 2) {
    history_.Thin({.horizon_us = horizon_us, .step_us = step_us});
  }
  if (history_.bytes() > room) {
    // With no step, only those before the horizon go.
    history_.Thin({.horizon_us = horizon_us});
    history_.ShrinkToFit();
  }
  return must_thin;
}

}  // namespace hindsight
