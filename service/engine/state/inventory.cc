#include "service/engine/state/inventory.h"

#include "service/engine/state/source.h"

namespace hindsight {
namespace {

// Records are in order of item.
auto PlaceOf(auto& items, Index item) {
  return std::partition_point(items.begin(), items.end(),
                              [&](const ItemState& record) { return record.item < item; });
}

}  // namespace

const ItemState* FindItem(const Actor& actor, Index item) {
  const auto place = PlaceOf(actor.items, item);
  return place != actor.items.end() && place->item == item ? &*place : nullptr;
}

uint32_t CountOf(const Actor& actor, Index item) {
  const ItemState* record = FindItem(actor, item);
  return record != nullptr ? record->count : 0;
}

ItemState& ItemRecord(Actor& actor, Index item) {
  const auto place = PlaceOf(actor.items, item);
  if (place != actor.items.end() && place->item == item) return *place;
  return *actor.items.insert(place, {.item = item});
}

ItemState NewItems(const Rules& rules, Index item, uint32_t count) {
  ItemState items{.item = item, .count = count};
  if (const WeaponRules* weapon = rules.items[item].weapon()) items.rounds = weapon->magazine;
  if (const ArmorRules* armor = rules.items[item].armor()) items.durability = armor->durability;
  return items;
}

ItemState ItemsFromWire(const Rules& rules, Index item, const v1::ItemInstance& instance) {
  ItemState items = NewItems(rules, item, instance.has_count() ? instance.count() : 1);
  if (instance.has_rounds()) items.rounds = instance.rounds();
  if (instance.has_durability()) items.durability = instance.durability();
  return items;
}

void ToWire(const Rules& rules, const ItemState& items, v1::ItemInstance* out) {
  out->set_item(rules.items.names[items.item]);
  out->set_count(items.count);
  if (items.count == 0) return;
  const ItemRules& item = rules.items[items.item];
  if (item.weapon() != nullptr && item.weapon()->magazine > 0) out->set_rounds(items.rounds);
  if (item.armor() != nullptr && item.armor()->durability > 0) {
    out->set_durability(items.durability);
  }
}

std::optional<Refusal> FindRoom(const Rules& rules, const Actor& actor, Index item,
                                uint32_t& count) {
  const uint32_t held = CountOf(actor, item);
  if (rules.items[item].fills_room && held < rules.items[item].stack_size) {
    count = std::min(count, rules.items[item].stack_size - held);
  }
  if (uint64_t{held} + count <= rules.items[item].stack_size) return std::nullopt;
  return Refuse(v1::OUTCOME_INVENTORY_FULL, "actor ", actor.id, " has ", held, " of ",
                Quoted(rules.items.names[item]), " and can hold ", rules.items[item].stack_size,
                ", not ", count, " more");
}

void AddItems(const Rules& rules, Actors& actors, Actor& actor, const ItemState& items) {
  ItemState& record = ItemRecord(actor, items.item);
  record.count += items.count;
  record.rounds = items.rounds;
  record.durability = items.durability;
  // Passing a gun round must not beat its rate. A consumable's cooldown is its user's.
  const ItemRules& kind = rules.items[items.item];
  if (kind.weapon() != nullptr && kind.stack_size == 1) {
    record.ready = Later(record.ready, items.ready);
    record.reloaded = Later(record.reloaded, items.reloaded);
    record.fired = Later(record.fired, items.fired);
  }
  MarkItemChanged(actors, actor, record);
}

void FillMagazine(const Rules& rules, Actor& actor, Index item, int64_t time_us) {
  const WeaponRules* weapon = rules.items[item].weapon();
  if (weapon != nullptr) {
    ItemRecord(actor, item).rounds = MagazineOf(rules, actor, *weapon, time_us);
  }
}

ItemState RemoveItems(Actors& actors, Actor& actor, Index item, uint32_t count) {
  ItemState& record = ItemRecord(actor, item);
  HINDSIGHT_ASSERT(count <= record.count);
  ItemState removed = record;
  removed.count = count;
  record.count -= count;
  if (record.count == 0 && actor.equipped == item) actor.equipped = kNone;
  MarkItemChanged(actors, actor, record);
  return removed;
}

}  // namespace hindsight
