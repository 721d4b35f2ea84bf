#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

// Carries it out or refuses it, and adds its verdict.
void RunCommand(FrameContext& context, const v1::Command& command);

// item_commands.cc
std::optional<Refusal> UseItem(Request& request);
std::optional<Refusal> GiveItem(Request& request);
std::optional<Refusal> TakeItem(Request& request);

// game_commands.cc
std::optional<Refusal> ApplyEffectForGame(Request& request);
std::optional<Refusal> RemoveEffects(Request& request);
std::optional<Refusal> SetTags(Request& request);
std::optional<Refusal> SetAttributes(Request& request);
std::optional<Refusal> Heal(Request& request);
std::optional<Refusal> DealDamage(Request& request);
std::optional<Refusal> ResetRound(Request& request);

// queries.cc
std::optional<Refusal> AnswerQuery(Request& request);

}  // namespace hindsight
