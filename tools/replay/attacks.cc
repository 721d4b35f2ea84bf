#include "tools/replay/attacks.h"

namespace hindsight {
namespace {

Index FirstLaunchOf(const MoveRules& move) {
  for (const MoveRules::Moment& moment : move.moments) {
    if (moment.weapon != kNone) return moment.weapon;
  }
  return kNone;
}

std::optional<AttackName> NameOfMove(const Rules& rules, const MoveRules& move, Index held) {
  if (!LastAttackUs(move)) return std::nullopt;
  const Index item = move.active.empty() ? FirstLaunchOf(move) : held;
  return AttackName{item != kNone ? rules.items.names[item] : "", rules.actions.names[move.action],
                    item};
}

std::vector<Index> ActionsNamedBy(const Rules& rules, const v1::Activate& activate) {
  std::vector<Index> actions;
  const Index named = rules.actions.names.Find(activate.action());
  const Index tag = activate.has_tag() ? rules.tags.names().Find(activate.tag()) : kNone;
  for (Index action = 0; action < rules.actions.size(); ++action) {
    const bool has_tag = tag != kNone && rules.tags.AnyIsA(rules.actions[action].tags, tag);
    if (action == named || has_tag) actions.push_back(action);
  }
  return actions;
}

// Null if none of these movesets has a move for any of the actions.
const MoveRules* FirstMoveFor(const Rules& rules, const std::vector<Index>& actions,
                              const std::vector<Index>& movesets) {
  for (const Index action : actions) {
    for (const Index moveset : movesets) {
      const auto& first_moves = rules.movesets[moveset].first_moves;
      if (first_moves.contains(action)) return &rules.moves[first_moves.at(action)];
    }
  }
  return nullptr;
}

// By the move that it would most likely have begun.
std::optional<AttackName> NameOfRefusedAction(const Rules& rules, const Actor* actor,
                                              const v1::Activate& activate) {
  const std::vector<Index> actions = ActionsNamedBy(rules, activate);
  if (actions.empty()) return AttackName{activate.weapon(), activate.action() + activate.tag()};
  Index held = rules.items.names.Find(activate.weapon());
  if (held == kNone && actor != nullptr) held = actor->equipped;
  std::vector<Index> movesets;
  if (held != kNone && rules.items[held].weapon() != nullptr) {
    movesets = rules.weapon(held).movesets;
  }
  if (actor != nullptr) {
    const std::vector<Index>& own = ArchetypeOf(rules, *actor).movesets;
    movesets.insert(movesets.end(), own.begin(), own.end());
  }
  if (const MoveRules* move = FirstMoveFor(rules, actions, movesets)) {
    return NameOfMove(rules, *move, held);
  }
  for (const MoveRules& move : rules.moves) {
    if (move.action == actions.front() && LastAttackUs(move)) return NameOfMove(rules, move, held);
  }
  return std::nullopt;
}

std::optional<AttackName> NameOfAction(const Match& match, const v1::Command& command,
                                       const v1::Verdict& verdict) {
  const Rules& rules = match.rules();
  const Actor* actor = match.actors().Find(command.actor_id());
  if (actor == nullptr || verdict.outcome() != v1::OUTCOME_ACCEPTED) {
    return NameOfRefusedAction(rules, actor, command.activate());
  }
  const auto run =
      std::find_if(actor->runs.rbegin(), actor->runs.rend(),
                   [&](const ActionRun& one) { return one.command_id == command.id(); });
  if (run == actor->runs.rend()) return std::nullopt;
  const MoveRules& move = rules.moves[run->move];
  std::optional<AttackName> name = NameOfMove(rules, move, run->weapon);
  if (name) name->acts_until_us = run->start_us + LastAttackUs(move).value_or(0);
  return name;
}

}  // namespace

std::optional<int64_t> LastAttackUs(const MoveRules& move) {
  std::optional<int64_t> last_us;
  if (!move.active.empty()) last_us = move.active.to_us;
  for (const MoveRules::Moment& moment : move.moments) {
    if (moment.weapon != kNone) last_us = std::max(last_us.value_or(0), moment.at_us);
  }
  return last_us;
}

std::optional<AttackName> NameOfAttack(const Match& match, const v1::Command& command,
                                       const v1::Verdict& verdict) {
  if (command.has_activate()) return NameOfAction(match, command, verdict);
  if (command.control_projectiles().take_over()) {
    return AttackName{command.control_projectiles().weapon()};
  }
  if (!command.has_fire() && !command.has_sweep() && !command.has_explode()) return std::nullopt;
  const std::string name =
      command.fire().weapon() + command.sweep().weapon() + command.explode().weapon();
  const Catalog<ItemRules>& items = match.rules().items;
  const Index item = items.names.Find(name);
  if (item == kNone || items[item].weapon() == nullptr) return AttackName{name};
  return AttackName{items.names[item], "", item};
}

absl::flat_hash_set<AttackKey> AttacksUnderWay(const Match& match) {
  absl::flat_hash_set<AttackKey> keys;
  for (const Projectile& projectile : match.projectiles().all()) {
    keys.insert(KeyOf(projectile.credit));
  }
  for (const AreaState& area : match.scene().areas()) {
    if (!area.is_over) keys.insert(KeyOf(area.credit));
  }
  for (const Actor& actor : match.actors().all()) {
    for (const ActionRun& run : actor.runs) {
      if (!run.running || !actor.alive()) continue;
      const std::optional<int64_t> last_us = LastAttackUs(match.rules().moves[run.move]);
      if (last_us && match.clock().now_us < run.start_us + *last_us) {
        keys.insert({actor.id, run.command_id});
      }
    }
  }
  return keys;
}

bool IsOpponent(const Rules& rules, const Credit& attacker, const Actor& actor) {
  return RelationOf(attacker, actor) == Relation::kEnemy && !ArchetypeOf(rules, actor).obstacle;
}

absl::string_view WhatTurnedAside(const v1::Hit& hit) {
  for (const v1::Hit::Factor& factor : hit.factors()) {
    for (const absl::string_view name :
         {"life_ended", "friendly_fire", "immune", "invulnerable", "parry", "guard"}) {
      if (factor.value() == 0 && factor.name() == name) return name;
    }
  }
  return "";
}

}  // namespace hindsight
