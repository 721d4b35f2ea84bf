#include "service/engine/match/commands.h"

#include "service/engine/attacks/actions.h"
#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/firearms.h"
#include "service/engine/attacks/melee.h"
#include "service/engine/match/saved_actor.h"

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
    case v1::Command::kExportActor:
      RETURN_IF_REFUSED(request.FindActor());
      Save(request.context, *request.actor, *request.verdict.mutable_saved());
      return std::nullopt;
    case v1::Command::KIND_NOT_SET:
      break;
  }
  return Refuse(v1::OUTCOME_MALFORMED, "it has no kind, or one that this release does not know");
}

}  // namespace

void RunCommand(FrameContext& context, const v1::Command& command) {
  v1::Verdict& verdict = context.results.AddVerdict(command.id());
  Request request(context, command, verdict);
  std::optional<Refusal> refusal = Dispatch(request);
  verdict.set_outcome(refusal ? refusal->outcome : v1::OUTCOME_ACCEPTED);
  if (refusal) verdict.set_detail(std::move(refusal->detail));
}

}  // namespace hindsight
