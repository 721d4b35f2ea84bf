#include "service/engine/attacks/actions.h"

#include "service/engine/attacks/firearms.h"
#include "service/engine/attacks/melee.h"
#include "service/engine/attacks/origins.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/sight.h"
#include "service/engine/attacks/swing.h"
#include "service/engine/attacks/weapon_timing.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/rules/wire.h"
#include "service/engine/state/source.h"
#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

// Far more than fit in a rewind window at any pace of play.
constexpr size_t kEndedRunsKept = 16;

bool Attacks(const MoveRules& move) {
  return !move.active.empty() ||
         std::any_of(move.moments.begin(), move.moments.end(),
                     [](const MoveRules::Moment& moment) { return moment.weapon != kNone; });
}

// One try at starting one action.
class Activation {
 public:
  Activation(Request& request, Index action, Index weapon)
      : request_(request),
        context_(request.context),
        rules_(context_.rules),
        actor_(*request.actor),
        index_(action),
        action_(rules_.actions[action]),
        weapon_(weapon),
        move_(ChooseMove()) {}

  std::optional<Refusal> Check() const {
    const bool strikes = move_ != kNone && !rules_.moves[move_].active.empty();
    const bool attacks = move_ != kNone && Attacks(rules_.moves[move_]);
    if (strikes) RETURN_IF_REFUSED(CheckCanSwing(context_, actor_, weapon_));
    RETURN_IF_REFUSED(
        request_.RewindPlayer(attacks ? Request::Kind::kAttack : Request::Kind::kPlain));
    const bool stowed = IsWeaponsMove() && weapon_ != actor_.equipped;
    if (stowed || (attacks && weapon_ != kNone)) RETURN_IF_REFUSED(request_.CheckEquipped(weapon_));
    if (!GrantOf(actor_, index_).value_or(!action_.needs_grant)) {
      return Refuse(v1::OUTCOME_NOT_GRANTED, "actor ", actor_.id, " does not have ", Name());
    }
    if (move_ == kNone) {
      return Refuse(v1::OUTCOME_NO_MOVE, "no moveset of actor ", actor_.id,
                    " or its weapon has, in this stance, a move for ", Name());
    }
    RETURN_IF_REFUSED(CheckTags(context_.rules, actor_, context_.clock.now_us,
                                action_.required_tags, action_.blocking_tags));
    if (strikes) {
      const WeaponRules& weapon = rules_.weapon(weapon_);
      RETURN_IF_REFUSED(CheckTags(context_.rules, actor_, context_.clock.now_us,
                                  weapon.required_tags, weapon.blocking_tags));
    }
    RETURN_IF_REFUSED(CheckNotBusy());
    RETURN_IF_REFUSED(CheckVitals());
    if (const int64_t early_us = TooSoonByUs(rules_, request_.rewind.clocks, Ready());
        early_us > 0) {
      return Refuse(v1::OUTCOME_ON_COOLDOWN, Name(), " needs another ", Milliseconds(early_us));
    }
    for (const MoveRules::Moment& moment : rules_.moves[move_].moments) {
      if (moment.weapon == kNone) continue;
      const WeaponRules& launched = rules_.weapon(moment.weapon);
      RETURN_IF_REFUSED(CheckPool(context_, launched, actor_.id, launched.pellets));
    }
    return std::nullopt;
  }

  void Commit() const {
    request_.AcceptClaimedTime();
    for (const auto& [vital, cost] : action_.cost) {
      SetValue(context_, actor_, vital, ValueNow(context_, actor_, vital) - cost);
    }
    if (action_.cooldown_us > 0) {
      const TwoClocks ready = Later(Ready(), request_.rewind.counts_from) + action_.cooldown_us;
      std::erase_if(actor_.cooldowns, [&](const Cooldown& old) { return old.action == index_; });
      actor_.cooldowns.push_back({index_, ready});
    }
    if (ActionRun* last = action_.concurrent ? nullptr : LastExclusiveRun()) {
      EndRun(context_, actor_, *last, RunEnding::kStopped);
    }
    Start();
    ForgetOldRuns();
    Refresh(context_, actor_);
  }

 private:
  std::string Name() const { return Quoted(rules_.actions.names[index_]); }

  ActionRun* LastExclusiveRun() const {
    const auto last =
        std::find_if(actor_.runs.rbegin(), actor_.runs.rend(),
                     [&](const ActionRun& run) { return !ActionOf(rules_, run).concurrent; });
    return last != actor_.runs.rend() ? &*last : nullptr;
  }

  bool InComboWindow(const ActionRun& run) const {
    return !run.interrupted &&
           rules_.moves[run.move].combo.Contains(context_.event_us - run.start_us);
  }

  Index FirstMoveIn(Index index) const {
    const MovesetRules& moveset = rules_.movesets[index];
    const auto move = moveset.first_moves.find(index_);
    const bool fits = move != moveset.first_moves.end() &&
                      rules_.tags.FirstMissing(actor_.tags, moveset.stance_tags) == kNone;
    return fits ? move->second : kNone;
  }

  Index FirstMove(const std::vector<Index>& movesets) const {
    for (const Index moveset : movesets) {
      if (const Index move = FirstMoveIn(moveset); move != kNone) return move;
    }
    return kNone;
  }

  Index FirstMoveIfGranted() const {
    if (!GrantOf(actor_, index_).value_or(false)) return kNone;
    for (Index moveset = 0; moveset < rules_.movesets.size(); ++moveset) {
      // A weapon's moves stay that weapon's.
      if (rules_.movesets[moveset].is_of_weapon) continue;
      if (const Index move = FirstMoveIn(moveset); move != kNone) return move;
    }
    return kNone;
  }

  Index FirstMoveOfWeapon() const {
    return weapon_ != kNone ? FirstMove(rules_.weapon(weapon_).movesets) : kNone;
  }
  bool IsWeaponsMove() const { return FirstMoveOfWeapon() != kNone; }

  Index ChooseMove() const {
    Index first = FirstMoveOfWeapon();
    if (first == kNone) first = FirstMove(ArchetypeOf(context_.rules, actor_).movesets);
    if (first == kNone) first = FirstMoveIfGranted();
    const ActionRun* last = LastExclusiveRun();
    if (last == nullptr || !InComboWindow(*last)) return first;
    // A change of stance or weapon leads to another first move, and so starts its own combo.
    for (Index step = first; step != kNone; step = rules_.moves[step].next) {
      if (step == last->move && rules_.moves[step].next != kNone) return rules_.moves[step].next;
    }
    return first;
  }

  std::optional<Refusal> CheckNotBusy() const {
    for (const ActionRun& run : actor_.runs) {
      if (!run.running) continue;
      const Index other = rules_.moves[run.move].action;
      const ActionRules& running = rules_.actions[other];
      const bool blocks_only_itself = running.concurrent || action_.concurrent || running.held;
      const bool in_the_way = blocks_only_itself ? other == index_ : !InComboWindow(run);
      if (in_the_way) {
        return Refuse(v1::OUTCOME_BUSY, Quoted(rules_.actions.names[other]),
                      " has been running for ", Milliseconds(context_.event_us - run.start_us));
      }
    }
    return std::nullopt;
  }

  std::optional<Refusal> CheckVitals() const {
    for (const auto& [vital, per_second] : action_.drain_per_second) {
      if (actor_.attributes[vital].exhausted || ValueNow(context_, actor_, vital) == 0) {
        return Refuse(v1::OUTCOME_EXHAUSTED, rules_.attributes.names[vital],
                      " ran out and has only come back to ", ValueNow(context_, actor_, vital));
      }
    }
    for (const auto& [vital, cost] : action_.cost) {
      const double value = ValueNow(context_, actor_, vital);
      // Nobody may pay with the last of their health.
      const bool would_die = ArchetypeOf(rules_, actor_).keeps_health && value <= cost;
      const bool has_too_little = vital == kHealth ? would_die : value < cost - kCostEpsilon;
      if (has_too_little) {
        return Refuse(v1::OUTCOME_CANNOT_AFFORD, Name(), " costs ", cost, " ",
                      rules_.attributes.names[vital], ", and actor ", actor_.id, " has ", value);
      }
    }
    return std::nullopt;
  }

  TwoClocks Ready() const {
    for (const Cooldown& cooldown : actor_.cooldowns) {
      if (cooldown.action == index_) return cooldown.ready;
    }
    return {};
  }

  void Start() const {
    const MoveRules& move = rules_.moves[move_];
    const int64_t now_us = context_.event_us;
    const v1::Activate& activate = request_.command.activate();
    ActionRun& run = actor_.runs.emplace_back(
        ActionRun{.sequence = context_.actors.NextSequence(),
                  .move = move_,
                  .command_id = request_.command.id(),
                  .start_us = now_us,
                  .end_us = now_us + move.duration_us,
                  .lag_us = now_us - request_.rewind.used_us,
                  .aim = UnitVector(FromWire(activate.direction())).value_or(Vec3{}),
                  .drawn_from_us = request_.rewind.drawn_from_us,
                  .drawn_to_us = request_.rewind.drawn_to_us});
    AimOnCarrier(run);
    if (IsWeaponsMove() || !move.active.empty()) run.required_weapon = weapon_;
    if (!move.active.empty()) {
      run.weapon = weapon_;
      run.swept_us = now_us + move.active.from_us;
      context_.swings.push_back({actor_.id, run.sequence});
    }
    context_.results.AddActionCue(ActionCue::PHASE_STARTED, actor_, run, context_.event_us);
  }

  void AimOnCarrier(ActionRun& run) const {
    const Actor* carrier = context_.scene.CarrierOf(actor_, run.start_us);
    if (carrier == nullptr) return;
    const std::optional<PosedBody> deck = context_.scene.PoseAt(*carrier, run.start_us);
    if (!deck) return;
    run.aim_carrier_id = carrier->id;
    run.aim_in_carrier = Rotate(Inverse(deck->root().rotation), run.aim);
  }

  void ForgetOldRuns() const {
    const ActionRun* last = LastExclusiveRun();
    const uint64_t needed_for_combo = last != nullptr ? last->sequence : 0;
    size_t newer = actor_.runs.size();
    std::erase_if(actor_.runs, [&](const ActionRun& run) {
      --newer;
      const bool crowded = newer > kEndedRunsKept;
      const int64_t faded_us = run.end_us + rules_.moves[run.move].clip.fade_us;
      return !run.running && run.sequence != needed_for_combo &&
             (crowded || faded_us < context_.clock.horizon_us);
    });
  }

  Request& request_;
  FrameContext& context_;
  const Rules& rules_;
  Actor& actor_;
  const Index index_;
  const ActionRules& action_;
  const Index weapon_;
  const Index move_;
};

std::optional<Refusal> TryToActivate(Request& request, Index action, Index weapon) {
  const Activation activation(request, action, weapon);
  RETURN_IF_REFUSED(activation.Check());
  activation.Commit();
  return std::nullopt;
}

// If all with the tag are refused, the first one's refusal stands for them.
std::optional<Refusal> ActivateByTag(Request& request, const std::string& name, Index weapon) {
  const Rules& rules = request.context.rules;
  Index tag = kNone;
  RETURN_IF_REFUSED(FindName(rules.tags.names(), "tag", name, v1::OUTCOME_UNKNOWN_TAG, tag));
  std::optional<Refusal> first;
  for (Index action = 0; action < rules.actions.size(); ++action) {
    if (!rules.tags.AnyIsA(rules.actions[action].tags, tag)) continue;
    std::optional<Refusal> refusal = TryToActivate(request, action, weapon);
    if (!refusal) return std::nullopt;
    const bool first_is_lacking = first && (first->outcome == v1::OUTCOME_NO_MOVE ||
                                            first->outcome == v1::OUTCOME_NOT_GRANTED);
    if (!first || first_is_lacking) first = std::move(refusal);
  }
  return first ? first : Refuse(v1::OUTCOME_UNKNOWN_ACTION, "no action has the tag ", Quoted(name));
}

// A hand that has gone through a wall must not fire from the far side.
Vec3 OriginOfLaunch(FrameContext& context, const Actor& actor, const PosedBody& pose,
                    const View& view, const MoveRules::Moment& moment) {
  const Vec3 eye = context.scene.EyeOf(actor, pose);
  const Index bone = ArchetypeOf(context.rules, actor).rig->bones.Find(moment.bone);
  if (bone == kNone) return eye;
  const Sight sight(view, context.budget,
                    CoverOfMuzzle(context.rules, {actor.id, actor.serial, actor.team},
                                  context.rules.weapon(moment.weapon)));
  return sight.Reach(eye, pose.PointInWorld(bone, moment.offset)).value_or(eye);
}

void LaunchFromRun(FrameContext& context, const Actor& actor, const ActionRun& run,
                   const MoveRules::Moment& moment) {
  const Index item = moment.weapon;
  const bool has_work = context.budget.BeginTask({actor.id});
  if (!has_work) context.shortfalls.Add(Shortfalls::Kind::kLaunchFailed, actor.id);
  const WeaponRules& weapon = context.rules.weapon(item);
  const std::optional<PosedBody> pose = context.scene.PoseAt(actor, context.event_us);
  if (!has_work || !pose || CheckPool(context, weapon, actor.id, weapon.pellets)) {
    context.results.AddActionCue(ActionCue::PHASE_LAUNCH_FAILED, actor, run, context.event_us);
    return;
  }
  Credit credit = context.actors.CreditFor(actor.id, run.command_id);
  credit.roll_key = Hasher().Add(run.command_id, run.next_moment).value();
  const Viewpoint viewpoint{context.event_us - run.lag_us, context.event_us,
                            DrawnSpanOf(context, run.drawn_from_us, run.drawn_to_us)};
  const View view = View::Of(context.scene, &actor, viewpoint);
  const Source source = SourceOf(context.rules, &actor, context.event_us,
                                 ChargeUs(context, actor, item, viewpoint.seen_us));
  Shoot(context, {.weapon = item,
                  .credit = credit,
                  .source = source,
                  .view = view,
                  .origin = OriginOfLaunch(context, actor, *pose, view, moment),
                  .aim = Aim::Of(run).At(context.scene, actor, *pose, context.event_us),
                  .half_angle_degrees = HalfAngleDegrees(context.rules, weapon, source, 0),
                  .damage_scale = context.rules.moves[run.move].damage_scale,
                  .speed_scale = SpeedScale(context.rules, weapon, source, 1),
                  .shooter_velocity = context.scene.RootVelocity(actor, context.event_us)});
  if (!context.budget.ok()) context.shortfalls.Add(Shortfalls::Kind::kAttackCutShort, actor.id);
}

}  // namespace

std::optional<Refusal> Activate(Request& request) {
  const v1::Activate& activate = request.command.activate();
  if (activate.which_case() == v1::Activate::WHICH_NOT_SET) {
    return Refuse(v1::OUTCOME_MALFORMED, "it names neither an action nor a tag");
  }
  if (activate.has_direction()) {
    RETURN_IF_REFUSED(CheckDirection("direction", activate.direction()));
  }
  RETURN_IF_REFUSED(request.FindActor());
  Index weapon = request.actor->equipped;
  if (!activate.weapon().empty()) {
    RETURN_IF_REFUSED(request.FindHeldWeapon(activate.weapon(), weapon));
  }
  if (activate.has_tag()) return ActivateByTag(request, activate.tag(), weapon);
  Index action = kNone;
  RETURN_IF_REFUSED(FindName(request.context.rules.actions.names, "action", activate.action(),
                             v1::OUTCOME_UNKNOWN_ACTION, action));
  return TryToActivate(request, action, weapon);
}

std::optional<Refusal> Stop(Request& request) {
  FrameContext& context = request.context;
  const std::string& name = request.command.stop().action();
  Index action = kNone;
  RETURN_IF_REFUSED(request.FindActor());
  RETURN_IF_REFUSED(
      FindName(context.rules.actions.names, "action", name, v1::OUTCOME_UNKNOWN_ACTION, action));
  RETURN_IF_REFUSED(request.RewindPlayer(Request::Kind::kPlain));
  for (ActionRun& run : request.actor->runs) {
    if (!run.running || context.rules.moves[run.move].action != action) continue;
    request.AcceptClaimedTime();
    CutShort(context, *request.actor, run, RunEnding::kStopped);
    Refresh(context, *request.actor);
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_NOT_RUNNING, Quoted(name), " is not running");
}

void PlayMoment(FrameContext& context, Actor& actor, Index index) {
  ActionRun& run = actor.runs[index];
  const MoveRules::Moment& moment = context.rules.moves[run.move].moments[run.next_moment];
  ++run.next_moment;
  if (moment.weapon != kNone) LaunchFromRun(context, actor, run, moment);
  if (moment.event_tag != kNone) {
    context.results.AddActionCue(ActionCue::PHASE_EVENT, actor, run, context.event_us,
                                 moment.event_tag);
  }
  ApplyEffectIfAllowed(context, actor, moment.effect,
                       context.actors.CreditFor(actor.id, run.command_id));
}

void FinishRun(FrameContext& context, Actor& actor, Index index) {
  EndRun(context, actor, actor.runs[index], RunEnding::kFinished);
  Refresh(context, actor);
}

}  // namespace hindsight
