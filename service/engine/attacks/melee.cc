#include "service/engine/attacks/melee.h"

#include "service/engine/attacks/origins.h"
#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/swing.h"
#include "service/engine/attacks/weapon_timing.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/state/inventory.h"
#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

constexpr size_t kGameSwingsRemembered = 4;

// True if it was parried.
bool Strike(FrameContext& context, const Swing& swing, const BladeContact& contact,
            double damage_scale, std::vector<uint64_t>& victims) {
  const WeaponRules& weapon = context.rules.weapon(swing.weapon);
  Actor& target = context.actors[contact.slot];
  const HitboxRules& hitbox = HitboxOf(context.rules, target, contact.hitbox);
  const double distance = Distance(contact.eye, contact.point);
  const View view = swing.ViewAt(context.scene, contact.time_us);
  victims.push_back(target.serial);
  Actor& attacker = *context.actors.Find(swing.credit);
  const Source source = SourceOf(context.rules, &attacker, context.event_us,
                                 ChargeUs(context, attacker, swing.weapon, view.seen_us()));
  Attack attack(context, WeaponBlow(context.rules, swing.weapon, v1::CAUSE_MELEE, swing.credit,
                                    source, damage_scale));
  const HitResult result = attack.Strike(target, {.hitbox = &hitbox,
                                                  .point = contact.point,
                                                  .normal = contact.normal,
                                                  .direction = contact.direction,
                                                  .distance = distance,
                                                  .seen_us = view.seen_us(),
                                                  .view = &view,
                                                  .falloff = weapon.falloff.At(distance),
                                                  .bearing = -contact.direction});
  ShotCue& cue = context.results.AddImpacts(swing.credit, weapon, contact.eye);
  AddImpact(cue, contact.point, contact.normal, hitbox.surface, target.id);
  attack.Finish();
  if (!result.parried) return false;
  ApplyEffectIfAllowed(context, attacker, result.attacker_effect,
                       context.actors.CreditFor(target.id, swing.credit.command_id));
  return true;
}

// A contact that lands unless an earlier one kills or interrupts its attacker.
struct PendingStrike {
  Swing swing;
  BladeContact contact;
  uint64_t sequence = 0;
  // It may still land what it swept before a timer interrupted it.
  bool was_interrupted = false;
  bool held_cancelling_tag = false;
  size_t order = 0;
};
using PendingStrikes = absl::InlinedVector<PendingStrike, 8>;

// False once there is no more to sweep.
bool SweepRun(FrameContext& context, const PendingSwing& pending, PendingStrikes& strikes) {
  Actor* actor = context.actors.Find(pending.actor_id);
  ActionRun* run = actor != nullptr && actor->alive() ? FindRun(*actor, pending.sequence) : nullptr;
  if (run == nullptr || run->weapon == kNone) return false;
  const MoveRules& move = context.rules.moves[run->move];
  const int64_t closes_us = std::min(run->start_us + move.active.to_us, run->acts_until_us());
  const int64_t to_us = std::min(closes_us, context.clock.now_us);
  if (run->swept_us > to_us) return run->swept_us <= closes_us;
  const Swing swing{.weapon = run->weapon,
                    .credit = context.actors.CreditFor(actor->id, run->command_id),
                    .from_us = run->swept_us,
                    .to_us = to_us,
                    .grid_us = run->start_us + move.active.from_us,
                    .lag_us = run->lag_us,
                    .drawn = DrawnSpanOf(context, run->drawn_from_us, run->drawn_to_us),
                    .aim = Aim::Of(*run)};
  run->swept_us = to_us;
  if (!context.budget.BeginTask({actor->id})) {
    context.shortfalls.Add(Shortfalls::Kind::kSwingSkipped, actor->id);
    return to_us < closes_us;
  }
  for (const BladeContact& contact : FindContacts(context, swing, run->victims)) {
    strikes.push_back({swing, contact, run->sequence, run->interrupted,
                       HoldsCancellingTag(context.rules, *actor, *run), strikes.size()});
  }
  if (!context.budget.ok()) context.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, actor->id);
  return to_us < closes_us;
}

// By the earlier strikes, whose victims start at `first_hurt` in Actors::hurt_ids.
bool WasStopped(FrameContext& context, const Actor& actor, const ActionRun& run,
                const PendingStrike& strike, size_t first_hurt) {
  if (!actor.alive() || run.interrupted != strike.was_interrupted) return true;
  if (run.running) return false;
  // A run that ended in this frame cannot be interrupted, so this looks for what would have done
  // so.
  if (!strike.held_cancelling_tag && HoldsCancellingTag(context.rules, actor, run)) return true;
  if (!ActionOf(context.rules, run).channelled) return false;
  const std::span<const uint32_t> hurt_ids = context.actors.hurt_ids().subspan(first_hurt);
  context.budget.Charge(ListScanCost(hurt_ids.size()));
  return std::find(hurt_ids.begin(), hurt_ids.end(), actor.id) != hurt_ids.end();
}

void Land(FrameContext& context, const PendingStrike& strike, std::span<PendingStrike> later,
          size_t first_hurt) {
  Actor& actor = *context.actors.Find(strike.swing.credit);
  ActionRun* run = FindRun(actor, strike.sequence);
  if (run == nullptr || WasStopped(context, actor, *run, strike, first_hurt)) return;
  const bool was_parried = Strike(context, strike.swing, strike.contact,
                                  context.rules.moves[run->move].damage_scale, run->victims);
  if (!was_parried) return;
  EndRun(context, actor, *run, RunEnding::kInterrupted);
  Refresh(context, actor);
  // For a run that had already ended, and so is not marked.
  context.budget.Charge(ListScanCost(later.size()));
  for (PendingStrike& other : later) {
    if (other.sequence == strike.sequence) other.sequence = 0;
  }
}

GameSwing& RememberedSwing(Actor& actor, uint64_t id) {
  for (GameSwing& swing : actor.game_swings) {
    if (swing.id == id) return swing;
  }
  if (actor.game_swings.size() >= kGameSwingsRemembered) {
    actor.game_swings.erase(actor.game_swings.begin());
  }
  return actor.game_swings.emplace_back(GameSwing{.id = id});
}

bool HasSwung(const GameSwing& swing, Index weapon) {
  return std::find(swing.weapons.begin(), swing.weapons.end(), weapon) != swing.weapons.end();
}

// TOO_FAST, or else it notes the swing as begun.
std::optional<Refusal> KeepFireRate(Request& request, Index weapon) {
  Actor& actor = *request.actor;
  const uint64_t id = request.command.sweep().swing_id();
  const Rules& rules = request.context.rules;
  const WeaponRules& given = rules.weapon(weapon);
  const auto is_this = [&](const GameSwing& swing) {
    return swing.id == id && HasSwung(swing, weapon);
  };
  if ((given.fire_interval_us == 0 && given.refire_group == kNone) ||
      std::any_of(actor.game_swings.begin(), actor.game_swings.end(), is_this)) {
    return std::nullopt;
  }
  const Source source = SourceOf(rules, &actor, request.context.event_us,
                                 ChargeUs(request.context, actor, weapon, request.rewind.used_us));
  const int64_t interval_us =
      ScaleInputs{rules, source}.ScaledUs(given.fire_interval_us, given.scaling.fire_interval);
  const ItemState* known = FindItem(actor, weapon);
  const TwoClocks ready = known != nullptr ? known->ready : TwoClocks{};
  if (const int64_t early_us = TooSoonByUs(rules, request.rewind.clocks, ready); early_us > 0) {
    return Refuse(v1::OUTCOME_TOO_FAST, "it is ", Milliseconds(early_us),
                  " too soon, beyond the tolerance, for a swing every ", Milliseconds(interval_us));
  }
  RETURN_IF_REFUSED(CheckSharedTimer(request, weapon));
  const TwoClocks swung =
      Later(request.rewind.counts_from, Later(ready, SharedReady(rules, actor, weapon)));
  ItemRecord(actor, weapon).ready = swung + interval_us;
  StartSharedTimer(rules, actor, weapon, swung + interval_us);
  // Or a player could start several in the air, and land them all at once.
  for (GameSwing& earlier : actor.game_swings) {
    if (HasSwung(earlier, weapon)) earlier.is_over = true;
  }
  RememberedSwing(actor, id).weapons.push_back(weapon);
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> CheckCanSwing(const FrameContext& context, const Actor& actor,
                                     Index weapon) {
  if (weapon == kNone) {
    return Refuse(v1::OUTCOME_WRONG_KIND, "the move strikes, and actor ", actor.id,
                  " has no weapon");
  }
  const auto* melee = std::get_if<MeleeRules>(&context.rules.weapon(weapon).delivery);
  const std::string& name = context.rules.items.names[weapon];
  if (melee == nullptr) {
    return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(name), " is not a melee weapon");
  }
  if (melee->reach > 0) return std::nullopt;
  if (ArchetypeOf(context.rules, actor).rig->bones.Find(melee->bone) != kNone) return std::nullopt;
  return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(name),
                " has no reach, and this actor's rig lacks its blade's bone");
}

void AdvanceSwings(FrameContext& context, size_t first) {
  std::vector<PendingSwing>& swings = context.swings;
  size_t kept = std::min(first, swings.size());
  PendingStrikes strikes;
  for (size_t i = kept; i < swings.size(); ++i) {
    const bool has_more = SweepRun(context, swings[i], strikes);
    if (!has_more) continue;
    swings[kept] = swings[i];
    ++kept;
  }
  swings.resize(kept);
  std::sort(strikes.begin(), strikes.end(), [](const PendingStrike& a, const PendingStrike& b) {
    return std::pair(a.contact.time_us, a.order) < std::pair(b.contact.time_us, b.order);
  });
  const size_t first_hurt = context.actors.hurt_ids().size();
  for (size_t i = 0; i < strikes.size(); ++i) {
    Land(context, strikes[i], std::span(strikes).subspan(i + 1), first_hurt);
  }
}

std::optional<Refusal> SweepForGame(Request& request) {
  FrameContext& context = request.context;
  const v1::Sweep& sweep = request.command.sweep();
  const int64_t now_us = context.clock.now_us;
  const int64_t from_us = sweep.has_from_us() ? sweep.from_us() : context.clock.previous_us;
  RETURN_IF_REFUSED(CheckAmount("damage_scale", sweep.damage_scale()));
  if (!IsValidTime(from_us) || from_us > now_us) {
    return Refuse(v1::OUTCOME_MALFORMED, "from_us is ", from_us, ", and the frame's time is ",
                  now_us);
  }
  Index weapon = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(request.FindHeldWeapon(sweep.weapon(), weapon));
  Actor& actor = *request.actor;
  RETURN_IF_REFUSED(CheckCanSwing(context, actor, weapon));
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kShot));
  Vec3 eye;
  RETURN_IF_REFUSED(FindEye(context, actor, eye));
  RETURN_IF_REFUSED(request.CheckEquipped(weapon));
  const WeaponRules& rules = context.rules.weapon(weapon);
  RETURN_IF_REFUSED(CheckTags(context.rules, actor, context.clock.now_us, rules.required_tags,
                              rules.blocking_tags));
  RETURN_IF_REFUSED(KeepFireRate(request, weapon));

  request.AcceptClaimedTime();
  GameSwing& remembered = RememberedSwing(actor, sweep.swing_id());
  if (remembered.is_over) return std::nullopt;
  const int64_t lag_us = now_us - request.rewind.used_us;
  const Swing swing{.weapon = weapon,
                    .credit = request.credit(),
                    .from_us = std::max(from_us, context.clock.horizon_us + 1 + lag_us),
                    .to_us = now_us,
                    .grid_us = now_us,
                    .lag_us = lag_us,
                    .drawn = request.viewpoint().drawn};
  const double damage_scale = sweep.has_damage_scale() ? sweep.damage_scale() : 1;
  for (const BladeContact& contact : FindContacts(context, swing, remembered.victims)) {
    remembered.is_over = Strike(context, swing, contact, damage_scale, remembered.victims);
    if (remembered.is_over) break;
  }
  return std::nullopt;
}

}  // namespace hindsight
