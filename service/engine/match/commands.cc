#include "service/engine/match/commands.h"

#include "service/engine/attacks/actions.h"
#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/firearms.h"
#include "service/engine/attacks/melee.h"
#include "service/engine/attacks/projectile_control.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/match/admission.h"
#include "service/engine/match/run_timers.h"
#include "service/engine/match/saved_actor.h"
#include "service/engine/state/limits.h"

namespace hindsight {
namespace {

std::optional<Refusal> Dispatch(Request& request) {
  RETURN_IF_REFUSED(CheckTimes(request.command));
  switch (request.command.kind_case()) {
    case v1::Command::kFire:
      return Fire(request);
    case v1::Command::kReload:
      return Reload(request);
    case v1::Command::kEquip:
      return Equip(request);
    case v1::Command::kUseItem:
      return UseItem(request);
    case v1::Command::kActivate:
      return Activate(request);
    case v1::Command::kStop:
      return Stop(request);
    case v1::Command::kSweep:
      return SweepForGame(request);
    case v1::Command::kExplode:
      return Explode(request);
    case v1::Command::kQuery:
      return AnswerQuery(request);
    case v1::Command::kGiveItem:
      return GiveItem(request);
    case v1::Command::kTakeItem:
      return TakeItem(request);
    case v1::Command::kApplyEffect:
      return ApplyEffectForGame(request);
    case v1::Command::kRemoveEffects:
      return RemoveEffects(request);
    case v1::Command::kSetTags:
      return SetTags(request);
    case v1::Command::kSetAttributes:
      return SetAttributes(request);
    case v1::Command::kHeal:
      return Heal(request);
    case v1::Command::kDealDamage:
      return DealDamage(request);
    case v1::Command::kResetRound:
      return ResetRound(request);
    case v1::Command::kControlProjectiles:
      return ControlProjectiles(request);
    case v1::Command::kSetActions:
      return SetActions(request);
    case v1::Command::kExportActor:
      RETURN_IF_REFUSED(request.FindActor());
      Save(request.context, *request.actor, *request.verdict.mutable_saved());
      return std::nullopt;
    case v1::Command::KIND_NOT_SET:
      break;
  }
  return Refuse(v1::OUTCOME_MALFORMED, "it has no kind, or one that this release does not know");
}

Refusal OutOfWork(const FrameContext& context) {
  return {v1::OUTCOME_OVER_LIMIT,
          DescribeLimit("too much work", "max-frame-work", context.config.limits.max_frame_work())};
}

std::optional<Refusal> RunWithinBudget(Request& request) {
  FrameContext& context = request.context;
  if (!context.budget.BeginTask(AccountOf(request.command))) return OutOfWork(context);
  context.budget.Charge(kCommandCost);
  RETURN_IF_REFUSED(Dispatch(request));
  if (context.budget.ok()) return std::nullopt;
  // Half an answer is a wrong one, and a query has changed nothing.
  if (request.command.has_query()) {
    request.verdict.clear_query();
    return OutOfWork(context);
  }
  const v1::Command& command = request.command;
  if (command.has_fire() || command.has_sweep() || command.has_explode() ||
      command.has_control_projectiles()) {
    context.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, command.actor_id());
  }
  return std::nullopt;
}

}  // namespace

void RunCommands(FrameContext& context, const v1::Frame& frame) {
  const Admission admission(context.config, frame);
  for (int i = 0; i < frame.commands_size(); ++i) {
    const uint64_t first_projectile = context.projectiles.next_id();
    const size_t first_swing = context.swings.size();
    v1::Verdict& verdict = context.results.AddVerdict(frame.commands(i).id());
    Request request(context, frame.commands(i), verdict);
    std::optional<Refusal> refusal = admission.Check(i);
    if (!refusal) refusal = RunWithinBudget(request);
    verdict.set_outcome(refusal ? refusal->outcome : v1::OUTCOME_ACCEPTED);
    if (refusal) verdict.set_detail(std::move(refusal->detail));

    // Whatever the command set going catches up with the present before the next one.
    RunTimers(context);
    AdvanceProjectiles(context, first_projectile);
    AdvanceSwings(context, first_swing);
    CatchUpAreas(context);
  }
}

}  // namespace hindsight
