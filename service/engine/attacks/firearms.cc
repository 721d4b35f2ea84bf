#include "service/engine/attacks/firearms.h"

#include "service/engine/attacks/origins.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/weapon_timing.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/runs.h"
#include "service/engine/rules/wire.h"
#include "service/engine/state/inventory.h"
#include "service/engine/state/source.h"
#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

constexpr int kMaxIgnored = 1024;
// A cone this wide takes in every direction.
constexpr double kMaxHalfAngleDegrees = 180;

std::optional<Refusal> CheckWellFormed(const Rules& rules, const v1::Fire& fire) {
  if (fire.has_direction() || fire.pellets().empty()) {
    RETURN_IF_REFUSED(CheckDirection("direction", fire.direction()));
  }
  RETURN_IF_REFUSED(CheckPoint("origin", fire.origin()));
  RETURN_IF_REFUSED(CheckAmount("damage_scale", fire.damage_scale()));
  RETURN_IF_REFUSED(
      CheckAmount("half_angle_degrees", fire.half_angle_degrees(), kMaxHalfAngleDegrees));
  RETURN_IF_REFUSED(CheckAmount("speed_scale", fire.speed_scale()));
  RETURN_IF_REFUSED(
      CheckAmount("the count of ignore_actors", fire.ignore_actors_size(), kMaxIgnored));
  if (fire.pellets().empty()) return std::nullopt;
  for (const v1::Fire::Pellet& pellet : fire.pellets()) {
    RETURN_IF_REFUSED(CheckDirection("a pellet's direction", pellet.direction()));
    RETURN_IF_REFUSED(CheckAmount("blocked_at", pellet.blocked_at()));
  }
  const Index item = rules.items.names.Find(fire.weapon());
  if (item == kNone || rules.items[item].weapon() == nullptr) return std::nullopt;
  return CheckAmount("the count of pellets", fire.pellets_size(), rules.weapon(item).pellets);
}

// One actor's weapon, as a command finds it.
class HeldWeapon {
 public:
  HeldWeapon(Request& request, Index item)
      : request_(request),
        actor_(*request.actor),
        item_(item),
        rules_(request.context.rules.weapon(item)),
        counted_(!ArchetypeOf(request.context.rules, actor_).any_weapon) {
    static constexpr ItemState kUnused;
    const ItemState* record = FindItem(actor_, item);
    state_ = record != nullptr ? record : &kUnused;
    ReportAmmo();
  }

  std::optional<Refusal> CheckNotReloading() const {
    const int64_t early_us = TooSoonFor(state_->reloaded);
    if (early_us == 0) return std::nullopt;
    return Refuse(v1::OUTCOME_RELOADING, "the reload needs another ", Milliseconds(early_us));
  }

  std::optional<Refusal> CheckCanFire(bool trigger_held) const {
    RETURN_IF_REFUSED(CheckNotReloading());
    if (RoundsAtHand() == 0U) return Refuse(v1::OUTCOME_OUT_OF_AMMO, "there are 0 rounds left");
    const bool starts_pull = RoundsThisPull(trigger_held) == 0;
    if (rules_.rounds_per_pull > 0 && starts_pull && trigger_held) {
      return Refuse(v1::OUTCOME_TRIGGER_NOT_RELEASED, "one pull of the trigger fires ",
                    rules_.rounds_per_pull);
    }
    // With no interval there is no rate to beat, and an older stamp is for the rewind to deal with.
    const TwoClocks ready = rules_.fire_interval_us > 0 ? state_->ready : TwoClocks{};
    const int64_t early_us = TooSoonFor(starts_pull ? Later(ready, state_->next_pull) : ready);
    if (early_us > 0) {
      const Source source = SourceAt(TimeHeldUs(trigger_held));
      return Refuse(v1::OUTCOME_TOO_FAST, "it is ", Milliseconds(early_us),
                    " too soon, beyond the tolerance, for a round every ",
                    Milliseconds(ScaledWaitUs(rules_.fire_interval_us, source)));
    }
    return CheckSharedTimer(request_, item_);
  }

  // What a round leaves with.
  struct Round {
    Source source;
    double bloom_degrees = 0;
  };

  Round SpendRound(bool trigger_held) {
    const Rules& rules = request_.context.rules;
    const uint32_t fired = RoundsThisPull(trigger_held);
    Round round{SourceAt(TimeHeldUs(trigger_held))};
    const bool continues_run = ContinuesRun(trigger_held);
    ItemState& state = Record();
    const TwoClocks ready = fired == 0 ? Later(state.ready, state.next_pull) : state.ready;
    state.fired =
        Later(request_.rewind.counts_from, Later(ready, SharedReady(rules, actor_, item_)));
    if (!continues_run) state.pulled_us = request_.rewind.used_us;
    state.ready = state.fired + ScaledWaitUs(rules_.fire_interval_us, round.source);
    StartSharedTimer(rules, actor_, item_, state.ready);
    if (rules_.rounds_per_pull > 0) {
      state.rounds_this_pull = (fired + 1) % rules_.rounds_per_pull;
      if (rules_.burst_delay_us > 0) {
        state.next_pull = state.fired + ScaledWaitUs(rules_.burst_delay_us, round.source);
      }
    }
    round.bloom_degrees = Bloom(state, state.fired.asked_us);
    if (counted_ && rules_.magazine > 0) {
      --state.rounds;
      MarkItemChanged(request_.context.actors, actor_, state);
    } else if (counted_ && rules_.ammo != kNone) {
      RemoveItems(request_.context.actors, actor_, rules_.ammo, 1);
    }
    ReportAmmo();
    return round;
  }

  std::optional<Refusal> Reload() {
    const FrameContext& context = request_.context;
    const Source source = SourceAt(/*held_us=*/0);
    const uint32_t magazine = MagazineOf(context.rules, actor_, rules_, context.event_us);
    uint32_t rounds = counted_ ? magazine - std::min(state_->rounds, magazine) : 0;
    if (rounds > 0 && rules_.ammo != kNone) {
      rounds = std::min(rounds, CountOf(actor_, rules_.ammo));
      if (rounds == 0) {
        return Refuse(v1::OUTCOME_NO_RESERVE, "actor ", actor_.id, " has 0 of ",
                      Quoted(request_.context.rules.items.names[rules_.ammo]));
      }
      RemoveItems(request_.context.actors, actor_, rules_.ammo, rounds);
    }
    ItemState& state = Record();
    const int64_t reload_us =
        ScaleInputs{context.rules, source}.ScaledUs(rules_.reload_us, rules_.scaling.reload);
    const TwoClocks starts = Later(request_.rewind.counts_from, state.fired);
    state.reloaded = starts + reload_us;
    state.ready = Later(state.ready, state.reloaded);
    state.rounds_this_pull = 0;
    state.rounds += rounds;
    if (rounds > 0) MarkItemChanged(request_.context.actors, actor_, state);
    ReportAmmo();
    FollowSpentAmmo();
    return std::nullopt;
  }

  // A javelin is its own ammunition, and has moves and modifiers.
  void FollowSpentAmmo() {
    if (!counted_ || rules_.ammo == kNone) return;
    if (!actor_.runs.empty() && CountOf(actor_, rules_.ammo) == 0) {
      InterruptMovesOf(request_.context, actor_, rules_.ammo);
    }
    RefreshForItem(request_.context, actor_, rules_.ammo);
  }

 private:
  int64_t TooSoonFor(const TwoClocks& ready) const {
    return TooSoonByUs(request_.context.rules, request_.rewind.clocks, ready);
  }

  Source SourceAt(int64_t held_us) const {
    return SourceOf(request_.context.rules, &actor_, request_.context.event_us, held_us);
  }

  int64_t ScaledWaitUs(int64_t span_us, const Source& source) const {
    return ScaleInputs{request_.context.rules, source}.ScaledUs(span_us,
                                                                rules_.scaling.fire_interval);
  }

  // A player who says that the trigger is down has also to keep firing.
  bool ContinuesRun(bool trigger_held) const {
    const int64_t slack_us = request_.context.rules.fairness.tolerance_us + kLongestTickUs;
    return trigger_held && state_->pulled_us != kNeverUs &&
           state_->reloaded.asked_us <= state_->fired.asked_us &&
           request_.rewind.used_us <= state_->ready.asked_us + slack_us;
  }

  int64_t TimeHeldUs(bool trigger_held) const {
    const int64_t asked_us = request_.rewind.used_us;
    if (rules_.held_action != kNone) return ChargeUs(request_.context, actor_, item_, asked_us);
    return ContinuesRun(trigger_held) ? std::max<int64_t>(asked_us - state_->pulled_us, 0) : 0;
  }

  ItemState& Record() {
    ItemState& record = ItemRecord(actor_, item_);
    state_ = &record;
    return record;
  }

  // A burst that is let go of early counts as unfinished until the burst delay has passed, so
  // tapping the trigger is never faster than holding it.
  uint32_t RoundsThisPull(bool trigger_held) const {
    if (state_->rounds_this_pull == 0 || trigger_held) return state_->rounds_this_pull;
    return TooSoonFor(state_->next_pull) > 0 ? state_->rounds_this_pull : 0;
  }

  std::optional<uint32_t> RoundsAtHand() const {
    if (counted_ && rules_.magazine > 0) return state_->rounds;
    if (counted_ && rules_.ammo != kNone) return CountOf(actor_, rules_.ammo);
    return std::nullopt;
  }

  void ReportAmmo() const {
    if (const std::optional<uint32_t> rounds = RoundsAtHand()) {
      request_.verdict.set_ammo_left(*rounds);
    }
  }

  double Bloom(ItemState& state, int64_t time_us) const {
    const SpreadRules& spread = rules_.spread;
    if (spread.bloom_degrees == 0) return 0;
    const auto recovering_us = static_cast<double>(
        std::max<int64_t>(time_us - state.bloomed_us - spread.recovery_delay_us, 0));
    const double degrees =
        std::max(state.bloom_degrees - spread.recovery_degrees_per_us * recovering_us, 0.0);
    state.bloom_degrees = std::min(degrees + spread.bloom_degrees, spread.max_bloom_degrees);
    state.bloomed_us = time_us;
    return degrees;
  }

  Request& request_;
  Actor& actor_;
  Index item_;
  const WeaponRules& rules_;
  // False where the game keeps the inventory.
  bool counted_;
  const ItemState* state_;
};

}  // namespace

double HalfAngleDegrees(const Rules& rules, const WeaponRules& weapon, const Source& source,
                        double bloom_degrees) {
  double degrees = weapon.spread.half_angle_degrees + bloom_degrees;
  for (const WeightedIndex* scale :
       SelectByTags(rules.tags, weapon.spread.tag_scales, source.tags)) {
    degrees = std::min(degrees * scale->value, kMaxFigure);
  }
  return std::min(ScaleInputs{rules, source}.Scaled(degrees, weapon.scaling.spread),
                  kMaxHalfAngleDegrees);
}

double SpeedScale(const Rules& rules, const WeaponRules& weapon, const Source& source,
                  double asked_scale) {
  return std::min(ScaleInputs{rules, source}.Scaled(asked_scale, weapon.scaling.speed),
                  kMaxCoordinate);
}

std::optional<Refusal> Fire(Request& request) {
  FrameContext& context = request.context;
  const v1::Fire& fire = request.command.fire();
  Index item = kNone;
  RETURN_IF_REFUSED(CheckWellFormed(context.rules, fire));
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(request.FindHeldWeapon(fire.weapon(), item));
  const Actor& shooter = *request.actor;
  const WeaponRules& weapon = context.rules.weapon(item);
  if (std::holds_alternative<MeleeRules>(weapon.delivery)) {
    return Refuse(v1::OUTCOME_WRONG_KIND, Quoted(fire.weapon()),
                  " is a melee weapon; use Activate or Sweep");
  }
  HeldWeapon held(request, item);
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kShot));
  absl::InlinedVector<uint32_t, 8> ignored_ids(fire.ignore_actors().begin(),
                                               fire.ignore_actors().end());
  std::sort(ignored_ids.begin(), ignored_ids.end());
  const std::span<const uint32_t> ignored(ignored_ids.data(), ignored_ids.size());
  const std::optional<Vec3> claim =
      fire.has_origin() ? std::optional(FromWire(fire.origin())) : std::nullopt;
  const View view = request.view();
  const Credit credit = request.credit();
  Muzzle muzzle;
  RETURN_IF_REFUSED(ChooseMuzzle(context, shooter, view, claim,
                                 CoverOfMuzzle(context.rules, credit, weapon, ignored), muzzle));
  RETURN_IF_REFUSED(request.CheckEquipped(item));
  RETURN_IF_REFUSED(CheckTags(context.rules, shooter, context.clock.now_us, weapon.required_tags,
                              weapon.blocking_tags));
  RETURN_IF_REFUSED(held.CheckCanFire(fire.trigger_held()));
  const auto* projectile = std::get_if<ProjectileRules>(&weapon.delivery);
  if (projectile != nullptr) request.verdict.set_pool_left(PoolLeft(context, *projectile));
  RETURN_IF_REFUSED(CheckPool(context, weapon, shooter.id,
                              fire.pellets().empty() ? weapon.pellets : fire.pellets_size()));

  request.AcceptClaimedTime();
  HeldWeapon::Round round = held.SpendRound(fire.trigger_held());
  Discharge shot{.weapon = item,
                 .credit = credit,
                 .source = std::move(round.source),
                 .view = view,
                 .origin = muzzle.origin,
                 .is_origin_claimed = muzzle.is_claimed,
                 .aim = UnitVector(FromWire(fire.direction())).value_or(Vec3{}),
                 .target_id = fire.target_id(),
                 .ignored = ignored};
  if (fire.has_damage_scale()) shot.damage_scale = fire.damage_scale();
  if (!fire.pellets().empty()) {
    shot.pellets = &fire.pellets();
  } else {
    shot.half_angle_degrees =
        fire.has_half_angle_degrees()
            ? fire.half_angle_degrees()
            : HalfAngleDegrees(context.rules, weapon, shot.source, round.bloom_degrees);
    request.verdict.set_half_angle_degrees(shot.half_angle_degrees);
  }
  if (projectile != nullptr) {
    shot.speed_scale = SpeedScale(context.rules, weapon, shot.source,
                                  fire.has_speed_scale() ? fire.speed_scale() : 1);
    shot.shooter_velocity = context.scene.RootVelocity(shooter, context.clock.now_us);
  }
  Shoot(context, shot);
  held.FollowSpentAmmo();
  if (projectile != nullptr) request.verdict.set_pool_left(PoolLeft(context, *projectile));
  return std::nullopt;
}

std::optional<Refusal> Reload(Request& request) {
  Index weapon = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(request.FindHeldWeapon(request.command.reload().weapon(), weapon));
  HeldWeapon held(request, weapon);
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kPlain));
  RETURN_IF_REFUSED(request.CheckEquipped(weapon));
  RETURN_IF_REFUSED(held.CheckNotReloading());
  RETURN_IF_REFUSED(held.Reload());
  request.AcceptClaimedTime();
  return std::nullopt;
}

std::optional<Refusal> Equip(Request& request) {
  Index weapon = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(request.FindHeldWeapon(request.command.equip().weapon(), weapon));
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kPlain));
  request.AcceptClaimedTime();
  Actor& actor = *request.actor;
  const Index before = actor.equipped;
  if (before == weapon) return std::nullopt;
  actor.equipped = weapon;
  if (ArchetypeOf(request.context.rules, actor).must_equip) {
    InterruptMovesOf(request.context, actor, before);
  }
  const int64_t equip_us = request.context.rules.weapon(weapon).equip_us;
  actor.swapped = equip_us > 0 ? request.rewind.counts_from + equip_us : TwoClocks{};
  RefreshForItem(request.context, actor, before);
  RefreshForItem(request.context, actor, weapon);
  return std::nullopt;
}

}  // namespace hindsight
