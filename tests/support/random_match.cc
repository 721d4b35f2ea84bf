#include "tests/support/random_match.h"

#include "service/content/ruleset_file.h"
#include "service/engine/rules/wire.h"
#include "service/session/session.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

constexpr uint32_t kDoor = 1'000'000;
constexpr uint32_t kCart = 1'000'001;
constexpr uint32_t kBarrier = 1'000'003;
constexpr double kYard = 4;
constexpr double kEyeHeight = 1.65;

constexpr char kLevel[] = R"(
blocks:
  - {box: {center: [0, 3, 0.5], half_extents: [2, 0.1, 0.5]}, surface: wood}
  - {box: {center: [-3, -2, 1], half_extents: [0.4, 0.4, 1], rotation: [0, 0, 0.3, 1]}, surface: stone}
meshes:
  - surface: stone
    vertices: [-7,-7,0, 7,-7,0, 7,7,0, -7,7,0, -7,-7,40, 7,-7,40, 7,7,40, -7,7,40]
    indices: [0,1,2, 0,2,3, 0,4,1, 1,4,5, 1,5,2, 2,5,6, 2,6,3, 3,6,7, 3,7,0, 0,7,4, 4,6,5, 4,7,6]
)";

class Brawl {
 public:
  explicit Brawl(const RandomMatchPlan& plan)
      : random_(plan.seed), places_(plan.fighters), seats_(plan.fighters) {}

  void Fill(v1::Frame& frame) {
    const bool first = next_command_id_ == 1 && time_us_ == 0;
    time_us_ += first                  ? 1
                : random_.Chance(0.03) ? 0
                : random_.Chance(0.01) ? 180'000
                                       : 8000 + random_.Below(25'000);
    frame.set_time_us(time_us_);
    if (first) Spawn(frame, kDoor, "door");
    if (first || random_.Chance(0.02)) {
      v1::Pose& door = *frame.add_poses();
      door.set_actor_id(kDoor);
      ToWire(Normalized({0, 0, random_.Between(-1, 1), 1}), door.mutable_rotation());
    }
    if (first) {
      Spawn(frame, kBarrier, "barrier");
      v1::Pose& barrier = *frame.add_poses();
      barrier.set_actor_id(kBarrier);
      ToWire(Vec3{2, -3, 0}, barrier.mutable_position());
    }
    frame_times_us_.push_back(time_us_);
    if (first || random_.Chance(0.002)) Spawn(frame, kCart, "cart");
    if (first || random_.Chance(0.85)) DriveCart(*frame.add_poses());
    for (uint32_t id = 1; id <= places_.size(); ++id) {
      if (random_.Chance(0.001)) frame.add_deaths(id);
      if (random_.Chance(0.001)) frame.add_despawns(id);
      const bool spawns = first || random_.Chance(0.012);
      if (spawns) Spawn(frame, id, "fighter");
      if (spawns) seats_[id - 1].reset();
      if (spawns || random_.Chance(0.85)) Pose(*frame.add_poses(), id);
      if (random_.Chance(0.15)) Command(*frame.add_commands(), id);
    }
  }

 private:
  const char* OneOf(std::initializer_list<const char*> names) {
    return names.begin()[random_.Below(names.size())];
  }
  uint32_t Anyone() { return 1 + random_.Below(places_.size()); }

  void Spawn(v1::Frame& frame, uint32_t id, const char* archetype) {
    v1::Spawn& spawn = *frame.add_spawns();
    spawn.set_actor_id(id);
    spawn.set_archetype(archetype);
    spawn.set_team(id % 3);
    spawn.set_life(++lives_);
  }

  // Round the yard at about 5 metres a second.
  void DriveCart(v1::Pose& pose) {
    cart_.rotation = Normalized(cart_.rotation * Quat{0, 0, 0.02, 1});
    cart_.position = Rotate(cart_.rotation, {0, -2.5, 0});
    pose.set_actor_id(kCart);
    ToWire(cart_.position, pose.mutable_position());
    ToWire(cart_.rotation, pose.mutable_rotation());
  }

  // Now and then, a fighter jumps on or off. Only that pose says so.
  void Ride(v1::Pose& pose, std::optional<Vec3>& seat) {
    if (!random_.Chance(0.015)) return;
    seat = seat ? std::nullopt
                : std::optional(Vec3{random_.Between(-1.2, 1.2), random_.Between(-0.8, 0.8), 0.2});
    pose.set_carrier_id(seat ? kCart : 0);
    pose.set_teleported(true);
  }

  void Pose(v1::Pose& pose, uint32_t id) {
    Vec3& place = places_[id - 1];
    pose.set_teleported(place == Vec3{} || random_.Chance(0.01));
    place = pose.teleported() ? random_.Within(kYard) : place + random_.Within(0.1);
    place = Max({-kYard, -kYard, 0}, Min({kYard, kYard, 0}, place));
    Ride(pose, seats_[id - 1]);
    if (const std::optional<Vec3>& seat = seats_[id - 1]) place = cart_.ToParent(*seat);
    pose.set_actor_id(id);
    ToWire(place, pose.mutable_position());
    ToWire(Quat{0, 0, random_.Between(-0.3, 0.3), 1}, pose.mutable_rotation());
    if (random_.Chance(0.1) && !pose.teleported()) return;
    for (const double value : {0.0, 0.0, random_.Between(0.9, 1), 0.0, 0.0, 0.0, 1.0,  //
                               0.0, 0.0, 1.2, 0.0, 0.0, random_.Between(-2, 2), 1.0}) {
      pose.add_bones(static_cast<float>(value));
    }
  }

  void Command(v1::Command& command, uint32_t id) {
    command.set_id(next_command_id_++);
    command.set_actor_id(id);
    if (random_.Chance(0.8)) {
      command.set_client_time_us(time_us_ - 20'000 * (id % 8) -
                                 random_.Below(random_.Chance(0.9) ? 9000 : 400'000));
      if (random_.Chance(0.3)) SayWhatWasDrawn(command);
    }
    if (id % 2 == 0) {
      command.mutable_latency()->set_rtt_us(int64_t{40'000} * (id % 8));
      command.mutable_latency()->set_interp_delay_us(100'000);
    }
    const Vec3 mark = places_[Anyone() - 1];
    const Vec3 aim = mark - places_[id - 1] + random_.Within(0.5) - Vec3{0, 0, 0.4};
    const uint32_t kind = random_.Below(100);
    if (kind < 45) {
      command.mutable_fire()->set_weapon(
          random_.Chance(0.7) ? OneOf({"rifle", "rifle", "rifle", "shotgun", "grenade"})
                              : OneOf({"beam", "beam", "sticky", "missile", "contact_grenade"}));
      ToWire(aim, command.mutable_fire()->mutable_direction());
      if (random_.Chance(0.4)) {
        const Vec3 muzzle = places_[id - 1] + Vec3{0, 0, kEyeHeight} + random_.Within(0.7);
        ToWire(muzzle, command.mutable_fire()->mutable_origin());
      }
    } else if (kind < 70) {
      command.mutable_activate()->set_action(
          OneOf({"slash", "slash", "cast", "cast", "roll", "guard", "sprint"}));
      ToWire(aim, command.mutable_activate()->mutable_direction());
    } else if (kind < 73) {
      command.mutable_stop()->set_action(OneOf({"guard", "sprint", "slash", "roll"}));
    } else if (kind < 80) {
      command.mutable_reload()->set_weapon(OneOf({"rifle", "shotgun"}));
    } else if (kind < 83) {
      command.mutable_sweep()->set_weapon("sword");
      command.mutable_sweep()->set_swing_id(time_us_ / 300'000);
    } else if (kind < 85) {
      command.mutable_equip()->set_weapon(OneOf({"sword", "sword", "rifle"}));
    } else if (kind < 88) {
      Query(*command.mutable_query(), places_[id - 1] + Vec3{0, 0, 1}, mark + Vec3{0, 0, 1});
    } else if (kind < 90) {
      Control(*command.mutable_control_projectiles(), aim);
    } else {
      GameCommand(command, mark);
    }
  }

  // As a client does that gets every third frame.
  void SayWhatWasDrawn(v1::Command& command) const {
    constexpr size_t kFramesApart = 3;
    for (size_t to = (frame_times_us_.size() - 1) / kFramesApart * kFramesApart; to > 0;
         to -= kFramesApart) {
      if (frame_times_us_[to - kFramesApart] > command.client_time_us()) continue;
      command.mutable_drawn_between()->set_from_us(frame_times_us_[to - kFramesApart]);
      command.mutable_drawn_between()->set_to_us(frame_times_us_[to]);
      return;
    }
  }

  void Query(v1::Query& query, const Vec3& from, const Vec3& to) {
    const uint32_t kind = random_.Below(3);
    if (kind == 0) {
      ToWire(from, query.mutable_ray()->mutable_origin());
      ToWire(to - from, query.mutable_ray()->mutable_direction());
      query.mutable_ray()->set_range(20);
    } else if (kind == 1) {
      ToWire(from, query.mutable_line_of_sight()->mutable_from());
      ToWire(to, query.mutable_line_of_sight()->mutable_to());
    } else {
      ToWire(to, query.mutable_overlap()->mutable_center());
      query.mutable_overlap()->set_radius(2);
    }
  }

  void Control(v1::ControlProjectiles& control, const Vec3& aim) {
    control.set_operation(static_cast<v1::ControlProjectiles::Operation>(1 + random_.Below(3)));
    ToWire(aim, control.mutable_direction());
    control.set_target_id(Anyone());
    control.set_take_over(random_.Chance(0.5));
  }

  void GameCommand(v1::Command& command, const Vec3& mark) {
    const uint32_t kind = random_.Below(40);
    if (kind < 10) {
      command.mutable_apply_effect()->set_effect(OneOf({"burn", "shield", "vigor"}));
      command.mutable_apply_effect()->set_source_id(Anyone());
    } else if (kind < 18) {
      command.mutable_take_item()->set_item(OneOf({"bullets", "rifle", "grenade", "vest"}));
      command.mutable_take_item()->set_to_actor_id(Anyone());
    } else if (kind < 22) {
      command.mutable_use_item()->set_item("potion");
    } else if (kind < 26) {
      (random_.Chance(0.5) ? command.mutable_set_tags()->mutable_add()
                           : command.mutable_set_tags()->mutable_remove())
          ->Add("State.Aiming");
    } else if (kind < 29) {
      command.mutable_explode()->set_weapon("grenade");
      ToWire(mark + Vec3{1, 0, 0.3}, command.mutable_explode()->mutable_center());
    } else if (kind < 32) {
      command.mutable_query()->mutable_nearest_hostile()->set_range(10);
      command.mutable_query()->mutable_nearest_hostile()->set_in_sight(random_.Chance(0.5));
    } else if (kind < 34) {
      command.mutable_deal_damage()->set_amount(random_.Between(0, 40));
    } else if (kind < 35) {
      (*command.mutable_set_attributes()->mutable_values())["Vigor"] = random_.Between(6, 10);
    } else if (kind < 36) {
      command.mutable_heal()->set_amount(30);
    } else if (kind < 37) {
      command.mutable_set_actions()->add_grant(OneOf({"roll", "cast"}));
      command.mutable_set_actions()->add_revoke(OneOf({"roll", "sprint"}));
    } else if (kind < 39) {
      command.mutable_export_actor();
    } else {
      command.mutable_reset_round();
    }
  }

  Random random_;
  std::vector<Vec3> places_;
  // On the cart, for those who ride it.
  std::vector<std::optional<Vec3>> seats_;
  Transform cart_;
  std::vector<int64_t> frame_times_us_;
  int64_t time_us_ = 0;
  uint64_t next_command_id_ = 1;
  uint32_t lives_ = 0;
};

}  // namespace

v1::SimulateRequest RandomMatch(const RandomMatchPlan& plan) {
  static const auto rules = Must(LoadRuleset(kSourceDir / "tests/data/everything.yaml"));
  v1::SimulateRequest match;
  match.mutable_setup()->set_match_id("brawl");
  match.mutable_setup()->set_seed(plan.seed);
  *match.mutable_setup()->mutable_ruleset() = SelfContained(*rules);
  *match.mutable_setup()->mutable_level() = FromYaml<v1::Level>(kLevel);
  Brawl brawl(plan);
  for (int i = 0; i < plan.frames; ++i) brawl.Fill(*match.add_frames());
  return match;
}

std::vector<v1::FrameResult> PlayUnbroken(v1::SimulateRequest match) {
  match.mutable_setup()->set_checkpoint_interval_ms(1);
  ContentCache content(kSampleContent);
  if (match.setup().has_ruleset_name()) content.Reload();
  v1::SimulateResponse response;
  EXPECT_OK(Simulate({&content}, match, response,
                     [](const auto&, const auto&) { return absl::OkStatus(); }));
  return {response.results().begin(), response.results().end()};
}

}  // namespace hindsight
