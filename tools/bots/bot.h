#pragma once

#include <deque>
#include <functional>

#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/rules/rules.h"
#include "tools/bots/bot_animation.h"
#include "tools/bots/bot_kit.h"

namespace hindsight {

// Where bots play: a square with Z up, made of strips. The teams spawn on opposite sides of each.
struct Battlefield {
  // At a scale of 1 it is one strip, and fits the sample arena.
  static constexpr double kYardHalfWidth = 18;

  int strips() const { return std::max(1, static_cast<int>(std::lround(scale))); }
  double strip_scale() const { return scale / strips(); }
  double MiddleOfStrip(int strip) const {
    return (2 * strip + 1 - strips()) * kYardHalfWidth * strip_scale();
  }

  double scale = 1;
};

// One simulated player. It sees the others as late as its ping
// makes it. It thinks in metres, and what it sends is in the ruleset's units.
class Bot {
 public:
  // What a bot is given for one frame.
  struct Tick {
    int64_t now_us;
    double seconds;
    // Each is null if it has none: an enemy, and an ally who has lately been hurt.
    const Bot* target;
    const Bot* patient;
    // Adds a command of this bot's to the frame, stamped with the time that it sees.
    std::function<v1::Command&()> add_command;
    // Told of each attack's aim.
    std::function<void(const Vec3& eye, const Vec3& aim)> on_aim;
  };

  Bot(const Rules& rules, Index archetype, uint32_t id, uint64_t seed, bool sends_bones,
      Battlefield field);

  void Spawn(int64_t now_us, v1::Frame& frame);
  void Move(const Tick& tick, v1::Frame& frame);
  void Fight(const Tick& tick);

  void Observe(const v1::Verdict& verdict, int64_t now_us);
  void Observe(const v1::CosmeticBatch::ActionCue& cue);
  void Die(uint32_t life, int64_t now_us);

  uint32_t id() const { return id_; }
  uint32_t team() const { return 1 + id_ % 2; }
  bool alive() const { return respawn_us_ < 0; }
  bool WantsToSpawn(int64_t now_us) const { return !alive() && now_us >= respawn_us_; }
  uint32_t target_id() const { return target_id_; }
  int64_t ping_us() const { return ping_us_; }
  int64_t SeenUs(int64_t now_us) const { return now_us - ping_us_ - kInterpolationUs; }

  // The id of its barrier, if its ruleset has one for it, is its own plus this.
  static constexpr uint32_t kBarrierIdOffset = 1'000'000;
  static constexpr int64_t kInterpolationUs = 30'000;

 private:
  double Roll() {
    const double value = dice_.Roll(Purpose::kOnHit, rolls_);
    ++rolls_;
    return value;
  }
  double Between(double low, double high) { return low + (high - low) * Roll(); }
  int64_t BetweenUs(double low_us, double high_us) {
    return static_cast<int64_t>(Between(low_us, high_us));
  }
  void AddBones(int64_t now_us, double meters_moved, v1::Pose& pose);
  Vec3 PositionAt(int64_t time_us) const;
  // Where the root is, of a body that stands on this point.
  Vec3 RootAt(const Vec3& feet) const;
  Vec3 Eye() const;
  double StandoffMeters() const;
  Vec3 AimAt(const Bot& target, int64_t now_us);
  void Shoot(const Tick& tick, const Vec3& aim);
  void Aid(const Tick& tick);
  void RaiseBarrier(const Tick& tick, v1::Frame& frame);
  void UseSupplies(const Tick& tick, const Vec3& aim);
  void Activate(const Tick& tick, const char* tag, const Vec3& aim) const;

  const Rules& rules_;
  const Index archetype_;
  const uint32_t id_;
  const Dice dice_;
  const bool sends_bones_;
  const Battlefield field_;
  uint64_t rolls_ = 0;
  int64_t ping_us_;
  const BotKit kit_;

  // The one that it fires in this life, if any.
  Index gun_item_ = kNone;
  const WeaponRules* gun_ = nullptr;
  uint32_t life_ = 0;
  // Negative while it is alive.
  int64_t respawn_us_ = 0;
  uint32_t target_id_ = 0;
  Vec3 position_;
  Quat rotation_;
  // Recent times and positions, for other bots to aim at with their lag.
  std::deque<std::pair<int64_t, Vec3>> trail_;
  double strafe_sign_ = 1;
  BotAnimation animation_{false};
  // These two are for one that sends bones. Otherwise its moves play their own clips.
  double phase_radians_ = 0;
  int64_t swing_us_ = -1'000'000;
  uint32_t rounds_ = 0;
  std::string held_action_;
  int64_t release_us_ = 0;
  int64_t next_strafe_flip_us_ = 0;
  int64_t next_search_us_ = 0;
  int64_t next_attack_us_ = 0;
  int64_t next_ability_us_ = 0;
  int64_t next_barrier_us_ = 0;
};

}  // namespace hindsight
