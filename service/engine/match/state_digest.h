#pragma once

#include <cstdint>
#include <span>

#include "hindsight/v1/results.pb.h"
#include "service/engine/rewind/hits.h"
#include "service/engine/state/match_state.h"

namespace hindsight {

// The running digest, with one more frame folded in: its hits, the actors that it changed and every
// projectile and area. State that a frame leaves alone was folded in when it last changed.
uint64_t NextStateDigest(const MatchState& state, std::span<const Slot> changed,
                         const v1::FrameResult& result);

}  // namespace hindsight
