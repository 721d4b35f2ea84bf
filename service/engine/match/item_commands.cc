#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/match/commands.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

std::optional<Refusal> FindItemNamed(const Rules& rules, const std::string& name, Index& item) {
  return FindName(rules.items.names, "item", name, v1::OUTCOME_UNKNOWN_ITEM, item);
}

std::optional<Refusal> CheckHolds(const Rules& rules, const Actor& actor, Index item,
                                  uint32_t count) {
  if (CountOf(actor, item) >= count) return std::nullopt;
  return Refuse(v1::OUTCOME_NOT_ENOUGH_ITEMS, "actor ", actor.id, " has ", CountOf(actor, item),
                " of ", Quoted(rules.items.names[item]), ", not ", count);
}

}  // namespace

std::optional<Refusal> UseItem(Request& request) {
  FrameContext& context = request.context;
  const std::string& name = request.command.use_item().item();
  Index item = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(FindItemNamed(context.rules, name, item));
  const ConsumableRules* consumable = context.rules.items[item].consumable();
  if (consumable == nullptr) {
    return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(name), " is not a consumable");
  }
  Actor& actor = *request.actor;
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kPlain));
  RETURN_IF_REFUSED(CheckEffect(context, actor, consumable->effect));
  RETURN_IF_REFUSED(CheckHolds(context.rules, actor, item, 1));
  ItemState& record = ItemRecord(actor, item);
  if (const int64_t early_us = TooSoonByUs(context.rules, request.rewind.clocks, record.ready);
      early_us > 0) {
    return Refuse(v1::OUTCOME_ON_COOLDOWN, Quoted(name), " needs another ", Milliseconds(early_us));
  }
  request.AcceptClaimedTime();
  if (consumable->cooldown_us > 0) {
    record.ready = Later(record.ready, request.rewind.counts_from) + consumable->cooldown_us;
  }
  RemoveItems(context.actors, actor, item, 1);
  ApplyEffect(context, actor, consumable->effect, request.credit());
  RefreshForItem(context, actor, item);
  return std::nullopt;
}

std::optional<Refusal> GiveItem(Request& request) {
  const Rules& rules = request.context.rules;
  const v1::ItemInstance& given = request.command.give_item();
  Index item = rules.items.names.Find(given.item());
  if (given.has_count() && given.count() == 0) return Refuse(v1::OUTCOME_MALFORMED, "count is 0");
  if (item != kNone) {
    const ItemState fresh = NewItems(rules, item, 1);
    // A magazine that scales may have been filled by someone else.
    const WeaponRules* weapon = rules.items[item].weapon();
    const bool scales = fresh.rounds > 0 && !weapon->scaling.magazine.empty();
    if (!scales) RETURN_IF_REFUSED(CheckAmount("rounds", given.rounds(), fresh.rounds));
    RETURN_IF_REFUSED(CheckAmount("durability", given.durability(), fresh.durability));
  }
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(FindItemNamed(rules, given.item(), item));
  RETURN_IF_REFUSED(CheckAlive(*request.actor));
  Actor& actor = *request.actor;
  ItemState items = ItemsFromWire(rules, item, given);
  RETURN_IF_REFUSED(FindRoom(rules, actor, item, items.count));
  AddItems(rules, request.context.actors, actor, items);
  RefreshForItem(request.context, actor, item);
  if (!given.has_rounds()) FillMagazine(rules, actor, item, request.context.event_us);
  if (rules.items[item].fills_room) ToWire(rules, items, request.verdict.mutable_taken());
  return std::nullopt;
}

std::optional<Refusal> TakeItem(Request& request) {
  FrameContext& context = request.context;
  const v1::TakeItem& take = request.command.take_item();
  if (take.to_actor_id() != 0 && take.to_actor_id() == request.command.actor_id()) {
    return Refuse(v1::OUTCOME_MALFORMED, "actor ", take.to_actor_id(), " would pass it to itself");
  }
  Actor* receiver = nullptr;
  Index item = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  if (take.to_actor_id() != 0) RETURN_IF_REFUSED(request.FindActor(take.to_actor_id(), receiver));
  RETURN_IF_REFUSED(FindItemNamed(context.rules, take.item(), item));
  if (receiver != nullptr) RETURN_IF_REFUSED(CheckAlive(*receiver));
  uint32_t count = take.count() != 0 ? take.count() : std::max(CountOf(*request.actor, item), 1U);
  RETURN_IF_REFUSED(CheckHolds(context.rules, *request.actor, item, count));
  if (receiver != nullptr) RETURN_IF_REFUSED(FindRoom(context.rules, *receiver, item, count));

  const ItemState taken = RemoveItems(context.actors, *request.actor, item, count);
  if (CountOf(*request.actor, item) == 0) InterruptMovesOf(context, *request.actor, item);
  RefreshForItem(context, *request.actor, item);
  if (receiver != nullptr) {
    AddItems(context.rules, context.actors, *receiver, taken);
    RefreshForItem(context, *receiver, item);
  }
  ToWire(context.rules, taken, request.verdict.mutable_taken());
  return std::nullopt;
}

}  // namespace hindsight
