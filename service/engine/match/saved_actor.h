#pragma once

#include <optional>
#include <string>

#include "hindsight/v1/commands.pb.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

inline constexpr uint32_t kSavedActorFormatVersion = 1;

void Save(const FrameContext& context, const Actor& actor, v1::SavedActor& saved);

// Why it cannot be loaded whole under this match's rules, if it cannot.
std::optional<std::string> FaultIn(const MatchConfig& config, const v1::SavedActor& saved);

// Into a new life, once FaultIn has found nothing. Counts above a stack size or magazine that has
// since shrunk are kept. Follow it with Refresh.
void Load(FrameContext& context, const v1::SavedActor& saved, Actor& actor);

}  // namespace hindsight
