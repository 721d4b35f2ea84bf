#include "tools/bots/bot.h"

#include "service/engine/rules/wire.h"
#include "tools/bots/humanoid.h"

namespace hindsight {
namespace {

constexpr double kYardHalfWidth = 18;
constexpr double kRunSpeed = 5;
constexpr int64_t kRespawnUs = 1'500'000;
constexpr int64_t kTrailUs = 400'000;

Quat FacingAlong(const Vec3& direction) {
  const Vec3 flat = UnitVector({direction.x, direction.y, 0}).value_or(Vec3{1, 0, 0});
  return flat.x == -1 ? Quat{0, 0, 1, 0} : Normalized({0, 0, flat.y, 1 + flat.x});
}

bool Launches(const Rules& rules, const std::vector<Index>& movesets) {
  for (const Index moveset : movesets) {
    for (const auto& [action, move] : rules.movesets[moveset].first_moves) {
      for (const MoveRules::Moment& moment : rules.moves[move].moments) {
        if (moment.weapon != kNone) return true;
      }
    }
  }
  return false;
}

}  // namespace

Bot::Bot(const Rules& rules, Index archetype, uint32_t id, uint64_t seed)
    : rules_(rules),
      archetype_(archetype),
      id_(id),
      dice_{seed, id},
      ping_us_(static_cast<int64_t>(Between(20, 200)) * 1000) {
  const ArchetypeRules& own = rules.archetypes[archetype];
  if (own.first_weapon == kNone) return;
  const WeaponRules& weapon = rules.weapon(own.first_weapon);
  const bool casts = Launches(rules, weapon.movesets) || Launches(rules, own.movesets);
  if (std::holds_alternative<MeleeRules>(weapon.delivery)) {
    closes_in_ = !casts;
  } else if (!casts) {
    gun_ = &weapon;
  }
}

void Bot::Spawn(int64_t now_us, v1::Frame& frame) {
  v1::Spawn& spawn = *frame.add_spawns();
  spawn.set_actor_id(id_);
  spawn.set_archetype(rules_.archetypes.names[archetype_]);
  spawn.set_team(1 + id_ % 2);
  spawn.set_life(++life_);
  position_ = {Between(4, 16) * (id_ % 2 == 0 ? 1 : -1), Between(-16, 16), 0};
  trail_.clear();
  held_action_.clear();
  respawn_us_ = -1;
  target_id_ = 0;
  rounds_ = gun_ != nullptr ? gun_->magazine : 0;
  next_look_us_ = now_us + static_cast<int64_t>(Between(250e3, 500e3));
  next_trick_us_ = now_us + static_cast<int64_t>(Between(1e6, 4e6));
}

void Bot::Move(const Turn& turn, v1::Frame& frame) {
  if (turn.now_us >= next_turn_us_) {
    sidestep_ = -sidestep_;
    next_turn_us_ = turn.now_us + static_cast<int64_t>(Between(0.5e6, 1.5e6));
  }
  const Vec3 to_goal = (turn.target != nullptr ? turn.target->position_ : Vec3{}) - position_;
  const Vec3 ahead = UnitVector(to_goal).value_or(Vec3{1, 0, 0});
  const double advance = std::clamp(Length(to_goal) - (closes_in_ ? 1.2 : 10), -1.0, 1.0);
  const Vec3 stride =
      ahead * advance + Vec3{-ahead.y, ahead.x, 0} * (sidestep_ * (closes_in_ ? 0.15 : 1));
  const Vec3 step = stride * (kRunSpeed * turn.seconds / std::max(Length(stride), 1.0));
  position_ = Max(Splat(-kYardHalfWidth), Min(Splat(kYardHalfWidth), position_ + step));
  rotation_ = FacingAlong(ahead);
  phase_radians_ = std::fmod(phase_radians_ + 2.5 * Length(step), Radians(360));
  trail_.emplace_back(turn.now_us, position_);
  while (trail_.front().first < turn.now_us - kTrailUs) trail_.pop_front();

  // A swing draws back, cuts across between 150 and 450 ms, and recovers.
  const double swing_ms = static_cast<double>(turn.now_us - swing_us_) / 1000;
  const double arm_degrees = swing_ms < 150   ? -swing_ms / 2
                             : swing_ms < 450 ? (swing_ms - 300) / 2
                                              : std::max((750 - swing_ms) / 4, 0.0);
  const HumanoidPose bones = AnimateHumanoid({phase_radians_, Radians(arm_degrees)});
  v1::Pose& pose = *frame.add_poses();
  pose.set_actor_id(id_);
  ToWire(position_, pose.mutable_position());
  ToWire(rotation_, pose.mutable_rotation());
  pose.mutable_bones()->Add(bones.begin(), bones.end());
}

Vec3 Bot::PositionAt(int64_t time_us) const {
  const auto to = std::find_if(trail_.begin(), trail_.end(),
                               [&](const auto& step) { return step.first > time_us; });
  if (to == trail_.end()) return position_;
  if (to == trail_.begin()) return to->second;
  const auto& [from_us, from] = *(to - 1);
  return Lerp(from, to->second,
              static_cast<double>(time_us - from_us) / static_cast<double>(to->first - from_us));
}

Vec3 Bot::Eye() const {
  return Transform{position_, rotation_}.ToParent(rules_.archetypes[archetype_].eye);
}

Vec3 Bot::AimAt(const Bot& target, int64_t now_us) {
  const Vec3 wobble{Between(-0.12, 0.12), Between(-0.12, 0.12), Between(1.0, 1.7)};
  return UnitVector(target.PositionAt(SeenUs(now_us)) + wobble - Eye()).value_or(Vec3{1, 0, 0});
}

void Bot::Fight(const Turn& turn) {
  if (turn.now_us >= next_look_us_) {
    next_look_us_ = turn.now_us + 500'000;
    v1::Query::NearestHostile& query =
        *turn.add_command().mutable_query()->mutable_nearest_hostile();
    query.set_range(4 * kYardHalfWidth);
    query.set_in_sight(!closes_in_);
  }
  if (!held_action_.empty() && turn.now_us >= release_us_) {
    turn.add_command().mutable_stop()->set_action(std::exchange(held_action_, ""));
  }
  if (turn.target == nullptr) return;
  const bool in_reach = !closes_in_ || Distance(turn.target->position_, position_) < 2.2;
  if (turn.now_us >= next_attack_us_ && in_reach) {
    const Vec3 aim = AimAt(*turn.target, turn.now_us);
    if (gun_ != nullptr) return Shoot(turn, aim);
    next_attack_us_ = turn.now_us + static_cast<int64_t>(Between(0.6e6, 0.9e6));
    Activate(turn, "Action.Attack", aim);
    turn.on_aim(Eye(), aim);
  } else if (turn.now_us >= next_trick_us_) {
    next_trick_us_ = turn.now_us + static_cast<int64_t>(Between(2e6, 5e6));
    const Vec3 aim = AimAt(*turn.target, turn.now_us);
    UseSupplies(turn, aim);
    Activate(turn, in_reach ? "Action.Defend" : "Action.Sprint", aim);
  }
}

void Bot::Shoot(const Turn& turn, const Vec3& aim) {
  const std::string& name = rules_.items.names[rules_.archetypes[archetype_].first_weapon];
  if (gun_->magazine > 0 && rounds_ == 0) {
    turn.add_command().mutable_reload()->set_weapon(name);
    rounds_ = gun_->magazine;
    next_attack_us_ = turn.now_us + gun_->reload_us;
    return;
  }
  v1::Fire& fire = *turn.add_command().mutable_fire();
  fire.set_weapon(name);
  ToWire(Eye(), fire.mutable_origin());
  ToWire(aim, fire.mutable_direction());
  turn.on_aim(Eye(), aim);
  rounds_ -= rounds_ > 0 ? 1 : 0;
  next_attack_us_ = turn.now_us + std::max<int64_t>(gun_->burst_delay_us, 100'000) +
                    static_cast<int64_t>(Between(0, 200e3));
}

void Bot::UseSupplies(const Turn& turn, const Vec3& aim) {
  for (const auto& [item, count] : rules_.archetypes[archetype_].items) {
    const WeaponRules* weapon = rules_.items[item].weapon();
    const auto* thrown =
        weapon != nullptr ? std::get_if<ProjectileRules>(&weapon->delivery) : nullptr;
    if (thrown != nullptr && thrown->bounce && Roll() < 0.5) {
      v1::Fire& fire = *turn.add_command().mutable_fire();
      fire.set_weapon(rules_.items.names[item]);
      ToWire(aim, fire.mutable_direction());
    } else if (rules_.items[item].consumable() != nullptr && Roll() < 0.3) {
      turn.add_command().mutable_use_item()->set_item(rules_.items.names[item]);
    }
  }
}

void Bot::Activate(const Turn& turn, const char* tag, const Vec3& aim) const {
  if (rules_.tags.names().Find(tag) == kNone) return;
  v1::Activate& activate = *turn.add_command().mutable_activate();
  activate.set_tag(tag);
  ToWire(aim, activate.mutable_direction());
}

void Bot::Observe(const v1::Verdict& verdict, int64_t now_us) {
  if (verdict.has_query())
    target_id_ = verdict.query().found().empty() ? 0 : verdict.query().found(0).actor_id();
  if (verdict.outcome() == v1::OUTCOME_NO_RESERVE) next_attack_us_ = now_us + 5'000'000;
}

void Bot::Observe(const v1::CosmeticBatch::ActionCue& cue) {
  if (cue.phase() != v1::CosmeticBatch::ActionCue::PHASE_STARTED) return;
  const ActionRules& action = rules_.actions[rules_.actions.names.Find(cue.action())];
  if (action.held) {
    held_action_ = cue.action();
    release_us_ = cue.time_us() + 600'000;
  } else if (rules_.tags.AnyIsA(action.tags, rules_.tags.names().Find("Action.Attack"))) {
    swing_us_ = cue.time_us();
  }
}

void Bot::Die(uint32_t life, int64_t now_us) {
  if (life == life_) respawn_us_ = now_us + kRespawnUs;
}

}  // namespace hindsight
