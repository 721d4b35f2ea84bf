// The culls against exact tests of every hitbox.
#include "service/engine/rewind/hitbox_cull.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/engine/rewind/history.h"
#include "tests/support/random.h"
#include "tests/support/simd_targets.h"

namespace hindsight {
namespace {

// One motion of a body of any shape. Its size may be anything, and may change.
class Tumble {
 public:
  static constexpr int64_t kEndUs = 10'000;

  explicit Tumble(uint64_t seed)
      : random_(seed),
        unit_(std::array{1.0, 1.0, 100.0, 1e-3}[random_.Below(4)]),
        center_(random_.Within(random_.Chance(0.2) ? 1e7 : 10) * unit_),
        body_(AnyBody()) {
    history_.Open(0, &body_);
    std::vector<float> bones(size_t{7} * body_.bone_count());
    Transform root{center_, random_.Rotation()};
    const double wildness = std::array{0.0, 1e-4, 0.05, 2.0}[random_.Below(4)];
    for (const int64_t time_us : {int64_t{0}, kEndUs}) {
      const double change = time_us == 0 ? 1 : wildness;
      for (size_t i = 0; i < bones.size(); ++i) {
        bones[i] += static_cast<float>(random_.Between(-change, change) * (i % 7 < 3 ? unit_ : 1));
      }
      if (!bones.empty() && random_.Chance(0.1)) std::fill_n(&bones[3], 4, 0.0F);
      root = {root.position + random_.Within(change * unit_),
              Normalized(root.rotation + random_.Rotation() * change)};
      AppearanceChange appearance;
      if (random_.Chance(0.2)) appearance.scale = random_.Between(0.3, 3);
      if (random_.Chance(0.1)) appearance.hidden = {0};
      const PoseInput pose{.time_us = time_us,
                           .root = root,
                           .bones = OrLastBones(FloatBones{bones}),
                           .change = &appearance};
      EXPECT_EQ(history_.Add(0, pose, {.max_gap_us = kEndUs}), PoseFault::kOk);
      history_.FinishFrame();
    }
  }

  const History& history() const { return history_; }
  const Body& body() const { return body_; }
  double unit() const { return unit_; }
  Motion motion() const {
    const std::optional<Motion> first = history_.MotionAt(0, 0);
    if (!first) throw std::logic_error("the body has no pose");
    return *first;
  }
  PosedBody AnyPose() { return motion().AtBlend(random_.Between(0, 1)); }
  Vec3 AnyPoint() { return center_ + random_.Within(random_.Chance(0.1) ? 300 : 4) * unit_; }

 private:
  Body AnyBody() {
    const auto bones = static_cast<int32_t>(random_.Below(8));
    std::vector<Hitbox> hitboxes(1 + random_.Below(40));
    for (Hitbox& hitbox : hitboxes) {
      hitbox.bone = static_cast<int32_t>(random_.Below(bones + 1)) - 1;
      const Vec3 a = random_.Within(0.6 * unit_);
      const Vec3 b = random_.Chance(0.3) ? a : random_.Within(0.6 * unit_);
      hitbox.shape = Capsule{a, b, random_.Between(0.02, 0.2) * unit_};
      if (random_.Chance(0.2)) hitbox.shape = Box{{a, random_.Rotation()}, Abs(b) / 2};
    }
    // Two that tie.
    hitboxes.push_back(hitboxes.back());
    return {bones, std::move(hitboxes)};
  }

  Random random_;
  const double unit_;
  const Vec3 center_;
  const Body body_;
  History history_;
};

double GapBetween(const Vec3& a, const Vec3& b, const Shape& shape) {
  const Vec3 nearest = NearestOnSegment(a, b, shape);
  return Distance(nearest, NearestPoint(shape, nearest));
}

TEST(HitboxCull, NoHitboxIsNearerThanItsGapAndMostAreLittleFurther) {
  int tight = 0;
  int tested = 0;
  for (uint64_t seed = 1; seed <= 1500; ++seed) {
    Tumble tumble(seed);
    const HitboxCull cull(tumble.AnyPose());
    const PosedBody pose = tumble.AnyPose();
    const Vec3 a = tumble.AnyPoint();
    // Lines that are parallel are the hardest for floats.
    const Capsule first = EnclosingCapsule(pose.HitboxAt(0).shape);
    const Vec3 b = seed % 3 == 0 ? a + (first.b - first.a) * 3 : tumble.AnyPoint();
    const HitboxFloats to_point = cull.GapsTo(pose, a);
    const HitboxFloats to_segment = cull.GapsTo(pose, a, b);
    pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
      const double exact = GapBetween(a, b, hitbox.shape);
      ASSERT_LE(to_point[hitbox.index], GapBetween(a, a, hitbox.shape)) << seed;
      ASSERT_LE(to_segment[hitbox.index], exact) << seed;
      ++tested;
      if (to_segment[hitbox.index] > exact - 0.05 * tumble.unit()) ++tight;
    });
  }
  EXPECT_GT(tight, tested / 2);
}

TEST(HitboxCull, NoBoneIsFasterThanItsPeakSpeed) {
  for (uint64_t seed = 1; seed <= 1500; ++seed) {
    Tumble tumble(seed);
    const HitboxFloats speeds = HitboxCull(tumble.AnyPose()).PeakSpeeds();
    const Body& body = tumble.body();
    for (size_t index = 0; index < body.hitboxes().size(); ++index) {
      const int32_t bone = body.hitboxes()[index].bone;
      ASSERT_GE(speeds[index], tumble.motion().PeakSpeed(bone, body.hitbox_reach())) << seed;
    }
  }
}

TEST(HitboxCull, TheNearestHitboxIsTheFirstOfThoseThatAreNearest) {
  for (uint64_t seed = 1; seed <= 1500; ++seed) {
    Tumble tumble(seed);
    const PosedBody pose = tumble.AnyPose();
    const Vec3 point = tumble.AnyPoint();
    NearestHitbox expected{.distance = HUGE_VAL};
    pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
      const Vec3 nearest = NearestPoint(hitbox.shape, point);
      if (Distance(nearest, point) < expected.distance) {
        expected = {hitbox.index, nearest, Distance(nearest, point)};
      }
    });
    const NearestHitbox found =
        pose.NearestTo(point, expected.distance).value_or(NearestHitbox{UINT32_MAX});
    ASSERT_EQ(found.hitbox, expected.hitbox) << seed;
    ASSERT_EQ(found.point, expected.point) << seed;
    ASSERT_LE(pose.LeastDistanceTo(point), expected.distance) << seed;
    ASSERT_FALSE(pose.NearestTo(point, std::nextafter(expected.distance, -1))) << seed;
  }
}

// The second is what lets a price depend on MayTouch.
TEST(HitboxCull, WhatTouchesMayTouchAndWhatMayTouchIsListed) {
  ForEachSimdTarget([] {
    int ruled_out = 0;
    int touching = 0;
    for (uint64_t seed = 1; seed <= 1500; ++seed) {
      Tumble tumble(seed);
      const Vec3 a = tumble.AnyPoint();
      const Capsule capsule{a, Lerp(a, tumble.AnyPoint(), 0.4), 0.1 * tumble.unit()};
      const bool touches = tumble.AnyPose().AnyHitbox([&](const PosedHitbox& hitbox) {
        return GapBetween(a, capsule.b, hitbox.shape) <= capsule.radius;
      });
      if (touches) ++touching;
      if (!tumble.motion().MayTouch(capsule)) {
        ++ruled_out;
        ASSERT_FALSE(touches) << seed;
        continue;
      }
      const MovingBall ball{RayThrough(a, capsule.b), Distance(a, capsule.b), capsule.radius, 1, 1};
      ASSERT_THAT(tumble.history().Touching(ball), testing::ElementsAre(0)) << seed;
    }
    EXPECT_GT(ruled_out, 200);
    EXPECT_GT(touching, 50);
  });
}

}  // namespace
}  // namespace hindsight
