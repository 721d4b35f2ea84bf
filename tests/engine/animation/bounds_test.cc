// Whatever a body plays, no bound or shortcut may lose a hit that testing every hitbox would find.
#include <set>

#include "service/engine/match/match.h"
#include "service/engine/rules/wire.h"
#include "service/engine/state/limits.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_character.h"
#include "tests/support/simd_targets.h"

namespace hindsight {
namespace {

constexpr int kDancerJoints = 14;
constexpr uint32_t kDancers = 3;
constexpr int64_t kDanceTickUs = 30'000;

// The first two joints are a trunk, and the rest branch at random.
v1::Character RandomSkeleton(bool with_scale, Random& random) {
  v1::Character character;
  for (int i = 0; i < kDancerJoints; ++i) {
    v1::Character::Joint& joint = *character.add_joints();
    joint.set_name(absl::StrCat("joint", i));
    joint.set_parent(i < 4 ? i - 1 : i - 1 - static_cast<int>(random.Below(3)));
    const Vec3 t = random.Within(0.3);
    const Quat r = random.Rotation();
    const Vec3 s = with_scale && random.Chance(0.3) ? Splat(1) + random.Within(0.3)
                                                    : Splat(random.Between(0.9, 1.1));
    for (const double number : {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z}) {
      joint.add_rest(static_cast<float>(number));
    }
  }
  return character;
}

std::shared_ptr<const Rules> DancerRules(double wildness, Random& random) {
  auto ruleset = FromYaml<v1::Ruleset>(R"(
    rigs: [{id: dancer}]
    archetypes: [{id: dancer, rig: dancer, movesets: [moves]}]
    actions: [{id: leap}]
    movesets: [{id: moves, moves: [{action: leap, duration_ms: 120, clip: clip4, clip_fade_ms: 30}]}])");
  const bool with_scale = random.Chance(0.5);
  v1::Character character = RandomSkeleton(with_scale, random);
  AddRandomClips(wildness, with_scale, random, character);
  AddCharacter(character, "joint5", {"joint2", "joint3"}, ruleset);
  v1::Rig& rig = *ruleset.mutable_rigs(0);
  for (int joint = 3; joint < kDancerJoints; ++joint) {
    if (joint > 3 && random.Chance(0.2)) continue;
    rig.add_bones(character.joints(joint).name());
    v1::Hitbox& hitbox = *rig.add_hitboxes();
    hitbox.set_name(joint == 3 ? "first" : "other");
    if (!random.Chance(0.03)) hitbox.set_bone(character.joints(joint).name());
    if (random.Chance(0.3)) {
      ToWire(Box{{random.Within(0.1), random.Rotation()}, Splat(0.07) + random.Within(0.05)},
             hitbox.mutable_box());
    } else {
      ToWire(Capsule{random.Within(0.2), random.Within(0.2), random.Between(0.02, 0.1)},
             hitbox.mutable_capsule());
    }
  }
  return Must(CompileRules(ruleset));
}

// Some bodies of one random rig, which change all that they can.
class Dance {
 public:
  Dance(uint64_t seed, double wildness)
      : random_(seed),
        match_({.rules = DancerRules(wildness, random_), .limits = DefaultMatchLimits()}) {
    for (int tick = 0; tick < 12; ++tick) {
      v1::Frame frame;
      frame.set_time_us(tick * kDanceTickUs);
      for (uint32_t id = 1; id <= kDancers; ++id) AddDancer(id, tick == 0, frame);
      v1::FrameResult result;
      EXPECT_OK(match_.Step(frame, result));
      EXPECT_THAT(result.problems(), testing::IsEmpty());
    }
    match_.Validate();
  }

  Random& random() { return random_; }
  const Scene& scene() const { return match_.scene(); }
  const Actor& Anyone() { return *match_.actors().Find(1 + random_.Below(kDancers)); }
  // A little of it is past the last frame.
  int64_t AnyTime() { return random_.Below(match_.clock().now_us + kDanceTickUs); }
  PosedBody PoseOf(const Actor& actor, int64_t time_us) const {
    const std::optional<PosedBody> pose = scene().PoseAt(actor, time_us);
    if (!pose) throw std::runtime_error("it has no pose");
    return *pose;
  }

 private:
  void AddDancer(uint32_t id, bool spawns, v1::Frame& frame) {
    if (spawns) {
      *frame.add_spawns() =
          FromYaml<v1::Spawn>(absl::StrCat("{archetype: dancer, actor_id: ", id, "}"));
    }
    if (random_.Chance(0.1)) {
      *frame.add_commands() =
          FromYaml<v1::Command>(absl::StrCat("{activate: {action: leap}, actor_id: ", id, "}"));
    }
    if (!spawns && random_.Chance(0.2)) return;
    v1::Pose& pose = *frame.add_poses();
    pose.set_actor_id(id);
    ToWire(Vec3{3.0 * id, 0, 0} + random_.Within(0.1), pose.mutable_position());
    ToWire(Quat{0.1, 0.2, random_.Between(0, 0.3), 1}, pose.mutable_rotation());
    pose.mutable_aim()->set_pitch_degrees(static_cast<float>(random_.Between(60, 90)));
    if (random_.Chance(0.2)) pose.set_scale(random_.Between(0.3, 3));
    if (random_.Chance(0.2)) pose.mutable_hidden();
    if (random_.Chance(0.1)) pose.mutable_hidden()->add_hitboxes("first");
    if (random_.Chance(0.4)) {
      *pose.mutable_animation() = RandomAnimation(random_);
    } else if (random_.Chance(0.2)) {
      for (int i = 0; i < 7 * match_.rules().rigs[0]->bones.size(); ++i) {
        pose.add_bones(static_cast<float>(random_.Between(-1, 1)));
      }
    }
  }

  Random random_;
  Match match_;
};

bool AdmitsAnyone(const Actor& /*actor*/) { return true; }

TEST(AnimatedBounds, HoldEveryHitboxUnderAnyBlend) {
  double tightest = 0;
  for (uint64_t seed = 1; seed <= 150 && !HasFailure(); ++seed) {
    Dance dance(seed, /*wildness=*/1.5);
    for (int i = 0; i < 40; ++i) {
      const Actor& actor = dance.Anyone();
      const int64_t time_us = dance.AnyTime();
      const PosedBody pose = dance.PoseOf(actor, time_us);
      const AxisAlignedBox box = pose.BoxInWorld();
      pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
        const Vec3& root = pose.root().position;
        const Vec3 point =
            FarthestPoint(hitbox.shape, RayThrough(root, CenterOf(hitbox.shape)).direction);
        tightest = std::max(tightest, Distance(point, root) / pose.reach());
        EXPECT_EQ(Max(Abs(point - box.center), box.half_extents), box.half_extents)
            << "seed " << seed;
        EXPECT_THAT(dance.scene().LivesNear(point, point, 0, time_us, time_us),
                    testing::Contains(dance.scene().actors().SlotOf(actor)));
      });
    }
  }
  EXPECT_LE(tightest, 1);
  EXPECT_GT(tightest, 0.7) << "the bounds were never put to the test";
}

TEST(AnimatedBounds, ARayFindsWhatTestingEveryHitboxFinds) {
  size_t hits = 0;
  ForEachSimdTarget([&] {
    for (uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) {
      Dance dance(seed, /*wildness=*/1.5);
      for (int i = 0; i < 50; ++i) {
        const int64_t time_us = dance.AnyTime();
        const PosedBody target = dance.PoseOf(dance.Anyone(), time_us);
        const Vec3 mark =
            CenterOf(target.HitboxAt(dance.random().Below(target.hitbox_count())).shape);
        const Vec3 origin = mark + dance.random().Within(10);
        const Ray ray = RayThrough(origin, mark + dance.random().Within(0.1));
        std::map<std::pair<Slot, uint32_t>, double> expected;
        for (const Actor& actor : dance.scene().actors().all()) {
          dance.PoseOf(actor, time_us).ForEachHitbox([&](const PosedHitbox& hitbox) {
            const std::optional<RayHit> hit = Cast(ray, 0, hitbox.shape);
            if (hit) expected[{dance.scene().actors().SlotOf(actor), hitbox.index}] = hit->distance;
          });
        }
        WorkBudget budget;
        const HitboxHits found = dance.scene().Raycast(ray, 100, time_us, AdmitsAnyone, budget);
        ASSERT_EQ(found.size(), expected.size()) << "seed " << seed;
        for (const HitboxHit& hit : found) {
          EXPECT_NEAR(hit.distance, expected.at({hit.slot, hit.hitbox}), 1e-6);
        }
        hits += found.size();
      }
    }
  });
  EXPECT_GT(hits, 3000U);
}

TEST(AnimatedBounds, ABallMeetsAHitboxThatIsOnItsPathAtThatTime) {
  for (uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) {
    Dance dance(seed, /*wildness=*/0.5);
    for (int i = 0; i < 20; ++i) {
      const Actor& actor = dance.Anyone();
      // Pieces end on such times, so even a joint that jumps is just where it should be.
      const int64_t time_us = dance.AnyTime() / 4000 * 4000 + 8000;
      const PosedBody target = dance.PoseOf(actor, time_us);
      const uint32_t index = dance.random().Below(target.hitbox_count());
      const Vec3 mark = CenterOf(target.HitboxAt(index).shape);
      const Vec3 start = mark + dance.random().Within(1);
      const MovingBall ball{RayThrough(start, mark), 2 * Distance(start, mark), 0.01,
                            time_us - 7000, time_us + 7000};
      WorkBudget budget;
      const auto is_that = [&](const HitboxHit& hit) {
        return hit.slot == dance.scene().actors().SlotOf(actor) && hit.hitbox == index;
      };
      const bool is_met =
          std::ranges::any_of(dance.scene().Sweep(ball, AdmitsAnyone, budget), is_that);
      EXPECT_TRUE(is_met || target.Hides(index)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace hindsight
