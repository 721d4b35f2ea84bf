#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/engine/attacks/request.h"

namespace hindsight {

// Carries out or refuses each, and adds its verdict.
void RunCommands(FrameContext& context, const v1::Frame& frame);

// item_commands.cc
std::optional<Refusal> UseItem(Request& request);
std::optional<Refusal> GiveItem(Request& request);
std::optional<Refusal> TakeItem(Request& request);

// game_commands.cc
std::optional<Refusal> ApplyEffectForGame(Request& request);
std::optional<Refusal> RemoveEffects(Request& request);
std::optional<Refusal> SetTags(Request& request);
std::optional<Refusal> SetActions(Request& request);
std::optional<Refusal> SetAttributes(Request& request);
std::optional<Refusal> Heal(Request& request);
std::optional<Refusal> DealDamage(Request& request);
std::optional<Refusal> ResetRound(Request& request);

// queries.cc
std::optional<Refusal> AnswerQuery(Request& request);

}  // namespace hindsight
