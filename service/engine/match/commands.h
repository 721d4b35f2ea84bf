#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

void RunCommand(World& world, const v1::Command& command, v1::Verdict& verdict);

// item_commands.cc
Objection UseItem(Request& request);
Objection GiveItem(Request& request);
Objection TakeItem(Request& request);

// game_commands.cc
Objection ApplyEffectForGame(Request& request);
Objection RemoveEffects(Request& request);
Objection SetTags(Request& request);
Objection SetAttributes(Request& request);
Objection Heal(Request& request);
Objection DealDamage(Request& request);
Objection ResetRound(Request& request);

// queries.cc
Objection AnswerQuery(Request& request);

}  // namespace hindsight
