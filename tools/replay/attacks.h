// Which commands are attacks, and what has become of them.
#pragma once

#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "service/engine/match/match.h"

namespace hindsight {

// An actor's id and a command's, which all that the command causes carries.
using AttackKey = std::pair<uint32_t, uint64_t>;
inline AttackKey KeyOf(const Credit& credit) { return {credit.actor_id, credit.command_id}; }
inline AttackKey KeyOf(const v1::Command& command) { return {command.actor_id(), command.id()}; }

// From a move's start, the last time at which it strikes or launches. Nothing if it does neither.
std::optional<int64_t> LastAttackUs(const MoveRules& move);

struct AttackName {
  // What strikes: a cast has the name of what it launches.
  std::string weapon;
  // Empty unless it is an Activate.
  std::string action;
  // kNone if the ruleset has no such weapon.
  Index item = kNone;
  // For an Activate that was accepted, the last time at which it is due to strike or launch.
  int64_t acts_until_us = kNeverUs;
};
// Nothing for a command that is no attack, whether or not it was refused. `match` has just played
// it.
std::optional<AttackName> NameOfAttack(const Match& match, const v1::Command& command,
                                       const v1::Verdict& verdict);

// Those that have a projectile, an area, or a blow or launch still to come.
absl::flat_hash_set<AttackKey> AttacksUnderWay(const Match& match);

// An enemy that is no obstacle.
bool IsOpponent(const Rules& rules, const Credit& attacker, const Actor& actor);

// The name of the factor that stopped a hit from counting at all, such as "parry". Empty for none.
absl::string_view WhatTurnedAside(const v1::Hit& hit);

}  // namespace hindsight
