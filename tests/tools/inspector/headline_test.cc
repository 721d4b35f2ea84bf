// Each figure here follows from the rules: a doll is a ball 1 m wide, and the shooter is at the
// origin.
#include "service/base/time.h"
#include "service/engine/rules/wire.h"
#include "tests/tools/inspector/inspect.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kDollRules[] = R"(
  tags: [Damage.Fire]
  rigs: [{id: ball, hitboxes: [{name: chest, sphere: {radius: 0.5}}]}]
  archetypes:
    - {id: doll, rig: ball, max_health: 100, any_weapon: true, movesets: [moves]}
    - {id: armoured, rig: ball, max_health: 100, loadout: [plate]}
    - {id: salamander, rig: ball, max_health: 100, effects: [fireproof]}
    - {id: crate, rig: ball, max_health: 100, obstacle: true}
  armors: [{id: plate, absorb: 1, durability: 50}]
  damage_types: [{id: Damage.Fire}]
  effects:
    - {id: fireproof, infinite: true, immunity_tags: [Damage.Fire]}
    - {id: burn, duration_ms: 400, period_ms: 100, damage: 20}
  areas: [{id: fire, radius: 1, lifetime_ms: 300, period_ms: 100, outcomes: [{damage: 5}]}]
  weapons:
    - {id: gun, damage: 30, hitscan: {range: 20}}
    - {id: cannon, damage: 100, hitscan: {range: 20}}
    - {id: picky, hitscan: {range: 20}, blast: {damage: 9, outer_radius: 3, when: {victim: [ALLY]}}}
    - {id: limpet, projectile: {speed: 20, lifetime_ms: 9000}, contacts: {enemy: STICK}, blast: {damage: 9, outer_radius: 1}}
    - {id: shotgun, damage: 10, pellets: 2, hitscan: {range: 20}}
    - {id: wild, damage: 1, hitscan: {range: 20}, spread: {half_angle_degrees: 80, density: {points: [[0.9, 0], [1, 1]]}}}
    - {id: torch, damage: 30, damage_type: Damage.Fire, hitscan: {range: 20}, on_hit: [{effect: burn}]}
    - {id: beam, hitscan: {range: 20}, outcomes: [{heal: 6, when: {victim: [ALLY]}}]}
    - {id: bolt, damage: 30, projectile: {speed: 20, lifetime_ms: 600}}
    - {id: flask, projectile: {speed: 20, lifetime_ms: 100}, outcomes: [{area: fire}]}
    - {id: bomb, hitscan: {range: 20}, blast: {damage: 40, inner_radius: 3, outer_radius: 3}}
    - {id: sword, damage: 30, melee: {reach: 2, arc_degrees: 90}}
  actions: [{id: slash}, {id: cast, cooldown_ms: 900}, {id: roll}, {id: parry}, {id: guard}]
  movesets:
    - id: moves
      moves:
        - {action: slash, duration_ms: 300, active: {from_ms: 100, to_ms: 200}}
        - {action: cast, duration_ms: 200, moments: [{at_ms: 100, launch: bolt}]}
        - {action: roll, duration_ms: 900, invulnerable: {to_ms: 900}}
        - {action: parry, duration_ms: 900, parry: {window: {to_ms: 900}}}
        - {action: guard, duration_ms: 900, guard: {window: {to_ms: 900}, damage_scale: 0.5}})";

// Two seconds at 50 Hz. Actor 1 is a doll of team 1.
class Scrimmage {
 public:
  Scrimmage() {
    *game_.mutable_setup()->mutable_ruleset() = FromYaml<v1::Ruleset>(kDollRules);
    for (int64_t ms = 0; ms <= 2000; ms += kTickMs) game_.add_frames()->set_time_us(ms * 1000);
    Add({}, "doll", /*team=*/1);
  }

  // Each has the next id.
  Scrimmage& Add(const Vec3& position, const std::string& archetype = "doll", int team = 2,
                 const Vec3& velocity = {}) {
    ++actors_;
    At(0, absl::StrCat("spawns: [{actor_id: ", actors_, ", archetype: ", archetype,
                       ", team: ", team, "}]"));
    for (v1::Frame& frame : *game_.mutable_frames()) {
      v1::Pose& pose = *frame.add_poses();
      pose.set_actor_id(actors_);
      ToWire(position + velocity * Seconds(frame.time_us()), pose.mutable_position());
    }
    return *this;
  }
  Scrimmage& Wall(double x) {
    *game_.mutable_setup()->mutable_level() =
        FromYaml<v1::Level>(absl::StrCat("blocks: [{surface: concrete, box: {center: [", x + 0.1,
                                         ", 0, 0], half_extents: [0.1, 9, 9]}}]"));
    return *this;
  }
  Scrimmage& At(int ms, const std::string& frame) {
    game_.mutable_frames(ms / kTickMs)->MergeFrom(FromYaml<v1::Frame>(frame));
    return *this;
  }
  // Actor 1's, at one second.
  Scrimmage& Command(const std::string& fields) {
    return At(1000, absl::StrCat("commands: [{id: 7, actor_id: 1, ", fields, "}]"));
  }
  Scrimmage& Fire(const std::string& weapon, const std::string& more = "") {
    return Command(absl::StrCat("fire: {weapon: ", weapon, ", direction: [1, 0, 0]}, ", more));
  }
  Scrimmage& Slash() { return Command("activate: {action: slash, weapon: sword}"); }
  Scrimmage& Defend(const std::string& action) {
    return At(800, absl::StrCat("commands: [{actor_id: 2, activate: {action: ", action, "}}]"));
  }

  v1::SimulateRequest& game() { return game_; }
  v1::InspectedShot Shot(const InspectorOptions& options = {}) const {
    return InspectMatch(game_, options).shots().at(0);
  }
  std::string Says(const InspectorOptions& options = {}) const {
    const v1::InspectedShot shot = Shot(options);
    return absl::StrCat(shot.outcome(), ", ", shot.reason(), ": ", shot.headline());
  }

 private:
  static constexpr int kTickMs = 20;

  v1::SimulateRequest game_;
  uint32_t actors_ = 0;
};

constexpr Vec3 kAhead{10, 0, 0};
constexpr Vec3 kInReach{1.5, 0, 0};

TEST(Headlines, OfHits) {
  EXPECT_EQ(Scrimmage().Add(kAhead).Fire("gun").Says(), "hit, hit: Hit actor 2's chest for 30");
  EXPECT_EQ(Scrimmage().Add(kAhead).Fire("cannon").Says(),
            "kill, killed: Killed actor 2 with a hit on the chest");
  EXPECT_EQ(Scrimmage().Add(kAhead).Fire("torch").Says(), "kill, killed: Killed actor 2 with burn");
  EXPECT_EQ(Scrimmage().Add({9, 2, 0}).Add({9, -2, 0}).Wall(10).Fire("bomb").Says(),
            "hit, hit: Hit actor 2 with the blast for 40, and hit 1 other");
  EXPECT_EQ(Scrimmage().Add({2, 1, 0}).Fire("flask").Says(),
            "hit, hit: Hit actor 2 with fire for 15");
  EXPECT_EQ(Scrimmage().Add(kAhead, "crate").Fire("gun").Says(),
            "hit, obstacle: Hit crate (actor 2) for 30");
}

TEST(Headlines, OfHitsThatDidLessThanTheyShould) {
  EXPECT_EQ(Scrimmage().Add(kAhead).Defend("roll").Fire("gun").Says(),
            "harmless, dodged: Dodged by actor 2");
  EXPECT_EQ(Scrimmage().Add(kInReach).Defend("parry").Slash().Says(),
            "harmless, parried: Parried by actor 2");
  EXPECT_EQ(Scrimmage().Add(kAhead).Defend("guard").Fire("gun").Says(),
            "hit, guarded: Guarded by actor 2, who still took 15");
  EXPECT_EQ(Scrimmage().Add(kAhead, "salamander").Fire("torch").Says(),
            "harmless, immune: Immune: it cannot hurt actor 2");
  EXPECT_EQ(Scrimmage().Add(kAhead, "armoured").Fire("gun").Says(),
            "harmless, absorbed: Hit actor 2's chest, and plate left no damage");
  EXPECT_EQ(Scrimmage().Add(kAhead, "doll", 1).Fire("gun").Says(),
            "harmless, ally: An ally: it hit actor 2's chest, for no damage");
  EXPECT_EQ(Scrimmage()
                .Add(kAhead, "doll", 1)
                .At(0, "commands: [{actor_id: 2, deal_damage: {amount: 50}}]")
                .Fire("beam")
                .Says(),
            "hit, healed: Healed actor 2 for 6");
  EXPECT_EQ(
      Scrimmage().Add(kAhead).At(960, "deaths: [2]").Fire("gun", "client_time_us: 900000").Says(),
      "harmless, already_dead: Already dead: actor 2 died 40 ms before the server had this hit");
  EXPECT_EQ(Scrimmage().Add(kAhead).At(700, "deaths: [2]").Fire("gun").Says(),
            "miss, already_dead: Already dead: actor 2 had died 300 ms before");
  EXPECT_THAT(Scrimmage().Add({10, 0.6, 0}).Fire("bolt").At(1440, "deaths: [2]").Says(),
              HasSubstr("miss, already_dead"));
}

TEST(Headlines, OfAim) {
  EXPECT_EQ(Scrimmage().Add({10, -0.62, 0}).Fire("gun").Says(),
            "miss, aim: Aimed 12 cm left of actor 2's chest");
  EXPECT_EQ(Scrimmage().Add({10, -0.62, 0}).Fire("gun").Says({.is_left_handed = true}),
            "miss, aim: Aimed 12 cm right of actor 2's chest");
  EXPECT_EQ(Scrimmage().Add({10, 0, 2}).Fire("gun").Says(),
            "miss, aim: Aimed 1.5 m below actor 2's chest");
  EXPECT_EQ(Scrimmage().Add({10, 0.8, 0}).Fire("bolt").Says(),
            "miss, aim: Passed 30 cm right of actor 2's chest");
  EXPECT_THAT(
      Scrimmage().Add({2, 0, 0}).Fire("wild").Says(),
      HasSubstr("miss, spread: Aimed at actor 2's chest, and its spread made it miss by 1."));
  EXPECT_EQ(Scrimmage().Add({-1, 0.6, 0}).Fire("gun").Says(),
            "miss, nobody_near: No opponent was near it");
}

TEST(Headlines, TakeLeftAndRightFromTheBodies) {
  for (const double left : {1, -1}) {
    Scrimmage scrimmage;
    scrimmage.game().mutable_setup()->mutable_ruleset()->mutable_rigs(0)->MergeFrom(
        FromYaml<v1::Rig>(absl::StrCat("hitboxes: [{name: hand_l, sphere: {center: [0, ",
                                       0.3 * left,
                                       ", 0], radius: 0.1}},"
                                       "           {name: hand_r, sphere: {center: [0, ",
                                       -0.3 * left, ", 0], radius: 0.1}}]")));
    EXPECT_THAT(scrimmage.Add({10, -1, 0}).Fire("gun").Says(),
                HasSubstr(left > 0 ? "50 cm left" : "50 cm right"));
  }
}

TEST(Headlines, OfCoverAndRange) {
  EXPECT_EQ(Scrimmage().Add(kAhead).Wall(6.4).Fire("gun").Says(),
            "miss, cover: Stopped by concrete at 6.4 m, on line for actor 2's chest");
  EXPECT_EQ(Scrimmage().Add({10, 1, 0}).Wall(6.4).Fire("bolt").Says(),
            "miss, cover: Stopped by concrete at 6.4 m, on a line 50 cm right of actor 2's chest");
  EXPECT_EQ(Scrimmage().Add(kAhead).Add({5, 0, 0}, "crate").Fire("gun").Says(),
            "miss, cover: Stopped by crate (actor 3) at 4.5 m, on line for actor 2's chest");
  EXPECT_EQ(Scrimmage()
                .Add(kAhead)
                .Command("fire: {weapon: gun, pellets: [{direction: [1, 0, 0], blocked_at: 3}]}")
                .Says(),
            "miss, cover: Stopped by the game's own level at 3 m, on line for actor 2's chest");
  // The wall comes in the last step before the body.
  EXPECT_THAT(Scrimmage().Add({7.05, 0, 0}).Wall(6.45).Fire("bolt").Says(),
              HasSubstr("miss, cover"));
  // A body in the open is the likelier target.
  EXPECT_THAT(Scrimmage().Add(kAhead).Add({4, 0.6, 0}).Wall(6.4).Fire("gun").Says(),
              HasSubstr("Aimed 10 cm right of actor 3"));
  EXPECT_EQ(Scrimmage().Add({25, 0, 0}).Fire("gun").Says(),
            "miss, out_of_range: Out of range: actor 2 was 4.5 m beyond its 20 m");
  EXPECT_EQ(Scrimmage().Add({14, 0, 0}).Fire("bolt").Says(),
            "miss, out_of_range: Ended 1.5 m short of actor 2's chest");
}

TEST(Headlines, OfBlastsAndAreas) {
  EXPECT_EQ(Scrimmage().Add(kAhead).Command("explode: {weapon: picky, center: [8, 0, 0]}").Says(),
            "miss, spared: In the blast, whose rules leave out actor 2");
  const std::string explode = "explode: {weapon: bomb, center: [8, 0, 0]}";
  EXPECT_EQ(Scrimmage().Add({13, 0, 0}).Command(explode).Says(),
            "miss, out_of_blast: Out of the blast's range: actor 2 was 1.5 m beyond its 3 m");
  EXPECT_EQ(Scrimmage().Add(kAhead).Wall(9).Command(explode).Says(),
            "miss, shielded: Shielded by concrete: actor 2 was 1.5 m from the blast");
  EXPECT_THAT(Scrimmage().Wall(2).Fire("bomb").Says(),
              testing::EndsWith("; it hurt the shooter for 40"));
  const v1::InspectedShot flask = Scrimmage().Add(kAhead).Fire("flask").Shot();
  EXPECT_EQ(flask.headline(), "Left fire, which struck no opponent");
  EXPECT_EQ(flask.spheres().at(0).area(), "fire");
}

TEST(Headlines, OfSwingsAndCasts) {
  EXPECT_EQ(Scrimmage().Add({2.7, 0, 0}).Slash().Says(),
            "miss, out_of_range: Out of reach of actor 2 by 20 cm");
  EXPECT_EQ(Scrimmage().Add({0, 1.5, 0}).Slash().Says(),
            "miss, aim: In reach of actor 2, who was outside the swing's arc");
  EXPECT_EQ(Scrimmage().Add(kInReach).Wall(0.6).Slash().Says(),
            "miss, cover: Stopped by concrete, between the attacker and actor 2's chest");
  EXPECT_EQ(Scrimmage().Add(kInReach).Slash().At(1040, "deaths: [1]").Says(),
            "miss, interrupted: Interrupted or stopped before it could land");
  const v1::Inspection sweeps =
      InspectMatch(Scrimmage()
                       .Add(kInReach)
                       .Command("sweep: {weapon: sword}")
                       .At(1020, "commands: [{id: 8, actor_id: 1, sweep: {weapon: sword}}]")
                       .game());
  EXPECT_EQ(sweeps.shots().at(1).headline(), "This swing had already struck actor 2");

  const v1::Inspection casts =
      InspectMatch(Scrimmage()
                       .Add(kAhead)
                       .Defend("roll")
                       .Command("activate: {action: cast}")
                       .At(1400, "commands: [{id: 8, actor_id: 1, activate: {action: cast}}]")
                       .game());
  ASSERT_EQ(casts.shots_size(), 2) << "a roll is no attack";
  EXPECT_EQ(casts.shots(1).headline(), "Refused: on cooldown");
  for (const v1::InspectedShot& shot : casts.shots()) {
    EXPECT_EQ(shot.weapon() + " by " + shot.action(), "bolt by cast");
  }
}

TEST(Headlines, OfWhatTheGameDid) {
  EXPECT_EQ(Scrimmage()
                .Add(kAhead)
                .Command("fire: {weapon: gun, direction: [1, 0, 0], ignore_actors: [2]}")
                .Says(),
            "miss, passed_through: Passed through actor 2, who is in its ignore_actors");
  EXPECT_EQ(Scrimmage()
                .Add(kAhead)
                .At(0, "poses: [{actor_id: 2, position: [10, 0, 0], hidden: {hitboxes: [chest]}}]")
                .Fire("gun")
                .Says(),
            "miss, passed_through: Passed through actor 2's chest, which was hidden");
  EXPECT_EQ(Scrimmage().Add(kAhead).Fire("bolt").At(1400, "commands: [{reset_round: {}}]").Says(),
            "miss, removed: Removed by the game before it ended");
  EXPECT_THAT(
      Scrimmage().Add(kAhead).At(960, "despawns: [2]").Fire("gun", "client_time_us: 900000").Says(),
      HasSubstr("Already gone: actor 2 left or respawned 40 ms before"));
  EXPECT_THAT(Scrimmage().Add(kAhead).Fire("limpet").Says(), HasSubstr("harmless, unfinished"));
}

TEST(Headlines, OfWhatCannotBeKnown) {
  EXPECT_THAT(Scrimmage()
                  .At(1900, "commands: [{actor_id: 1, fire: {weapon: bolt, direction: [1, 0, 0]}}]")
                  .Says(),
              HasSubstr("miss, unfinished"));
  EXPECT_THAT(Scrimmage().Add(kAhead).Fire("bolt").Fire("bolt").Says(),
              HasSubstr("unknown, ambiguous"));
  const char* reflect =
      "commands: [{actor_id: 2, control_projectiles: {operation: REDIRECT, id: 1, take_over: true, "
      "direction: [0, 1, 0]}}]";
  EXPECT_THAT(Scrimmage().Add(kAhead).Fire("bolt").At(1200, reflect).Says(),
              HasSubstr("miss, taken_over"));
}

// The target crosses the line of fire at 600 ms, at 5 m/s.
TEST(Reruns, ALimitIsTheReasonOnlyIfTheShotLandsWithoutIt) {
  const auto stamped = [](int ms) {
    return Scrimmage()
        .Add({10, -3, 0}, "doll", 2, {0, 5, 0})
        .Fire("gun", absl::StrCat("client_time_us: ", ms * 1000))
        .Shot();
  };
  const v1::InspectedShot shot = stamped(600);
  EXPECT_EQ(shot.headline(), "Stamped 400 ms back, and the window allows 250");
  EXPECT_TRUE(shot.reruns().would_hit_as_asked());
  EXPECT_EQ(shot.asked_us(), 600'000);
  EXPECT_EQ(shot.bodies(0).moments(0).time_us(), 600'000);
  EXPECT_EQ(
      stamped(300).headline(),
      "Passed 25 cm right of actor 2's chest; stamped 700 ms back, and the window allows 250");
  EXPECT_EQ(Scrimmage().Add({10, 1, 0}).Fire("gun", "client_time_us: 1100000").Shot().reason(),
            "aim");
  EXPECT_EQ(Scrimmage()
                .Add({10, -4, 0}, "doll", 2, {0, 5, 0})
                .Fire("gun", "client_time_us: 1100000")
                .Says(),
            "miss, clamped: Stamped 100 ms ahead of the server, so it was not rewound");
  EXPECT_THAT(stamped(300).reruns().account(),
              HasSubstr("At the time that it asked for, it would not"));
}

TEST(Reruns, FollowEveryPelletAndAWholeFlight) {
  const auto offset_ms = [](Scrimmage& scrimmage) {
    return static_cast<double>(scrimmage.Shot().near_miss().would_hit_offset_us()) / 1000;
  };
  // The first pellet passes nearer, but over it. The second is where its edge was 100 ms before.
  EXPECT_NEAR(offset_ms(Scrimmage()
                            .Add({10, -4, 0}, "doll", 2, {0, 5, 0})
                            .Command("fire: {weapon: shotgun, pellets: [{direction: [10, 1, 0.6]}, "
                                     "{direction: [1, 0, 0]}]}")),
              -100, 1);
  // The bolt gets there half a second later, and meets the edge at a slant of 1 in 4.
  EXPECT_NEAR(offset_ms(Scrimmage().Add({10, -6.5, 0}, "doll", 2, {0, 5, 0}).Fire("bolt")), -97,
              1.5);
}

TEST(Reruns, AreSkippedOnceTheyHaveTakenLongEnough) {
  Scrimmage scrimmage;
  scrimmage.Add({10, 2, 0});
  for (int ms = 100; ms < 1000; ms += 100) {
    scrimmage.At(ms, absl::StrCat("commands: [{id: ", ms,
                                  ", actor_id: 1, fire: {weapon: bolt, direction: [1, 0, 0]}}]"));
  }
  const v1::Inspection inspection = InspectMatch(scrimmage.game(), {.spare_rerun_work = 0});
  EXPECT_THAT(inspection.shots(0).reruns().account(), HasSubstr("none hit"));
  EXPECT_TRUE(inspection.shots(8).reruns().skipped());
  EXPECT_EQ(inspection.shots(8).reruns().account(), "");
}

TEST(Pictures, HaveWhatTheShooterAndTheTargetRide) {
  Scrimmage scrimmage;
  scrimmage.Add(kAhead).Add({10, 0, -2}, "crate").Add({12, 3, 0}).Add({-30, 0, 0});
  scrimmage.At(0,
               "poses: [{actor_id: 2, position: [10, 0, 0], carrier_id: 3}, {actor_id: 4, "
               "position: [12, 3, 0], carrier_id: 3}]");
  const v1::InspectedShot shot = scrimmage.Fire("gun").Shot();
  std::vector<std::string> bodies;
  for (const auto& body : shot.bodies()) {
    bodies.push_back(absl::StrCat(body.actor_id(), " ",
                                  v1::InspectedShot::Body::Role_Name(body.role()), " on ",
                                  body.carrier_id()));
  }
  EXPECT_THAT(bodies, ElementsAre("2 ROLE_UNSPECIFIED on 3", "3 ROLE_CARRIER on 0",
                                  "4 ROLE_BYSTANDER on 3", "1 ROLE_SHOOTER on 0"));
}

TEST(Pictures, ShowABodyAtItsSizeAndWithoutWhatItHid) {
  const v1::InspectedShot shot =
      Scrimmage()
          .At(0, "poses: [{actor_id: 1, scale: 2, hidden: {hitboxes: [chest]}}]")
          .Fire("gun")
          .Shot();
  const v1::InspectedShot::Moment& moment = shot.bodies().at(0).moments().at(0);
  EXPECT_EQ(moment.scale(), 2);
  EXPECT_THAT(moment.hidden(), ElementsAre(0));
}

TEST(Pictures, ThinOutInALongMatchThatStillListsEveryShot) {
  Scrimmage scrimmage;
  scrimmage.Add(kAhead);
  for (const int ms : {500, 600, 700}) {
    scrimmage.At(ms, absl::StrCat("commands: [{id: ", ms,
                                  ", actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}]"));
  }
  const v1::Inspection inspection =
      InspectMatch(scrimmage.game(), {.max_sliders = 1, .max_pictures = 2});
  EXPECT_EQ(inspection.shots(0).bodies(0).moments_size(), 17);
  EXPECT_EQ(inspection.shots(1).bodies(0).moments_size(), 1);
  EXPECT_EQ(inspection.shots(2).bodies_size(), 0);
  EXPECT_EQ(inspection.shots(2).headline(), "Hit actor 2's chest for 30");

  const auto count = [&](const ShotSelection& selection) {
    return InspectMatch(scrimmage.game(), {selection}).shots_size();
  };
  EXPECT_EQ(count({.players = {2}}), 0);
  EXPECT_EQ(count({.commands = {600}}), 1);
  EXPECT_EQ(count({.from_seconds = 0.6004, .to_seconds = 0.6996}), 2);
  EXPECT_EQ(count({.max_shots = 1}), 1);
}

TEST(Clocks, AreReadAsThePageShowsThem) {
  EXPECT_EQ(ParseClock("615.25"), 615.25);
  EXPECT_EQ(ParseClock("10:15.250"), 615.25);
  EXPECT_EQ(ParseClock("1:00:15,5"), 3615.5);
  for (const char* text : {"", "1:", "1:-5", "1:2:3:4", "nan", "ten"}) {
    EXPECT_EQ(ParseClock(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace hindsight
