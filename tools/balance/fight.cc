#include "tools/balance/fight.h"

#include <map>
#include <set>

#include "service/engine/rules/wire.h"
#include "service/engine/state/inventory.h"
#include "tools/replay/attacks.h"

namespace hindsight {
namespace {

constexpr uint32_t kAttackerId = 1;
constexpr uint32_t kTargetId = 2;
// While something is in the air. Hits have their own exact times.
constexpr int64_t kTickUs = 25'000;
// How often an attack that was refused is tried again, and for how long.
constexpr int64_t kRetryUs = 10'000;
constexpr int64_t kLongestWaitUs = 120'000'000;
// How long the last attack is given to do its work.
constexpr int64_t kLongestAftermathUs = 60'000'000;
constexpr size_t kMaxPelletsKept = 64;

// A grenade passes through bodies, so it is thrown to arrive as its fuse ends.
double SpeedScaleOf(const WeaponRules& weapon, double range) {
  const auto* projectile = std::get_if<ProjectileRules>(&weapon.delivery);
  if (projectile == nullptr || !weapon.contacts.Passes(ContactKind::kEnemy)) return 1;
  const double seconds = Seconds(projectile->lifetime_us);
  const double drag = projectile->drag;
  const double farthest =
      projectile->speed * (drag > 0 ? -std::expm1(-drag * seconds) / drag : seconds);
  return range < farthest ? range / farthest : 1;
}

class Fighter : public TraceObserver {
 public:
  Fighter(const Bout& bout, const Stratum& luck)
      : bout_(bout),
        rules_(*bout.ground.rules),
        attack_(bout.attack),
        weapon_(rules_.weapon(attack_.weapon)),
        match_({.rules = bout.ground.rules, .stratum = luck}) {}

  FightResult Run(int max_attacks) && {
    Prepare();
    int64_t due_us = 0;
    bool has_pace = true;
    // One more is begun after the kill, since its time is what gives the pace.
    while (std::ssize(starts_us_) <= (is_over_ ? last_landed_ : max_attacks - 1)) {
      if (!AttackFrom(due_us)) break;
      due_us = NextDueUs();
      if (due_us > starts_us_.back()) continue;
      has_pace = false;
      AwaitLandings(now_us() + kLongestAftermathUs);
      due_us = now_us() + kTickUs;
    }
    if (!is_over_) AwaitLandings(now_us() + kLongestAftermathUs);
    result_.attacks = is_over_ ? std::max(last_landed_, 1) : static_cast<int>(starts_us_.size());
    result_.attacks_landed = static_cast<int>(landed_.size());
    if (has_pace && !starts_us_.empty()) {
      result_.pace_us =
          result_.attacks < std::ssize(starts_us_) ? starts_us_[result_.attacks] : due_us;
    }
    return std::move(result_);
  }

  void OnTrace(const Trace& trace) override {
    const bool is_pellet =
        trace.kind == Trace::Kind::kRay || trace.kind == Trace::Kind::kFlightStep;
    if (!is_pellet || trace.from != Muzzle() || trace.from == trace.to ||
        result_.pellets.size() >= kMaxPelletsKept) {
      return;
    }
    result_.pellets.push_back(RayThrough(trace.from, trace.to).direction);
  }

  void OnHit(const HitTrace& trace) override {
    if (trace.hit->target_id() == kTargetId) {
      hit_times_us_[{trace.hit->command_id(), trace.hit->cause()}] = trace.view.seen_us();
    }
  }

 private:
  int64_t now_us() const { return match_.clock().now_us; }
  const Actor& attacker() const { return *match_.actors().Find(kAttackerId); }
  Vec3 Muzzle() const { return bout_.mark().point - bout_.mark().direction * bout_.range; }

  // An attack's commands have its number, from 1.
  v1::Command& AddCommand(uint32_t actor_id) {
    v1::Command& command = *frame_.add_commands();
    command.set_actor_id(actor_id);
    command.set_id(starts_us_.size() + 1);
    return command;
  }

  void Place(uint32_t id, Index archetype, uint32_t level, const Vec3& position,
             const ProvingGround::Buffs& buffs) {
    v1::Spawn& spawn = *frame_.add_spawns();
    spawn.set_actor_id(id);
    spawn.set_archetype(rules_.archetypes.names[archetype]);
    spawn.set_level(level);
    v1::Pose& pose = *frame_.add_poses();
    pose.set_actor_id(id);
    ToWire(position, pose.mutable_position());
    for (const Index tag : buffs.tags) {
      AddCommand(id).mutable_set_tags()->add_add(rules_.tags.names()[tag]);
    }
    for (const Index item : buffs.items) {
      AddCommand(id).mutable_give_item()->set_item(rules_.items.names[item]);
    }
    for (const Index effect : buffs.effects) {
      AddCommand(id).mutable_apply_effect()->set_effect(rules_.effects.names[effect]);
    }
  }

  void Prepare() {
    const ProvingGround& ground = bout_.ground;
    // The attacker is also given whatever it could not attack without.
    ProvingGround::Buffs buffs = ground.buffs;
    const auto need = [&](const TagList& tags) {
      buffs.tags.insert(buffs.tags.end(), tags.begin(), tags.end());
    };
    need(weapon_.required_tags);
    if (attack_.action != kNone) {
      need(rules_.actions[attack_.action].required_tags);
      need(rules_.movesets[attack_.moveset].stance_tags);
      AddCommand(kAttackerId)
          .mutable_set_actions()
          ->add_grant(rules_.actions.names[attack_.action]);
    }
    Place(kAttackerId, attack_.stand_in, ground.matchup.level, Muzzle(), buffs);
    Place(kTargetId, bout_.mark().archetype, ground.matchup.target_level, {}, ground.target_buffs);
    Step(0);
    HINDSIGHT_CHECK(match_.actors().present_count() == 2);
  }

  int64_t HoldUs() const {
    const bool charges = attack_.action == kNone && weapon_.held_action != kNone;
    return charges ? std::llround(bout_.ground.matchup.hold_ms * 1000) : 0;
  }

  void AddAttack(int64_t time_us) {
    v1::Command& command = AddCommand(kAttackerId);
    const std::string& name = rules_.items.names[attack_.weapon];
    if (attack_.action != kNone) {
      command.mutable_activate()->set_action(rules_.actions.names[attack_.action]);
      ToWire(bout_.mark().direction, command.mutable_activate()->mutable_direction());
    } else if (std::holds_alternative<MeleeRules>(weapon_.delivery)) {
      command.mutable_sweep()->set_weapon(name);
      command.mutable_sweep()->set_swing_id(command.id());
      command.mutable_sweep()->set_from_us(time_us);
    } else {
      const ItemState* state = FindItem(attacker(), attack_.weapon);
      v1::Fire& fire = *command.mutable_fire();
      fire.set_weapon(name);
      ToWire(bout_.mark().direction, fire.mutable_direction());
      fire.set_speed_scale(SpeedScaleOf(weapon_, bout_.range));
      fire.set_trigger_held(!starts_us_.empty() &&
                            (weapon_.rounds_per_pull == 0 || state->rounds_this_pull > 0));
    }
  }

  // Begins one as soon as the engine allows. False if it never does.
  bool AttackFrom(int64_t due_us) {
    for (int64_t start_us = due_us; start_us - due_us <= kLongestWaitUs;
         start_us = now_us() + kRetryUs) {
      AdvanceUntil(start_us);
      if (HoldUs() > 0) {
        AddCommand(kAttackerId)
            .mutable_activate()
            ->set_action(rules_.actions.names[weapon_.held_action]);
        Step(start_us);
        AdvanceUntil(start_us + HoldUs());
      }
      const int place = frame_.commands_size();
      AddAttack(start_us + HoldUs());
      if (HoldUs() > 0) {
        AddCommand(kAttackerId)
            .mutable_stop()
            ->set_action(rules_.actions.names[weapon_.held_action]);
      }
      Step(start_us + HoldUs());
      const v1::Verdict& verdict = last_.verdicts(place);
      if (verdict.outcome() == v1::OUTCOME_ACCEPTED) {
        starts_us_.push_back(start_us);
        result_.refusal.clear();
        if (verdict.has_ammo_left() && verdict.ammo_left() == 0) Reload();
        return true;
      }
      if (starts_us_.empty()) result_.refusal = verdict.detail();
      if (!attacker().alive()) break;
    }
    return false;
  }

  void Reload() {
    AddCommand(kAttackerId).mutable_reload()->set_weapon(rules_.items.names[attack_.weapon]);
    Step(now_us());
  }

  // As far as timers say. The attacker may still be short of mana or stamina then.
  int64_t NextDueUs() const {
    int64_t due_us = now_us();
    if (attack_.action == kNone) {
      const ItemState& state = *FindItem(attacker(), attack_.weapon);
      const int64_t pull_us = state.rounds_this_pull == 0 ? state.next_pull.asked_us : kNeverUs;
      return std::max({due_us, state.ready.asked_us - HoldUs(), pull_us - HoldUs()});
    }
    const ActionRun& run = attacker().runs.back();
    const MoveRules& move = rules_.moves[run.move];
    // A combo window that opens before the blow would cancel it.
    const int64_t free_us =
        move.combo.empty() ? move.duration_us : std::min(move.combo.from_us, move.duration_us);
    due_us = std::max(
        due_us,
        run.start_us + std::min(std::max(free_us, LastAttackUs(move).value_or(0)), kLongestWaitUs));
    for (const Cooldown& cooldown : attacker().cooldowns) {
      if (cooldown.action == attack_.action) due_us = std::max(due_us, cooldown.ready.asked_us);
    }
    return due_us;
  }

  // The next time at which anything can happen to the target by itself.
  int64_t NextEventUs(bool with_effects) const {
    const auto is_moving = [](const ActionRun& run) { return run.running; };
    const bool is_acting =
        attack_.action != kNone && std::ranges::any_of(attacker().runs, is_moving);
    int64_t next_us =
        is_acting || !match_.projectiles().all().empty() ? now_us() + kTickUs : kForeverUs;
    for (const AreaState& area : match_.scene().areas()) {
      if (!area.is_over) next_us = std::min(next_us, area.due_us());
    }
    if (!with_effects) return next_us;
    for (const EffectState& effect : match_.actors().Find(kTargetId)->effects) {
      if (effect.next_tick_us > now_us()) next_us = std::min(next_us, effect.next_tick_us);
    }
    return next_us;
  }

  // Plays the frames before that time. An effect can kill with no hit, so each tick has one.
  void AdvanceUntil(int64_t time_us) {
    while (!is_over_ && NextEventUs(/*with_effects=*/true) < time_us) {
      Step(NextEventUs(/*with_effects=*/true));
    }
  }

  void AwaitLandings(int64_t until_us) {
    while (!is_over_ && NextEventUs(/*with_effects=*/false) < until_us) {
      Step(NextEventUs(/*with_effects=*/true));
    }
  }

  void Step(int64_t time_us) {
    frame_.set_time_us(time_us);
    last_.Clear();
    hit_times_us_.clear();
    const absl::Status played = match_.Step(frame_, last_, this);
    HINDSIGHT_CHECK(played.ok());
    frame_.Clear();
    if (!is_over_) Count(last_);
    // A bomb that sticks waits for the game to set it off.
    const auto has_stuck = [](const Projectile& projectile) { return projectile.stuck; };
    if (weapon_.blast && !weapon_.is_grenade() &&
        std::ranges::any_of(match_.projectiles().all(), has_stuck)) {
      v1::ControlProjectiles& control = *AddCommand(kAttackerId).mutable_control_projectiles();
      control.set_operation(v1::ControlProjectiles::OPERATION_DETONATE);
      control.set_id(std::ranges::find_if(match_.projectiles().all(), has_stuck)->id);
    }
  }

  void Count(const v1::FrameResult& result) {
    const auto is_attack = [](const auto& event) {
      return event.cause() != v1::CAUSE_EFFECT && event.cause() != v1::CAUSE_ATTRIBUTE;
    };
    for (const v1::Hit& hit : result.hits()) {
      if (hit.target_id() != kTargetId || !is_attack(hit) || WhatTurnedAside(hit) == "life_ended") {
        continue;
      }
      landed_.insert(hit.command_id());
      last_landed_ = std::max(last_landed_, static_cast<int>(hit.command_id()));
      for (const v1::Hit::Factor& factor : hit.factors()) {
        const Index item = rules_.items.names.Find(factor.name());
        if (item != kNone && rules_.items[item].armor() != nullptr) {
          result_.absorbed += factor.value();
        }
      }
    }
    for (const v1::Damage& damage : result.damages()) {
      if (damage.target_id() != kTargetId) continue;
      (is_attack(damage) ? result_.damage : result_.effect_damage) += damage.amount();
      if (!damage.fatal()) continue;
      const auto exact = hit_times_us_.find({damage.command_id(), damage.cause()});
      result_.kill_us = exact != hit_times_us_.end() ? exact->second : now_us();
      is_over_ = true;
    }
  }

  const Bout& bout_;
  const Rules& rules_;
  const ProvingGround::Attack& attack_;
  const WeaponRules& weapon_;
  Match match_;
  // The one being made, and the last one's result and hits.
  v1::Frame frame_;
  v1::FrameResult last_;
  std::map<std::pair<uint64_t, v1::Cause>, int64_t> hit_times_us_;

  std::vector<int64_t> starts_us_;
  std::set<uint64_t> landed_;
  int last_landed_ = 0;
  bool is_over_ = false;
  FightResult result_;
};

}  // namespace

const Mark& Bout::mark() const {
  // A swing goes by reach, and so would strike whichever hitbox is nearest.
  const bool is_melee =
      std::holds_alternative<MeleeRules>(ground.rules->weapon(attack.weapon).delivery);
  return is_melee ? zone.ball : zone.mark;
}

FightResult Fight(const Bout& bout, const Stratum& luck, int max_attacks) {
  return Fighter(bout, luck).Run(max_attacks);
}

}  // namespace hindsight
