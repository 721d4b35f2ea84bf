// How often a blast overlooks a body that it can reach through a slit.
#include "service/content/ruleset_file.h"
#include "service/engine/match/match.h"
#include "service/engine/rules/wire.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"
#include "tools/bots/humanoid.h"

namespace hindsight {
namespace {

// A wall at x = 0, of no thickness to speak of. The slit runs along its own z axis.
struct SlitWall {
  Transform placement;
  double width = 0;

  std::shared_ptr<const Level> Build() const {
    constexpr double kHalf = 50;
    LevelGeometry geometry{.surfaces = {""}};
    for (const double side : {-1.0, 1.0}) {
      const Transform half = placement * Transform{{0, side * (kHalf + width / 2), 0}, {}};
      geometry.solids.push_back({Box{half, {1e-4, kHalf, kHalf}}});
    }
    return Level::Build(std::move(geometry));
  }

  // Whether a line from `eye` down the middle of the slit meets the body.
  bool Shows(const Vec3& eye, const PosedBody& body) const {
    for (int centimeters = -200; centimeters <= 200; ++centimeters) {
      const Ray ray = RayThrough(eye, placement.ToParent({0, 0, centimeters / 100.0}));
      const auto is_met = [&](const PosedHitbox& hitbox) {
        return Cast(ray, 0, hitbox.shape).has_value();
      };
      if (body.AnyHitbox(is_met)) return true;
    }
    return false;
  }
};

struct Tally {
  int shown = 0;
  int overlooked = 0;
  int hurt = 0;
};

// Blasts from 1 to 3 metres before the wall, at a body from 0.9 to 2 metres behind it. The slit is
// upright, level or at any angle.
Tally BlastThroughSlits(const std::string& rig, double width) {
  v1::Ruleset ruleset =
      SelfContained(*Must(LoadRuleset(kSampleContent / "rulesets/parts/humanoid.yaml")));
  ruleset.MergeFrom(FromYaml<v1::Ruleset>(R"(
    rigs:
      - id: simple
        hitboxes:
          - {sphere: {center: [0, 0, 1.65], radius: 0.12}}
          - {capsule: {a: [0, 0, 0.25], b: [0, 0, 1.25], radius: 0.25}}
    archetypes: [{id: simple, rig: simple}, {id: humanoid, rig: humanoid}]
    weapons: [{id: bomb, hitscan: {range: 1}, blast: {damage: 1, outer_radius: 10}}])"));
  const auto rules = Must(CompileRules(ruleset));
  Random random(21);
  Tally tally;
  for (int walls = 0; walls < 12; ++walls) {
    const double tilt = std::array{0.0, 1.0, random.Between(-1, 1)}[walls % 3];
    const SlitWall wall{{{0, 0, random.Between(0.5, 1.5)}, Normalized({tilt, 0, 0, 1})}, width};
    Match match({.rules = rules, .level = wall.Build()});
    for (int trial = 0; trial < 100; ++trial) {
      auto frame = FromYaml<v1::Frame>(
          "{spawns: [{actor_id: 1}], poses: [{actor_id: 1}], commands: [{explode: {weapon: "
          "bomb}}]}");
      frame.set_time_us(trial * int64_t{1'000'000});
      frame.mutable_spawns(0)->set_archetype(rig);
      v1::Pose& pose = *frame.mutable_poses(0);
      ToWire(Vec3{random.Between(0.9, 2), random.Between(-0.6, 0.6), 0}, pose.mutable_position());
      ToWire(Normalized({0, 0, random.Between(-1, 1), random.Between(-1, 1)}),
             pose.mutable_rotation());
      const HumanoidPose bones = AnimateHumanoid({.phase_radians = random.Between(0, 6)});
      if (rig == "humanoid") pose.mutable_bones()->Add(bones.begin(), bones.end());
      const Vec3 center{-random.Between(1, 3), random.Between(-0.6, 0.6), random.Between(0.1, 2)};
      ToWire(center, frame.mutable_commands(0)->mutable_explode()->mutable_center());

      v1::FrameResult result;
      EXPECT_OK(match.Step(frame, result));
      tally.hurt += result.hits_size();
      const auto body = match.scene().PoseAt(*match.actors().Find(1), frame.time_us());
      if (!body || !wall.Shows(center, *body)) continue;
      ++tally.shown;
      if (result.hits().empty()) ++tally.overlooked;
    }
  }
  return tally;
}

TEST(Slits, ABlastRarelyOverlooksABodyThatASlitShows) {
  for (const char* rig : {"simple", "humanoid"}) {
    for (const double width : {0.02, 0.05, 0.1}) {
      const Tally tally = BlastThroughSlits(rig, width);
      RecordProperty(absl::StrCat(rig, "_", width),
                     absl::StrCat(tally.overlooked, " of ", tally.shown));
      EXPECT_GT(tally.shown, 400);
      EXPECT_LT(tally.overlooked, tally.shown / 50) << rig << " behind " << width;
    }
  }
}

TEST(Slits, AFlushSeamLetsNothingThrough) { EXPECT_EQ(BlastThroughSlits("humanoid", 0).hurt, 0); }

}  // namespace
}  // namespace hindsight
