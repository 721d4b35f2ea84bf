#include "service/engine/effects/aftermath.h"

#include "service/engine/effects/attack.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/leave_areas.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

using Kind = OutcomeRules::Kind;

// One outcome on its way to its recipient.
class Delivery {
 public:
  Delivery(FrameContext& context, const Landing& landing, const OwedOutcome& owed, Actor& recipient)
      : context_(context),
        landing_(landing),
        outcome_(*owed.outcome),
        amount_(owed.amount),
        recipient_(recipient),
        name_(outcome_.is_common ? absl::string_view(outcome_.name) : landing.blow.name) {}

  void Run() const {
    if (outcome_.kind == Kind::kArea) return LeaveAreaAtRoot();
    if (!recipient_.alive()) return;
    if (outcome_.kind == Kind::kEffect) return StartEffect();
    if (amount_ == 0) return;
    ListOutcome(outcome_, amount_, landing_.hit);
    if (outcome_.kind == Kind::kHeal) return Heal();
    if (outcome_.kind == Kind::kDrain) return Drain();
    if (outcome_.kind == Kind::kPushSource) return Push();
    HINDSIGHT_ASSERT(outcome_.kind == Kind::kFurtherHit);
    DealPlainDamage(context_, recipient_, CreditForHarm(), v1::CAUSE_OUTCOME, name_, amount_,
                    outcome_.damage_type);
  }

 private:
  Credit CreditForHarm() const {
    const Credit& credit = landing_.blow.credit;
    if (!outcome_.is_common || !outcome_.to_source) return credit.Deeper();
    const Actor& victim = landing_.victim;
    return Credit{victim.id,         victim.serial,   victim.team,
                  credit.command_id, credit.roll_key, credit.depth}
        .Deeper();
  }

  void StartEffect() const {
    if (CheckEffect(context_, recipient_, outcome_.effect)) return;
    ListOutcome(outcome_, 1, landing_.hit);
    ApplyEffect(context_, recipient_, outcome_.effect, CreditForHarm());
  }

  void Heal() const {
    const double gained = Restore(context_, recipient_, outcome_.vital, amount_);
    if (gained <= 0) return;
    const Credit& credit = landing_.blow.credit;
    context_.results.AddHealing({credit, recipient_, v1::CAUSE_OUTCOME, name_}, outcome_.vital,
                                gained);
    Refresh(context_, recipient_, credit.Deeper(), name_);
  }

  void Drain() const {
    SetValue(context_, recipient_, outcome_.vital,
             ValueNow(context_, recipient_, outcome_.vital) - amount_);
    Refresh(context_, recipient_, CreditForHarm(), name_);
  }

  void Push() const {
    context_.budget.Charge(kHitCost);
    v1::Hit& hit =
        context_.results.AddHit({landing_.blow.credit, recipient_, v1::CAUSE_OUTCOME, name_});
    AddFactor(hit, "base", 0, 0);
    ToWire(landing_.direction * -amount_, hit.mutable_knockback());
  }

  void LeaveAreaAtRoot() const {
    // A player predicts their own movement, so the source is taken where it is now.
    const int64_t time_us = outcome_.to_source ? context_.event_us : landing_.seen_us;
    const std::optional<PosedBody> pose = context_.scene.PoseAt(recipient_, time_us);
    if (!pose) return;
    ListOutcome(outcome_, 1, landing_.hit);
    LeaveArea(context_, outcome_.area, landing_.blow.credit.Deeper(), landing_.blow.source,
              pose->root().position, time_us);
  }

  FrameContext& context_;
  const Landing& landing_;
  const OutcomeRules& outcome_;
  const double amount_;
  Actor& recipient_;
  const absl::string_view name_;
};

}  // namespace

void Deliver(FrameContext& context, const Landing& landing, const OwedOutcome& owed) {
  // Outcomes can branch at each depth, so only a weapon's plain `on_hit` is always seen through.
  if (!owed.outcome->name.empty() && !context.budget.ok()) return;
  Actor* recipient =
      owed.outcome->to_source ? context.actors.Find(landing.blow.credit) : &landing.victim;
  if (recipient != nullptr) Delivery(context, landing, owed, *recipient).Run();
}

void ListOutcome(const OutcomeRules& outcome, double amount, v1::Hit& hit) {
  if (!outcome.name.empty() && amount != 0) AddFactor(hit, outcome.name, amount, hit.damage());
}

}  // namespace hindsight
