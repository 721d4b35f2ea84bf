#include <gtest/gtest.h>

#include <set>

#include "service/engine/rewind/history.h"
#include "service/engine/rewind/internal/box_tree.h"
#include "service/engine/rewind/internal/sample.h"
#include "tests/support/random.h"
#include "tests/support/simd_targets.h"

namespace hindsight {
namespace {

using HitboxesStruck = std::set<std::pair<Slot, uint32_t>>;

// Bodies that run, spin, rest, jump, leave and come back. Their moves are mostly smooth, so their
// boxes are tight, and a box that is too small loses a hit. The truth is found by posing them all.
class Field {
 public:
  Field(uint64_t seed, Slot bodies)
      : random_(seed), half_width_(2 * std::sqrt(bodies)), runners_(bodies) {}

  void Advance() {
    // One frame in ten has the last one's time, and replaces some of its poses.
    if (now_us_ == 0 || !random_.Chance(0.1)) {
      previous_us_ = std::exchange(now_us_, now_us_ + 4000 + random_.Below(8000));
    }
    for (Slot slot = 0; slot < runners_.size(); ++slot) Move(slot);
    history_.FinishFrame();
    if (random_.Chance(0.02)) history_.Thin({now_us_ - kWindowUs, random_.Below(60'000), 3});
    history_.Validate();
  }

  // Returns how many hitboxes it hit.
  size_t CheckOneRay() {
    const int64_t time_us = now_us_ - random_.Below(kWindowUs);
    const std::optional<PosedBody> target = At(random_.Below(runners_.size()), time_us);
    if (!target) return 0;
    // The tip is the first thing to leave a box.
    const Vec3 tip = std::get<Capsule>(target->HitboxAt(random_.Below(2)).shape).b;
    const Ray ray = RayThrough(tip + random_.Within(20), tip + random_.Within(0.05));
    HitboxesStruck expected;
    for (Slot slot = 0; slot < runners_.size(); ++slot) {
      const std::optional<PosedBody> posed = At(slot, time_us);
      for (uint32_t hitbox = 0; posed && hitbox < 2; ++hitbox) {
        const std::optional<RayHit> hit = Cast(ray, 0, posed->HitboxAt(hitbox).shape);
        if (hit && hit->distance <= kRange) expected.emplace(slot, hitbox);
      }
    }
    const HitboxHits hits = history_.Raycast(ray, kRange, time_us, [](Slot) { return true; }).hits;
    HitboxesStruck struck;
    for (const HitboxHit& hit : hits) struck.emplace(hit.slot, hit.hitbox);
    EXPECT_EQ(struck, expected) << "at " << time_us << " of " << now_us_;
    EXPECT_EQ(struck.size(), hits.size());
    return hits.size();
  }

  // A ray of no length finds a hitbox only if the body's box holds that very point.
  void CheckEveryHand() {
    for (Slot slot = 0; slot < runners_.size(); ++slot) {
      const int64_t time_us = now_us_ - random_.Below(kWindowUs);
      const std::optional<PosedBody> posed = At(slot, time_us);
      if (!posed) continue;
      const Vec3 hand = std::get<Capsule>(posed->HitboxAt(1).shape).b;
      const HitboxHits hits =
          history_.Raycast({hand, {0, 0, 1}}, 0, time_us, [&](Slot other) { return other == slot; })
              .hits;
      ASSERT_FALSE(hits.empty()) << "slot " << slot << " at " << time_us << " of " << now_us_;
      const auto [middle, half_extents] = posed->BoxInWorld();
      ASSERT_EQ(Max(Abs(hand - middle), half_extents), half_extents);
    }
  }

  // Returns how many bodies were listed.
  size_t CheckOneNeighbourhood() {
    constexpr double kRadius = 1.5;
    const int64_t from_us = now_us_ - random_.Below(kWindowUs);
    const int64_t to_us = std::min(now_us_, from_us + random_.Below(kWindowUs / 4));
    const Vec3 center = AnyPlace();
    const SlotList near = history_.Near({{center, {1, 0, 0}}, 0, kRadius, from_us, to_us});
    EXPECT_EQ(std::adjacent_find(near.begin(), near.end(), std::greater_equal()), near.end());
    for (Slot slot = 0; slot < runners_.size(); ++slot) {
      for (const int64_t time_us : {from_us, (from_us + to_us) / 2, to_us}) {
        const std::optional<PosedBody> posed = At(slot, time_us);
        if (!posed || Distance(posed->root().position, center) > kRadius + posed->reach()) continue;
        EXPECT_TRUE(std::binary_search(near.begin(), near.end(), slot)) << "slot " << slot;
      }
    }
    return near.size();
  }

 private:
  static constexpr int64_t kWindowUs = 400'000;
  static constexpr double kRange = 60;

  struct Runner {
    bool present = false;
    bool resting = false;
    Transform root;
    Vec3 velocity;
    Quat spin;
    Vec3 hand;
  };

  std::optional<PosedBody> At(Slot slot, int64_t time_us) const {
    if (!runners_[slot].present) return std::nullopt;
    return history_.PoseAt(slot, time_us);
  }

  Vec3 AnyPlace() {
    const Vec3 place = random_.Within(half_width_);
    return {place.x, place.y, place.z / half_width_};
  }

  void Move(Slot slot) {
    Runner& runner = runners_[slot];
    if (runner.present && random_.Chance(0.002)) {
      history_.Close(slot);
      runner = {};
    }
    if (!runner.present && !random_.Chance(now_us_ < kWindowUs ? 0.5 : 0.05)) return;
    if (random_.Chance(runner.resting ? 0.005 : 0.003)) runner.resting = !runner.resting;
    if (runner.present && (runner.resting || random_.Chance(0.05))) return;
    const bool jumps = !runner.present || random_.Chance(0.01);
    if (!std::exchange(runner.present, true)) history_.Open(slot, &body_);
    if (jumps) {
      runner.root = {AnyPlace(), random_.Rotation()};
      runner.velocity = random_.Within(0.1);
      runner.spin =
          Blend({}, {{}, random_.Rotation()}, random_.Between(0, slot % 3 == 0 ? 1 : 0.1)).rotation;
    }
    runner.root = {runner.root.position + runner.velocity,
                   Normalized(runner.root.rotation * runner.spin)};
    runner.hand = runner.hand * 0.95 + random_.Within(0.2);
    const auto [x, y, z] = runner.hand;
    const BoneFloats hand = {
        static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0, 0, 0, 1};
    const auto bones = std::span(hand).first(random_.Chance(0.1) ? 0 : hand.size());
    ASSERT_EQ(history_.Add(slot, {now_us_, runner.root, OrLastBones(FloatBones{bones}), jumps},
                           {now_us_ - kWindowUs, previous_us_, 50'000}),
              PoseFault::kOk);
  }

  Body body_{1, {{kRootBone, Capsule{{}, {0, 0, 0.1}, 0.05}}, {0, Capsule{{}, {0.1, 0, 0}, 0.05}}}};
  Random random_;
  double half_width_;
  std::vector<Runner> runners_;
  History history_;
  int64_t now_us_ = 0;
  int64_t previous_us_ = 0;
};

// The larger crowd has levels above its moving bodies.
TEST(BroadPhase, LosesNoHitAndListsFewBodiesAsACrowdRunsRestsAndLeaves) {
  static constexpr size_t kFrames = 300;
  ForEachSimdTarget([] {
    for (const Slot bodies : {20, 330}) {
      SCOPED_TRACE(testing::Message() << "seed " << bodies);
      Field field(bodies, bodies);
      size_t hits = 0;
      size_t listed = 0;
      for (size_t frame = 0; frame < kFrames && !testing::Test::HasFailure(); ++frame) {
        field.Advance();
        for (int ray = 0; ray < 6; ++ray) hits += field.CheckOneRay();
        field.CheckEveryHand();
        listed += field.CheckOneNeighbourhood();
      }
      EXPECT_GT(hits, 3 * kFrames);
      EXPECT_GT(listed, kFrames);
      EXPECT_LT(listed, 10 * kFrames);
    }
  });
}

TEST(BroadPhase, EverySimdTargetChargesARayAlikeForTheBodiesThatItEnters) {
  // The ray passes between each body's two balls, so it hits none of them but the one in its way.
  const Body gate(0, {{kRootBone, Capsule{{0, 1, 0}, {0, 1, 0}, 0.1}},
                      {kRootBone, Capsule{{0, -1, 0}, {0, -1, 0}, 0.1}}});
  constexpr Slot kGates = 100;
  constexpr Slot kInTheWay = 39;
  constexpr uint64_t kFree = 16;
  ForEachSimdTarget([&] {
    History history;
    for (Slot slot = 0; slot < kGates; ++slot) {
      history.Open(slot, &gate);
      const Vec3 place{5.0 * (slot + 1), slot == kInTheWay ? 1.0 : 0.0, 0};
      ASSERT_EQ(history.Add(slot, {0, {place}}, {}), PoseFault::kOk);
    }
    history.FinishFrame();
    const auto charge = [&](auto cast, double range) {
      const auto any = [](Slot) { return true; };
      return (history.*cast)({{}, {1, 0, 0}}, range, 0, any, {}).bodies_tested;
    };
    EXPECT_EQ(charge(&History::Raycast, 5 * kFree), 0U);
    EXPECT_EQ(charge(&History::Raycast, 1000), kGates - kFree);
    EXPECT_EQ(charge(&History::RaycastFirst, 1000), kInTheWay + 1 - kFree);
  });
}

TEST(BroadPhaseDeathTest, TheValidatorFindsABoxThatItsParentDoesNotHold) {
  constexpr Slot kEnoughForLevels = 200;
  BoxTree tree;
  for (Slot slot = 0; slot < kEnoughForLevels; ++slot) tree.Add(slot);
  for (uint32_t group = 0; group < kEnoughForLevels / kLanes; ++group) tree.Grow(group, {}, 0);
  tree.Rebuild();
  ASSERT_TRUE(tree.has_levels());
  tree.Validate();
  const_cast<BoxGroup&>(tree.SliceAt(0)->front()).high[1][0] = 5;
  EXPECT_DEATH(tree.Validate(), "HoldsBox");
}

// Refills come with the horizon of the last of them, so the first are each given a slice.
TEST(BroadPhase, GivesBackTheSlicesThatARestoreAdded) {
  constexpr int64_t kTickUs = 1000;
  constexpr int64_t kWindowUs = 1000 * kTickUs;
  BoxTree tree;
  int64_t now_us = 0;
  for (; now_us < kWindowUs; now_us += kTickUs) tree.Advance(now_us, 0);
  EXPECT_GT(tree.slice_count(), 2 * BoxTree::kSlices);
  for (; now_us < 3 * kWindowUs; now_us += kTickUs) tree.Advance(now_us, now_us - kWindowUs);
  EXPECT_LE(tree.slice_count(), BoxTree::kSlices + 5);
}

}  // namespace
}  // namespace hindsight
