#include "service/engine/attacks/melee.h"

#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/swing.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"

namespace hindsight {
namespace {

constexpr size_t kGameSwingsRemembered = 4;

// True if it was parried.
bool Strike(World& world, const Swing& swing, const BladeContact& met, double damage_scale,
            std::vector<uint64_t>& victims) {
  const WeaponRules& weapon = world.rules.weapon(swing.weapon);
  Actor& target = world.state.actors[met.slot];
  const HitboxRules& hitbox = world.HitboxOf(target, met.part);
  const double distance = Distance(met.eye, met.point);
  victims.push_back(target.serial);
  Attack attack(world,
                WeaponBlow(world.rules, swing.weapon, v1::CAUSE_MELEE, swing.credit, damage_scale));
  const Landing landing = attack.Strike(target, {.hitbox = &hitbox,
                                                 .point = met.point,
                                                 .normal = met.normal,
                                                 .direction = met.direction,
                                                 .distance = distance,
                                                 .seen_us = met.time_us - swing.lag_us,
                                                 .falloff = weapon.falloff.At(distance)});
  v1::CosmeticBatch::Shot& cue = AddShot(world, swing.credit, weapon, met.eye);
  cue.set_impacts_only(true);
  AddImpact(cue, met.point, met.normal, hitbox.surface, target.id);
  attack.Finish();
  if (!landing.parried) return false;
  ApplyEffectIfAllowed(world, *world.Find(swing.credit), landing.attacker_effect,
                       world.CreditFor(target.id, swing.credit.command_id));
  return true;
}

// A contact that lands unless an earlier one kills or interrupts its attacker.
struct DueBlow {
  Swing swing;
  BladeContact met;
  uint64_t sequence = 0;
  // It may still land what it swept before a timer interrupted it.
  bool was_interrupted = false;
  bool held_cancelling_tag = false;
  size_t place = 0;
};
using DueBlows = absl::InlinedVector<DueBlow, 8>;

// False once there is no more to sweep.
bool SweepRun(World& world, const PendingSwing& pending, DueBlows& blows) {
  Actor* actor = world.Find(pending.actor_id);
  ActionRun* run = actor != nullptr && actor->alive() ? FindRun(*actor, pending.sequence) : nullptr;
  if (run == nullptr || run->weapon == kNone) return false;
  const MoveRules& move = world.rules.moves[run->move];
  const int64_t closes_us = std::min(run->start_us + move.active.to_us, run->end_us);
  const int64_t to_us = std::min(closes_us, world.state.now_us);
  if (run->swept_us > to_us) return run->swept_us <= closes_us;
  const Swing swing{.weapon = run->weapon,
                    .credit = world.CreditFor(actor->id, run->command_id),
                    .from_us = run->swept_us,
                    .to_us = to_us,
                    .grid_us = run->start_us + move.active.from_us,
                    .lag_us = run->lag_us,
                    .aim = run->aim};
  run->swept_us = to_us;
  for (const BladeContact& met : FindContacts(world, swing, run->victims))
    blows.push_back({swing, met, run->sequence, run->interrupted,
                     HoldsCancellingTag(world.rules, *actor, *run), blows.size()});
  return to_us < closes_us;
}

// By the earlier blows, whose damages start at `first_damage` in the result.
bool WasStopped(World& world, const Actor& actor, const ActionRun& run, const DueBlow& blow,
                int first_damage) {
  if (!actor.alive() || run.interrupted != blow.was_interrupted) return true;
  if (run.running) return false;
  // A run that ended in this frame cannot be interrupted, so this looks for what would have done
  // so.
  if (!blow.held_cancelling_tag && HoldsCancellingTag(world.rules, actor, run)) return true;
  if (!ActionOf(world.rules, run).channelled) return false;
  const auto& damages = world.result->damages();
  world.Spend((damages.size() - first_damage) / 16);
  return std::any_of(damages.begin() + first_damage, damages.end(),
                     [&](const v1::Damage& damage) { return damage.target_id() == actor.id; });
}

void Land(World& world, const DueBlow& blow, std::span<DueBlow> later, int first_damage) {
  Actor& actor = *world.Find(blow.swing.credit);
  ActionRun* run = FindRun(actor, blow.sequence);
  if (run == nullptr || WasStopped(world, actor, *run, blow, first_damage)) return;
  if (!Strike(world, blow.swing, blow.met, world.rules.moves[run->move].damage_scale, run->victims))
    return;
  EndRun(world, actor, *run, RunEnding::kInterrupted);
  Refresh(world, actor);
  // For a run that had already ended, and so is not marked.
  world.Spend(later.size() / 16);
  for (DueBlow& other : later) {
    if (other.sequence == blow.sequence) other.sequence = 0;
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

}  // namespace

Objection CheckCanSwing(const World& world, const Actor& actor, Index weapon) {
  if (weapon == kNone) {
    return Refuse(v1::OUTCOME_WRONG_KIND, "the move strikes, and actor ", actor.id,
                  " has no weapon");
  }
  const auto* melee = std::get_if<MeleeRules>(&world.rules.weapon(weapon).delivery);
  if (melee != nullptr &&
      (melee->reach > 0 || world.ArchetypeOf(actor).rig->bones.Find(melee->bone) != kNone)) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(world.rules.items.names[weapon]),
                melee == nullptr ? " is not a melee weapon"
                                 : " has no reach, and this actor's rig lacks its blade's bone");
}

void AdvanceSwings(World& world, size_t first) {
  std::vector<PendingSwing>& swings = world.state.swings;
  size_t kept = std::min(first, swings.size());
  DueBlows blows;
  for (size_t i = kept; i < swings.size(); ++i) {
    if (SweepRun(world, swings[i], blows)) swings[kept++] = swings[i];
  }
  swings.resize(kept);
  std::sort(blows.begin(), blows.end(), [](const DueBlow& a, const DueBlow& b) {
    return std::pair(a.met.time_us, a.place) < std::pair(b.met.time_us, b.place);
  });
  const int first_damage = world.result->damages_size();
  for (size_t i = 0; i < blows.size() && world.failure.ok(); ++i)
    Land(world, blows[i], std::span(blows).subspan(i + 1), first_damage);
}

Objection SweepForGame(Request& request) {
  World& world = request.world;
  const v1::Sweep& sweep = request.command.sweep();
  const int64_t now_us = world.state.now_us;
  const int64_t from_us = sweep.has_from_us() ? sweep.from_us() : world.state.previous_us;
  RETURN_IF_REFUSED(CheckAmount("damage_scale", sweep.damage_scale()));
  if (!IsValidTime(from_us) || from_us > now_us) {
    return Refuse(v1::OUTCOME_MALFORMED, "from_us is ", from_us, ", and the frame's time is ",
                  now_us);
  }
  Index weapon = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(request.FindHeldWeapon(sweep.weapon(), weapon));
  Actor& actor = *request.actor;
  RETURN_IF_REFUSED(CheckCanSwing(world, actor, weapon));
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kShot));
  Vec3 eye;
  RETURN_IF_REFUSED(ChooseOrigin(world, actor, std::nullopt, now_us, {}, eye));
  RETURN_IF_REFUSED(request.CheckEquipped(weapon));
  const WeaponRules& rules = world.rules.weapon(weapon);
  RETURN_IF_REFUSED(CheckTags(world, actor, rules.required_tags, rules.blocking_tags));

  request.AcceptClaimedTime();
  GameSwing& remembered = RememberedSwing(actor, sweep.swing_id());
  if (remembered.parried) return std::nullopt;
  const int64_t lag_us = now_us - request.rewind.used_us;
  const Swing swing{.weapon = weapon,
                    .credit = request.credit(),
                    .from_us = std::max(from_us, world.HorizonUs() + 1 + lag_us),
                    .to_us = now_us,
                    .grid_us = now_us,
                    .lag_us = lag_us};
  const double damage_scale = sweep.has_damage_scale() ? sweep.damage_scale() : 1;
  for (const BladeContact& met : FindContacts(world, swing, remembered.victims)) {
    remembered.parried = Strike(world, swing, met, damage_scale, remembered.victims);
    if (remembered.parried) break;
  }
  return std::nullopt;
}

}  // namespace hindsight
