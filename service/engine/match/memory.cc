#include "service/engine/match/memory.h"

#include <algorithm>

namespace hindsight {
namespace {

// The last by the horizon, the newest, and a place for the next.
constexpr size_t kFewestPoses = 3;
constexpr int64_t kFinestStepUs = 1000;
constexpr size_t kCheckpointPoseBytes = size_t{32} << 20;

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

size_t MatchMemory::RoomForPoses() const {
  return limit_bytes() - std::min(actors_.remembered_count() * BytesPerLife(), limit_bytes());
}

// Well under the limit, so that it is a while until the next thinning. Checkpoints then hold these
// poses, and each has to cross the network as one message.
size_t MatchMemory::BytesAfterThinning() const {
  const size_t for_checkpoint = std::max(kCheckpointPoseBytes, limit_bytes() / 8);
  return std::max(std::min(RoomForPoses() / 3, for_checkpoint), 2 * history_.bytes_per_frame());
}

bool MatchMemory::ThinDown(int64_t horizon_us, uint32_t newest_kept) {
  // With a long enough step, each life is left with those and one more.
  HINDSIGHT_ASSERT((newest_kept + size_t{1}) * history_.bytes_per_frame() <= BytesAfterThinning());
  int64_t step_us = kFinestStepUs;
  while (history_.BytesNeededFrom(horizon_us) > BytesAfterThinning()) {
    history_.Thin({horizon_us, step_us, newest_kept});
    step_us *= 2;
  }
  return step_us > kFinestStepUs;
}

bool MatchMemory::ThinSlowMotion(int64_t horizon_us) {
  // Lag is in real time, so rewinds then reach only the newest frames. Those stay exact.
  constexpr size_t kPosesKeptExact = 128;
  history_.Thin({horizon_us, kFinestStepUs, kPosesKeptExact});
  if (history_.bytes_per_frame() == 0) return false;
  const size_t affordable = BytesAfterThinning() / 2 / history_.bytes_per_frame();
  return ThinDown(horizon_us,
                  static_cast<uint32_t>(std::clamp<size_t>(affordable, 1, kPosesKeptExact)));
}

bool MatchMemory::Fit(int64_t horizon_us) {
  // The last third is for rings to grow in, so that they are not shrunk again in every frame.
  const size_t most_needed = RoomForPoses() / 3 * 2;
  if (history_.bytes() <= most_needed) return false;
  const bool has_thinned =
      history_.BytesNeededFrom(horizon_us) > most_needed && ThinDown(horizon_us, /*newest_kept=*/1);
  if (history_.bytes() > RoomForPoses()) {
    // With no step, only those before the horizon go.
    history_.Thin({.horizon_us = horizon_us});
    history_.ShrinkToFit();
  }
  return has_thinned;
}

}  // namespace hindsight
