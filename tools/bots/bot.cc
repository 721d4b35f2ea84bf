#include "tools/bots/bot.h"

#include "service/engine/rules/wire.h"
#include "tools/bots/humanoid.h"

namespace hindsight {
namespace {

constexpr double kSearchRange = 72;
constexpr double kRunSpeed = 5;
constexpr int64_t kRespawnUs = 1'500'000;
constexpr int64_t kTrailUs = 400'000;
constexpr double kMinPingMs = 20;
constexpr double kMaxPingMs = 200;

// Lengths are in metres. The teams spawn on opposite sides of the yard.
constexpr double kSpawnMinX = 4;
constexpr double kSpawnHalfWidth = 16;
constexpr double kMeleeStandoff = 1.2;
constexpr double kRangedStandoff = 10;
constexpr double kAidStandoff = 2.5;
constexpr double kShareOfReach = 0.6;
constexpr double kBarrierDistance = 1.5;
constexpr double kMeleeAttackDistance = 2.2;
constexpr double kMeleeStrafeScale = 0.15;
constexpr double kGaitRadiansPerMeter = 2.5;
constexpr double kAimError = 0.12;
constexpr double kMinAimHeight = 1.0;
constexpr double kMaxAimHeight = 1.7;

constexpr int64_t kSearchIntervalUs = 500'000;
constexpr int64_t kMinShotIntervalUs = 100'000;
constexpr double kMaxShotJitterUs = 200e3;
constexpr int64_t kOutOfAmmoPauseUs = 5'000'000;
constexpr int64_t kHoldActionUs = 600'000;
constexpr int64_t kChargeUs = 500'000;
constexpr int64_t kBarrierIntervalUs = 4'000'000;
constexpr double kGrenadeChance = 0.5;
constexpr double kConsumableChance = 0.3;

// The bounds of a random delay.
struct DelayRange {
  double low_us;
  double high_us;
};
constexpr DelayRange kFirstSearchDelay{250e3, 500e3};
constexpr DelayRange kFirstAbilityDelay{1e6, 4e6};
constexpr DelayRange kAbilityDelay{2e6, 5e6};
constexpr DelayRange kStrafeFlipDelay{0.5e6, 1.5e6};
constexpr DelayRange kAttackDelay{0.6e6, 0.9e6};

// A swing draws back, cuts across, and recovers.
double SwingArmDegrees(double swing_ms) {
  constexpr double kCutStartMs = 150;
  constexpr double kCutMiddleMs = 300;
  constexpr double kCutEndMs = 450;
  constexpr double kRecoveredMs = 750;
  constexpr double kSwingMsPerDegree = 2;
  constexpr double kRecoveryMsPerDegree = 4;
  if (swing_ms < kCutStartMs) return -swing_ms / kSwingMsPerDegree;
  if (swing_ms < kCutEndMs) return (swing_ms - kCutMiddleMs) / kSwingMsPerDegree;
  return std::max((kRecoveredMs - swing_ms) / kRecoveryMsPerDegree, 0.0);
}

Quat FacingAlong(const Vec3& direction) {
  const Vec3 flat = UnitVector({direction.x, direction.y, 0}).value_or(Vec3{1, 0, 0});
  return flat.x == -1 ? Quat{0, 0, 1, 0} : Normalized({0, 0, flat.y, 1 + flat.x});
}

}  // namespace

Bot::Bot(const Rules& rules, Index archetype, uint32_t id, uint64_t seed, bool sends_bones,
         Battlefield field)
    : rules_(rules),
      archetype_(archetype),
      id_(id),
      dice_{seed, id},
      sends_bones_(sends_bones),
      field_(field),
      ping_us_(static_cast<int64_t>(Between(kMinPingMs, kMaxPingMs)) * 1000),
      kit_(BotKit::Of(rules, archetype)) {}

void Bot::Spawn(int64_t now_us, v1::Frame& frame) {
  v1::Spawn& spawn = *frame.add_spawns();
  spawn.set_actor_id(id_);
  spawn.set_archetype(rules_.archetypes.names[archetype_]);
  spawn.set_team(team());
  ++life_;
  spawn.set_life(life_);
  const double side = id_ % 2 == 0 ? 1 : -1;
  const double middle = field_.MiddleOfStrip(static_cast<int>(id_ / 2) % field_.strips());
  const double x = middle + Between(kSpawnMinX, kSpawnHalfWidth) * side * field_.strip_scale();
  const double y = Between(-kSpawnHalfWidth, kSpawnHalfWidth) * field_.scale;
  position_ = {x, y, 0};
  trail_.clear();
  if (!kit_.guns.empty()) {
    gun_item_ = kit_.guns[(id_ + life_) % kit_.guns.size()];
    gun_ = &rules_.weapon(gun_item_);
  }
  animation_ = BotAnimation(/*holds_gun=*/gun_ != nullptr);
  held_action_.clear();
  respawn_us_ = -1;
  target_id_ = 0;
  rounds_ = gun_ != nullptr ? gun_->magazine : 0;
  next_search_us_ = now_us + BetweenUs(kFirstSearchDelay.low_us, kFirstSearchDelay.high_us);
  next_ability_us_ = now_us + BetweenUs(kFirstAbilityDelay.low_us, kFirstAbilityDelay.high_us);
}

void Bot::Move(const Tick& tick, v1::Frame& frame) {
  if (tick.now_us >= next_strafe_flip_us_) {
    strafe_sign_ = -strafe_sign_;
    next_strafe_flip_us_ =
        tick.now_us + BetweenUs(kStrafeFlipDelay.low_us, kStrafeFlipDelay.high_us);
  }
  const bool aids = !kit_.aids.empty() && tick.patient != nullptr;
  const Bot* goal = aids ? tick.patient : tick.target;
  const Vec3 to_goal = (goal != nullptr ? goal->position_ : Vec3{}) - position_;
  const Vec3 ahead = UnitVector(to_goal).value_or(Vec3{1, 0, 0});
  const double standoff = aids ? kAidStandoff : StandoffMeters();
  const double advance = std::clamp(Length(to_goal) - standoff, -1.0, 1.0);
  const double strafe = strafe_sign_ * (kit_.fights_in_melee ? kMeleeStrafeScale : 1);
  const Vec3 stride = ahead * advance + Vec3{-ahead.y, ahead.x, 0} * strafe;
  const Vec3 step = stride * (kRunSpeed * tick.seconds / std::max(Length(stride), 1.0));
  const Vec3 corner = Splat(Battlefield::kYardHalfWidth * field_.scale);
  position_ = Max(-corner, Min(corner, position_ + step));
  rotation_ = FacingAlong(ahead);
  trail_.emplace_back(tick.now_us, position_);
  while (trail_.front().first < tick.now_us - kTrailUs) trail_.pop_front();

  RaiseBarrier(tick, frame);
  v1::Pose& pose = *frame.add_poses();
  pose.set_actor_id(id_);
  ToWire(RootAt(position_), pose.mutable_position());
  ToWire(rotation_, pose.mutable_rotation());
  if (rules_.archetypes[archetype_].rig->bones.size() == 0) return;
  if (sends_bones_) return AddBones(tick.now_us, Length(step), pose);
  animation_.Update(Rotate(Inverse(rotation_), step) / tick.seconds, pose);
}

// As the game server of the sample `heroes` would.
void Bot::RaiseBarrier(const Tick& tick, v1::Frame& frame) {
  if (tick.target == nullptr || tick.now_us < next_barrier_us_) return;
  next_barrier_us_ = tick.now_us + kBarrierIntervalUs;
  const NameTable& archetypes = rules_.archetypes.names;
  if (archetypes.Find("guardian") != archetype_ || archetypes.Find("barrier") == kNone) return;
  v1::Spawn& spawn = *frame.add_spawns();
  spawn.set_actor_id(id_ + kBarrierIdOffset);
  spawn.set_archetype("barrier");
  spawn.set_team(team());
  v1::Pose& pose = *frame.add_poses();
  pose.set_actor_id(spawn.actor_id());
  ToWire(RootAt(position_ + Rotate(rotation_, {kBarrierDistance, 0, 0})), pose.mutable_position());
  ToWire(rotation_, pose.mutable_rotation());
}

void Bot::AddBones(int64_t now_us, double meters_moved, v1::Pose& pose) {
  phase_radians_ = std::fmod(phase_radians_ + kGaitRadiansPerMeter * meters_moved, Radians(360));
  const double arm_degrees = SwingArmDegrees(static_cast<double>(now_us - swing_us_) / 1000);
  const HumanoidPose bones = AnimateHumanoid({phase_radians_, Radians(arm_degrees)});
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

Vec3 Bot::RootAt(const Vec3& feet) const {
  return feet * rules_.units_per_meter + Vec3{0, 0, kit_.root_height};
}

Vec3 Bot::Eye() const {
  return Transform{RootAt(position_), rotation_}.ToParent(rules_.archetypes[archetype_].eye);
}

double Bot::StandoffMeters() const {
  if (kit_.fights_in_melee) return kMeleeStandoff;
  if (gun_ == nullptr) return kRangedStandoff;
  return std::min(kRangedStandoff, kShareOfReach * ReachOf(*gun_) / rules_.units_per_meter);
}

Vec3 Bot::AimAt(const Bot& target, int64_t now_us) {
  const Vec3 aim_offset{Between(-kAimError, kAimError), Between(-kAimError, kAimError),
                        Between(kMinAimHeight, kMaxAimHeight)};
  const Vec3 mark = (target.PositionAt(SeenUs(now_us)) + aim_offset) * rules_.units_per_meter;
  return UnitVector(mark - Eye()).value_or(Vec3{1, 0, 0});
}

void Bot::Fight(const Tick& tick) {
  if (tick.now_us >= next_search_us_) {
    next_search_us_ = tick.now_us + kSearchIntervalUs;
    v1::Query::NearestHostile& query =
        *tick.add_command().mutable_query()->mutable_nearest_hostile();
    query.set_range(kSearchRange * rules_.units_per_meter);
    query.set_in_sight(!kit_.fights_in_melee);
  }
  if (!held_action_.empty() && tick.now_us >= release_us_) {
    tick.add_command().mutable_stop()->set_action(held_action_);
    held_action_.clear();
  }
  if (!kit_.aids.empty() && tick.patient != nullptr) return Aid(tick);
  if (tick.target == nullptr) return;
  const bool in_reach =
      !kit_.fights_in_melee || Distance(tick.target->position_, position_) < kMeleeAttackDistance;
  if (tick.now_us >= next_attack_us_ && in_reach) {
    const Vec3 aim = AimAt(*tick.target, tick.now_us);
    if (gun_ != nullptr) return Shoot(tick, aim);
    next_attack_us_ = tick.now_us + BetweenUs(kAttackDelay.low_us, kAttackDelay.high_us);
    Activate(tick, "Action.Attack", aim);
    tick.on_aim(Eye(), aim);
  } else if (tick.now_us >= next_ability_us_) {
    next_ability_us_ = tick.now_us + BetweenUs(kAbilityDelay.low_us, kAbilityDelay.high_us);
    const Vec3 aim = AimAt(*tick.target, tick.now_us);
    UseSupplies(tick, aim);
    Activate(tick, in_reach ? "Action.Defend" : "Action.Sprint", aim);
  }
}

void Bot::Shoot(const Tick& tick, const Vec3& aim) {
  const std::string& name = rules_.items.names[gun_item_];
  if (gun_->held_action != kNone && held_action_.empty()) {
    tick.add_command().mutable_activate()->set_action(rules_.actions.names[gun_->held_action]);
    next_attack_us_ = tick.now_us + kChargeUs;
    return;
  }
  if (gun_->magazine > 0 && rounds_ == 0) {
    tick.add_command().mutable_reload()->set_weapon(name);
    rounds_ = gun_->magazine;
    next_attack_us_ = tick.now_us + gun_->reload_us;
    return;
  }
  v1::Fire& fire = *tick.add_command().mutable_fire();
  fire.set_weapon(name);
  ToWire(Eye(), fire.mutable_origin());
  ToWire(aim, fire.mutable_direction());
  tick.on_aim(Eye(), aim);
  if (rounds_ > 0) --rounds_;
  next_attack_us_ = tick.now_us + std::max<int64_t>(gun_->burst_delay_us, kMinShotIntervalUs) +
                    BetweenUs(0, kMaxShotJitterUs);
}

void Bot::Aid(const Tick& tick) {
  if (tick.now_us < next_attack_us_) return;
  next_attack_us_ = tick.now_us + kMinShotIntervalUs;
  const Vec3 aim = AimAt(*tick.patient, tick.now_us);
  const double distance = Distance(tick.patient->position_, position_) * rules_.units_per_meter;
  for (const Index aid : kit_.aids) {
    const WeaponRules& weapon = rules_.weapon(aid);
    // So that one with a long interval is seldom refused.
    const double chance = static_cast<double>(kMinShotIntervalUs) /
                          static_cast<double>(std::max<int64_t>(weapon.fire_interval_us, 1));
    if (distance > ReachOf(weapon) || Roll() >= chance) continue;
    v1::Fire& fire = *tick.add_command().mutable_fire();
    fire.set_weapon(rules_.items.names[aid]);
    ToWire(aim, fire.mutable_direction());
  }
}

void Bot::UseSupplies(const Tick& tick, const Vec3& aim) {
  for (const auto& [item, count] : rules_.archetypes[archetype_].items) {
    const WeaponRules* weapon = rules_.items[item].weapon();
    if (weapon != nullptr && weapon->contacts.Has(Response::kStick)) {
      v1::ControlProjectiles& control = *tick.add_command().mutable_control_projectiles();
      control.set_operation(v1::ControlProjectiles::OPERATION_DETONATE);
      control.set_weapon(rules_.items.names[item]);
    } else if (weapon != nullptr && IsThrown(*weapon) && Roll() < kGrenadeChance) {
      v1::Fire& fire = *tick.add_command().mutable_fire();
      fire.set_weapon(rules_.items.names[item]);
      ToWire(aim, fire.mutable_direction());
    } else if (rules_.items[item].consumable() != nullptr && Roll() < kConsumableChance) {
      tick.add_command().mutable_use_item()->set_item(rules_.items.names[item]);
    }
  }
}

void Bot::Activate(const Tick& tick, const char* tag, const Vec3& aim) const {
  if (rules_.tags.names().Find(tag) == kNone) return;
  v1::Activate& activate = *tick.add_command().mutable_activate();
  activate.set_tag(tag);
  ToWire(aim, activate.mutable_direction());
}

void Bot::Observe(const v1::Verdict& verdict, int64_t now_us) {
  if (verdict.has_query()) {
    target_id_ = verdict.query().found().empty() ? 0 : verdict.query().found(0).actor_id();
  }
  if (verdict.outcome() == v1::OUTCOME_NO_RESERVE) next_attack_us_ = now_us + kOutOfAmmoPauseUs;
}

void Bot::Observe(const v1::CosmeticBatch::ActionCue& cue) {
  if (cue.phase() != v1::CosmeticBatch::ActionCue::PHASE_STARTED) return;
  const ActionRules& action = rules_.actions[rules_.actions.names.Find(cue.action())];
  if (action.held) {
    held_action_ = cue.action();
    release_us_ = cue.time_us() + kHoldActionUs;
  } else if (rules_.tags.AnyIsA(action.tags, rules_.tags.names().Find("Action.Attack"))) {
    swing_us_ = cue.time_us();
  }
}

void Bot::Die(uint32_t life, int64_t now_us) {
  if (life == life_) respawn_us_ = now_us + kRespawnUs;
}

}  // namespace hindsight
