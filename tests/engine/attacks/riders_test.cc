// A fight aboard a carrier must come out as it would if the carrier stood still.
#include <set>
#include <tuple>

#include "service/engine/rules/wire.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

constexpr uint32_t kDeck = 100;
constexpr uint32_t kRiders = 6;

constexpr char kDeckSetup[] = R"(
ruleset:
  gravity: [0, 0, -9.81]
  rigs:
    - id: body
      bones: [arm]
      hitboxes:
        - {name: head, priority: 1, sphere: {center: [0, 0, 1.65], radius: 0.15}}
        - {name: trunk, capsule: {a: [0, 0, 0.3], b: [0, 0, 1.25], radius: 0.25}}
    - id: deck
      hitboxes:
        - {name: floor, box: {center: [0, 0, -0.1], half_extents: [20, 20, 0.1]}}
        - {name: mast, box: {center: [0.5, 0, 1.5], half_extents: [0.2, 0.5, 1.5]}}
  archetypes:
    - {id: rider, rig: body, eye: [0, 0, 1.65], any_weapon: true}
    - {id: deck, rig: deck, obstacle: true}
  weapons:
    - {id: rifle, damage: 1, hitscan: {range: 50}}
    - {id: zapper, damage: 1, hitscan: {range: 50}, blast: {damage: 1, outer_radius: 1.5}}
    - {id: bolt, damage: 1, projectile: {speed: 20, radius: 0.05, gravity_scale: 1, lifetime_ms: 400}}
    - id: rocket
      damage: 1
      projectile: {speed: 30, inherit_velocity: 1, lifetime_ms: 400}
      blast: {damage: 1, outer_radius: 1.5}
    - {id: fist, damage: 1, melee: {reach: 1.5, arc_degrees: 180}}
    - {id: sword, damage: 1, melee: {bone: arm, blade: {b: [1.5, 0, 0], radius: 0.05}}}
)";

// For each frame of 16 ms.
struct Voyage {
  Vec3 travel;
  Quat turn;
  bool names_carrier = true;
};

void AddAttack(Random& random, const Transform& deck, const Vec3& eye, const Vec3& mark,
               v1::Command& command) {
  constexpr std::array kWeapons = {"rifle", "zapper", "bolt", "rocket", "fist", "sword"};
  constexpr uint32_t kFirstMelee = 4;
  const uint32_t weapon = random.Below(kWeapons.size());
  if (weapon >= kFirstMelee) {
    command.mutable_sweep()->set_weapon(kWeapons[weapon]);
    command.mutable_sweep()->set_swing_id(command.id());
    return;
  }
  const Vec3 origin = eye + random.Within(0.3);
  command.mutable_fire()->set_weapon(kWeapons[weapon]);
  ToWire(deck.ToParent(origin), command.mutable_fire()->mutable_origin());
  ToWire(Rotate(deck.rotation, mark - origin), command.mutable_fire()->mutable_direction());
}

// The same fight on deck, whatever the voyage.
v1::SimulateRequest FightAboard(const Voyage& voyage) {
  v1::SimulateRequest match;
  *match.mutable_setup() = FromYaml<v1::MatchSetup>(kDeckSetup);
  Random random(20);
  Transform deck;
  std::array<Vec3, kRiders> places;
  uint64_t commands = 0;
  for (int64_t tick = 0; tick < 1500; ++tick) {
    v1::Frame& frame = *match.add_frames();
    frame.set_time_us(tick * 16'000);
    deck = {deck.position + Rotate(deck.rotation, voyage.travel),
            Normalized(deck.rotation * voyage.turn)};
    const auto pose = [&](uint32_t id, const Transform& root) -> v1::Pose& {
      if (tick == 0) {
        v1::Spawn& spawn = *frame.add_spawns();
        spawn.set_actor_id(id);
        spawn.set_archetype(id == kDeck ? "deck" : "rider");
      }
      v1::Pose& added = *frame.add_poses();
      added.set_actor_id(id);
      ToWire(root.position, added.mutable_position());
      ToWire(root.rotation, added.mutable_rotation());
      return added;
    };
    pose(kDeck, deck);
    for (uint32_t id = 1; id <= kRiders; ++id) {
      Vec3& place = places[id - 1];
      place = Max({-2, -2, 0}, Min({2, 2, 0}, place + random.Within(tick == 0 ? 2 : 0.1)));
      v1::Pose& rider = pose(id, deck * Transform{place, {}});
      if (tick == 0 && voyage.names_carrier) rider.set_carrier_id(kDeck);
      for (const double value : {0.0, 0.0, 1.2, 0.0, 0.0, random.Between(-1, 1), 1.0}) {
        rider.add_bones(static_cast<float>(value));
      }
      if (tick < 20 || !random.Chance(0.2)) continue;
      v1::Command& command = *frame.add_commands();
      command.set_id(++commands);
      command.set_actor_id(id);
      command.set_client_time_us(frame.time_us() - 30'000 * int64_t{id} - random.Below(10'000));
      const Vec3 mark = places[(id + random.Below(kRiders - 1)) % kRiders] + Vec3{0, 0, 1.2};
      AddAttack(random, deck, place + Vec3{0, 0, 1.65}, mark + random.Within(0.5), command);
    }
  }
  return match;
}

// By command, target, cause and hitbox.
using Strikes = std::set<std::tuple<uint64_t, uint32_t, v1::Cause, std::string>>;

Strikes StrikesOn(const Voyage& voyage) {
  Strikes strikes;
  for (const v1::FrameResult& result : PlayUnbroken(FightAboard(voyage))) {
    for (const v1::Hit& hit : result.hits()) {
      strikes.emplace(hit.command_id(), hit.target_id(), hit.cause(), hit.hitbox());
    }
  }
  return strikes;
}

// The share of all their strikes that the two have in common.
double Agreement(const Strikes& a, const Strikes& b) {
  Strikes all = a;
  all.insert(b.begin(), b.end());
  return static_cast<double>(a.size() + b.size() - all.size()) / static_cast<double>(all.size());
}

TEST(Riders, AFightAboardDoesNotDependOnTheVoyage) {
  const Strikes moored = StrikesOn({});
  ASSERT_GT(moored.size(), 2000U);
  // 25 metres and 70 degrees a second. A few grazes differ, since a turn is blended as a chord.
  const Vec3 travel{0.4, 0, 0};
  const Quat turn = Normalized({0, 0, 0.01, 1});
  EXPECT_GT(Agreement(moored, StrikesOn({travel})), 0.995);
  EXPECT_GT(Agreement(moored, StrikesOn({travel, turn})), 0.99);
  EXPECT_GT(Agreement(moored, StrikesOn({{0, 0, -0.1}})), 0.995);
  EXPECT_LT(Agreement(moored, StrikesOn({travel, turn, /*names_carrier=*/false})), 0.3);
}

}  // namespace
}  // namespace hindsight
