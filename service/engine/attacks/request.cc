#include "service/engine/attacks/request.h"

#include "service/engine/rules/wire.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

std::string Describe(const v1::Vec3& v) {
  return absl::StrCat("(", v.x(), ", ", v.y(), ", ", v.z(), ")");
}

}  // namespace

std::optional<Refusal> Request::FindActor(uint32_t id, Actor*& found) const {
  found = context.actors.Find(id);
  if (found != nullptr) return std::nullopt;
  return Refuse(v1::OUTCOME_UNKNOWN_ACTOR, "actor ", id, " has not been spawned, or has left");
}

std::optional<Refusal> Request::FindHeldWeapon(absl::string_view name, Index& weapon) const {
  HINDSIGHT_ASSERT(actor != nullptr);
  RETURN_IF_REFUSED(
      FindName(context.rules.items.names, "weapon", name, v1::OUTCOME_UNKNOWN_WEAPON, weapon));
  const WeaponRules* rules = context.rules.items[weapon].weapon();
  if (rules == nullptr) return Refuse(v1::OUTCOME_UNKNOWN_WEAPON, Quoted(name), " is not a weapon");
  if (ArchetypeOf(context.rules, *actor).any_weapon) return std::nullopt;
  // Whoever has thrown their last grenade is out of ammo, not without the weapon.
  const ItemState* record = FindItem(*actor, weapon);
  if (record != nullptr && (record->count > 0 || rules->ammo == weapon)) return std::nullopt;
  return Refuse(v1::OUTCOME_UNKNOWN_WEAPON, "actor ", actor->id, " does not hold ", Quoted(name));
}

std::optional<Refusal> Request::CheckEquipped(Index weapon) const {
  if (actor->equipped != weapon) {
    if (!ArchetypeOf(context.rules, *actor).must_equip) return std::nullopt;
    return Refuse(v1::OUTCOME_NOT_EQUIPPED, Quoted(context.rules.items.names[weapon]),
                  " is not equipped");
  }
  const int64_t early_us = TooSoonByUs(context.rules, rewind.clocks, actor->swapped);
  if (early_us == 0) return std::nullopt;
  return Refuse(v1::OUTCOME_SWAPPING, "the swap needs another ", Milliseconds(early_us));
}

void Request::Rewind(const Actor* player, bool is_attack) {
  rewind = ChooseRewind(context.rules.fairness, context.clock, command, player, is_attack);
  v1::Rewind& out = *verdict.mutable_rewind();
  out.set_asked_us(rewind.asked_us);
  out.set_used_us(rewind.used_us);
  out.set_limit(rewind.limit);
}

std::optional<Refusal> Request::RewindPlayer(Kind kind) {
  HINDSIGHT_ASSERT(actor != nullptr);
  Rewind(actor, kind != Kind::kPlain);
  const bool is_trade =
      kind == Kind::kShot && IsTrade(context.rules.fairness, context.clock.now_us, *actor, rewind);
  if (!is_trade) RETURN_IF_REFUSED(CheckAlive(*actor));
  if (!rewind.too_late) return std::nullopt;
  return Refuse(v1::OUTCOME_TOO_LATE, "it asks to rewind ",
                Milliseconds(context.clock.now_us - rewind.asked_us), ", and ",
                v1::Rewind::Limit_Name(rewind.limit), " allows ",
                Milliseconds(context.clock.now_us - rewind.used_us));
}

Viewpoint Request::viewpoint() const {
  return {rewind.used_us, context.clock.now_us,
          DrawnSpanOf(context, rewind.drawn_from_us, rewind.drawn_to_us)};
}

View Request::view() const {
  return View::Of(context.scene, context.actors.Find(command.actor_id()), viewpoint());
}

void Request::AcceptClaimedTime() const {
  if (command.has_client_time_us()) {
    const int64_t claimed_us = std::min(rewind.asked_us, context.clock.now_us);
    actor->latest_client_us = std::max(actor->latest_client_us, claimed_us);
  }
  context.actors.MarkChanged(*actor);
}

std::optional<Refusal> CheckAlive(const Actor& actor) {
  if (actor.alive()) return std::nullopt;
  return Refuse(v1::OUTCOME_ACTOR_DEAD, "actor ", actor.id, " died at ", actor.ended_us, " us");
}

std::optional<Refusal> CheckPoint(absl::string_view field, const v1::Vec3& point) {
  if (InRange(FromWire(point))) return std::nullopt;
  return Refuse(v1::OUTCOME_MALFORMED, field, " ", Describe(point),
                " is not finite, or beyond 1e9");
}

std::optional<Refusal> CheckDirection(absl::string_view field, const v1::Vec3& direction) {
  const Vec3 v = FromWire(direction);
  if (std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z) && v != Vec3{}) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_MALFORMED, field, " ", Describe(direction), " is zero or not finite");
}

std::optional<Refusal> CheckAmount(absl::string_view field, double value, double most) {
  if (value >= 0 && value <= most) return std::nullopt;
  return Refuse(v1::OUTCOME_MALFORMED, field, " is ", value, ", which is outside 0 to ", most);
}

std::optional<Refusal> FindName(const NameTable& table, absl::string_view kind,
                                absl::string_view name, v1::Outcome outcome, Index& index) {
  index = table.Find(name);
  if (index != kNone) return std::nullopt;
  return Refusal{outcome, NoSuch(kind, name, table)};
}

}  // namespace hindsight
