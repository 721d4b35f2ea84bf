#pragma once

#include "service/engine/state/actors.h"
#include "service/engine/state/refusal.h"

namespace hindsight {

// Null if the actor has never had the item.
const ItemState* FindItem(const Actor& actor, Index item);
uint32_t CountOf(const Actor& actor, Index item);

// Makes the record if there is none, which may move the actor's others.
ItemState& ItemRecord(Actor& actor, Index item);

// `count` of an item as they come new: fully loaded and unworn.
ItemState NewItems(const Rules& rules, Index item, uint32_t count);
// The same, with whichever figures `instance` sets.
ItemState ItemsFromWire(const Rules& rules, Index item, const v1::ItemInstance& instance);
void ToWire(const Rules& rules, const ItemState& items, v1::ItemInstance* out);

// INVENTORY_FULL. It lowers `count` to what fits, for an item that fills what room there is.
std::optional<Refusal> FindRoom(const Rules& rules, const Actor& actor, Index item,
                                uint32_t& count);

// Timers come along, so passing a weapon to a friend does not finish its reload.
void AddItems(const Rules& rules, Actors& actors, Actor& actor, const ItemState& items);
// The actor must have that many. Returns them.
ItemState RemoveItems(Actors& actors, Actor& actor, Index item, uint32_t count);

// For a new item that the actor has just got. It does nothing unless that has a magazine.
void FillMagazine(const Rules& rules, Actor& actor, Index item, int64_t time_us);

// How many times over its modifiers and tags apply to the actor.
inline uint32_t StacksOf(const Rules& rules, const Actor& actor, const ItemState& items) {
  return rules.items[items.item].while_equipped && actor.equipped != items.item ? 0 : items.count;
}

inline void MarkItemChanged(Actors& actors, Actor& actor, ItemState& items) {
  items.unreported = true;
  actors.MarkChanged(actor);
}

}  // namespace hindsight
