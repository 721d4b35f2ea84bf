// The checks that most commands begin with.
#pragma once

#include "service/engine/attacks/fairness.h"
#include "service/engine/state/view.h"

namespace hindsight {

// One command on its way to a verdict. Each Find or Check gives the refusal that it names.
class Request {
 public:
  Request(FrameContext& match_context, const v1::Command& given, v1::Verdict& answer)
      : context(match_context), command(given), verdict(answer) {}

  // UNKNOWN_ACTOR.
  std::optional<Refusal> FindActor() { return FindActor(command.actor_id(), actor); }
  std::optional<Refusal> FindActor(uint32_t id, Actor*& found) const;

  // UNKNOWN_WEAPON, if the ruleset has no such weapon or the actor does not hold it.
  std::optional<Refusal> FindHeldWeapon(absl::string_view name, Index& weapon) const;
  // NOT_EQUIPPED or SWAPPING.
  std::optional<Refusal> CheckEquipped(Index weapon) const;

  // Sets `rewind`, and puts it in the verdict. `player` is null for the game server's own commands.
  void Rewind(const Actor* player, bool is_attack);
  // Rewinds for `actor`; then ACTOR_DEAD, unless it is a shot that trades, or TOO_LATE.
  enum class Kind { kPlain, kAttack, kShot };
  std::optional<Refusal> RewindPlayer(Kind kind);

  // Call it when a player's command is accepted: later ones may not claim a much older time.
  void AcceptClaimedTime() const;

  // These two are for after the rewind. The view is that of the command's actor, if it has one.
  Viewpoint viewpoint() const;
  View view() const;

  Credit credit() const { return context.actors.CreditFor(command.actor_id(), command.id()); }

  FrameContext& context;
  const v1::Command& command;
  v1::Verdict& verdict;
  Actor* actor = nullptr;
  RewindTime rewind;
};

// ACTOR_DEAD.
std::optional<Refusal> CheckAlive(const Actor& actor);

// These give MALFORMED, naming `field`.
std::optional<Refusal> CheckPoint(absl::string_view field, const v1::Vec3& point);
std::optional<Refusal> CheckDirection(absl::string_view field, const v1::Vec3& direction);
std::optional<Refusal> CheckAmount(absl::string_view field, double value,
                                   double most = kMaxCoordinate);

// Looks `name` up, or gives `outcome`.
std::optional<Refusal> FindName(const NameTable& table, absl::string_view kind,
                                absl::string_view name, v1::Outcome outcome, Index& index);

}  // namespace hindsight
