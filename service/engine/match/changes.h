#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// By pool, for ReportChanges.
void NotePoolUse(const FrameContext& context, std::vector<uint32_t>& pool_use);

// Tells the game what is different about each changed actor, and about each pool.
void ReportChanges(FrameContext& context, const std::vector<uint32_t>& pool_use_before);

}  // namespace hindsight
