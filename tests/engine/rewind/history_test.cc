#include "service/engine/rewind/history.h"

#include <gtest/gtest.h>

#include <deque>
#include <limits>
#include <map>

#include "service/base/hash.h"
#include "service/engine/rewind/internal/track.h"
#include "tests/engine/rewind/reference.h"
#include "tests/support/allocations.h"
#include "tests/support/random.h"
#include "tests/support/simd_targets.h"

namespace hindsight {
namespace {

// Wildly moving bodies of every shape, in History and in the reference alike.
class Crowd {
 public:
  Crowd(uint64_t seed, const Vec3& center) : random_(seed), center_(center) {
    for (Slot slot = 0; slot < kActors; ++slot) {
      history_.Open(slot, &bodies_.emplace_back(AnyBody(slot == 2 ? 70 : 1 + random_.Below(18))));
    }
  }

  void Advance() {
    const int64_t previous_us = std::exchange(now_us_, now_us_ + 5000 + random_.Below(30'000));
    for (Slot slot = 0; slot < kActors; ++slot) {
      if (random_.Chance(slot % 4 == 0 ? 0.15 : 0.9)) AddPose(slot, previous_us);
    }
    history_.FinishFrame();
    history_.Validate();
  }

  // Returns how many hitboxes it hit.
  int CheckOneRay() {
    const int64_t time_us = now_us_ - random_.Below(kWindowUs);
    const Vec3 from = center_ + random_.Within(random_.Chance(0.2) ? 3 : 60);
    const Ray ray = RayThrough(from, center_ + random_.Within(2.5));
    const double range = random_.Between(2, 150);
    const HitboxHits hits = history_.Raycast(ray, range, time_us, [](Slot) { return true; }).hits;
    CheckFirst(ray, range, time_us, hits);
    for (const HitboxHit& hit : hits) {
      hits_hash_ += Hasher().Add(hit.distance, hit.normal.x, hit.normal.y, hit.normal.z).value();
    }
    const double tolerance = 1e-6 + MaxAbs(center_) * 1e-12;
    for (Slot slot = 0; slot < kActors; ++slot) {
      const auto crossings = reference::Raycast(bodies_[slot], poses_[slot], ray, range, time_us);
      for (uint32_t hitbox = 0; hitbox < bodies_[slot].hitboxes().size(); ++hitbox) {
        const auto hit = std::find_if(hits.begin(), hits.end(), [&](const HitboxHit& h) {
          return h.slot == slot && h.hitbox == hitbox;
        });
        const reference::Crossing truth =
            crossings.empty() ? reference::Crossing{-1} : crossings[hitbox];
        if (std::abs(truth.depth) < tolerance) continue;
        EXPECT_EQ(hit != hits.end(), truth.depth > 0)
            << "slot " << slot << " hitbox " << hitbox << " depth " << truth.depth;
        EXPECT_NEAR(hit != hits.end() ? hit->distance : 0, truth.entry, 100 * tolerance);
      }
    }
    return static_cast<int>(hits.size());
  }

  // Returns how many hitboxes it met after its start.
  int CheckOneSweep() {
    const int64_t from_us = now_us_ - 10'000 - random_.Below(kWindowUs - 10'000);
    const Vec3 from = center_ + random_.Within(4);
    const MovingBall ball{RayThrough(from, center_ + random_.Within(2)), random_.Between(0.1, 9),
                          random_.Chance(0.5) ? 0 : 0.1, from_us, from_us + 10'000};
    const HitboxHits hits = history_.Sweep(ball, [](Slot) { return true; }).hits;
    int met = 0;
    for (Slot slot = 0; slot < kActors; ++slot) {
      std::vector<double> first_met(bodies_[slot].hitboxes().size(), HUGE_VAL);
      for (const HitboxHit& hit : hits) {
        if (hit.slot == slot) first_met[hit.hitbox] = std::min(first_met[hit.hitbox], hit.distance);
      }
      for (uint32_t hitbox = 0; hitbox < first_met.size(); ++hitbox) {
        CheckFirstTouch(ball, slot, bodies_[slot].hitboxes()[hitbox], first_met[hitbox]);
        met += first_met[hitbox] > 0 && first_met[hitbox] <= ball.length ? 1 : 0;
      }
    }
    return met;
  }

  int hits_left_out() const { return hits_left_out_; }
  // Of every bit of every ray's hits, in any order.
  uint64_t hits_hash() const { return hits_hash_; }

 private:
  static constexpr Slot kActors = 11;
  static constexpr int64_t kWindowUs = 250'000;
  static constexpr int64_t kGapUs = 100'000;

  void CheckFirst(const Ray& ray, double range, int64_t time_us, const HitboxHits& all) {
    const HitboxHits kept =
        history_.RaycastFirst(ray, range, time_us, [](Slot) { return true; }).hits;
    std::map<Slot, double> farthest_kept;
    for (const HitboxHit& hit : kept) {
      farthest_kept[hit.slot] = std::max(farthest_kept[hit.slot], hit.distance);
    }
    const auto priority = [&](const HitboxHit& hit) {
      return bodies_[hit.slot].hitboxes()[hit.hitbox].priority;
    };
    size_t matched = 0;
    for (const HitboxHit& hit : all) {
      const auto is_it = [&](const HitboxHit& other) {
        return other.slot == hit.slot && other.hitbox == hit.hitbox &&
               other.distance == hit.distance && other.normal == hit.normal;
      };
      const auto hides_it = [&](const HitboxHit& other) {
        return other.slot == hit.slot
                   ? other.distance < hit.distance && priority(other) >= priority(hit)
                   : farthest_kept[other.slot] < hit.distance;
      };
      if (std::any_of(kept.begin(), kept.end(), is_it)) {
        ++matched;
        continue;
      }
      ++hits_left_out_;
      EXPECT_TRUE(std::any_of(kept.begin(), kept.end(), hides_it))
          << "slot " << hit.slot << " hitbox " << hit.hitbox;
    }
    EXPECT_EQ(matched, kept.size());
  }

  // The ball touches the hitbox at that distance, and is not inside it any sooner.
  void CheckFirstTouch(const MovingBall& ball, Slot slot, const Hitbox& hitbox, double met) const {
    constexpr double kTolerance = 1e-3;
    const auto gap_at = [&](double distance) {
      // A little late, so as to be past a jump.
      const double time_us =
          static_cast<double>(ball.from_us) + 1e-4 +
          static_cast<double>(ball.to_us - ball.from_us) * distance / ball.length;
      const auto move = reference::Move::At(poses_[slot], time_us);
      if (!move) return HUGE_VAL;
      const Vec3 center = move->IntoBone(ball.path.At(distance), hitbox.bone);
      return reference::SignedDistance(hitbox.shape, center) - ball.radius;
    };
    if (met <= ball.length) {
      EXPECT_LT(gap_at(met), kTolerance) << "slot " << slot;
    }
    constexpr int kSteps = 50;
    for (int step = 0; step < kSteps && ball.length * step / kSteps < met; ++step) {
      ASSERT_GT(gap_at(ball.length * step / kSteps), -kTolerance) << "slot " << slot;
    }
  }

  Body AnyBody(size_t hitbox_count) {
    const auto bones = static_cast<int32_t>(random_.Below(6));
    std::vector<Hitbox> hitboxes(hitbox_count);
    for (Hitbox& hitbox : hitboxes) {
      hitbox.bone = static_cast<int32_t>(random_.Below(bones + 1)) - 1;
      hitbox.priority = static_cast<int32_t>(random_.Below(3)) - 1;
      const Vec3 a = random_.Within(0.6);
      hitbox.shape =
          Capsule{a, random_.Chance(0.3) ? a : random_.Within(0.6), random_.Between(0.02, 0.2)};
      if (random_.Chance(0.3)) {
        hitbox.shape = Box{{a, random_.Rotation()}, Abs(random_.Within(0.3)) + Splat(0.01)};
      }
    }
    return {bones, std::move(hitboxes)};
  }

  void AddPose(Slot slot, int64_t previous_us) {
    std::vector<reference::Pose>& poses = poses_[slot];
    PoseInput input{.time_us = now_us_,
                    .root = {center_ + random_.Within(2), random_.Rotation()},
                    .teleported = random_.Chance(0.1)};
    const auto& [p, q] = input.root;
    reference::Pose pose{now_us_, now_us_, {{p.x, p.y, p.z, q.x, q.y, q.z, q.w}}};
    std::vector<float> bones;
    // Some rings go round many times before they must make room for floats.
    const bool packs = random_.Chance(0.3) || (slot % 2 == 1 && now_us_ < slot * kWindowUs);
    // Any bytes are packed bones.
    std::vector<uint8_t> packed_bones(packs ? bodies_[slot].bone_count() * packed::kBoneBytes : 0);
    for (uint8_t& byte : packed_bones) byte = random_.Below(256);
    constexpr float kStep = 1.0F / 4096;
    for (size_t i = 0; i < packed_bones.size(); i += packed::kBoneBytes) {
      const auto floats = packed::UnpackBone(&packed_bones[i], kStep);
      std::copy(floats.begin(), floats.end(), pose.transforms.emplace_back().begin());
    }
    for (int32_t bone = 0; bone < bodies_[slot].bone_count() && packed_bones.empty(); ++bone) {
      // Rotations come at any size, and as zero.
      const double size = std::array{1.0, 1.0, 1.0009, 7.0, 1e-25, 1e25, 0.0}[random_.Below(7)];
      const Vec3 at = random_.Within(slot == 1 && random_.Chance(0.1) ? 4 : 1);
      const Quat rotation = random_.Rotation() * size;
      for (const double value :
           {at.x, at.y, at.z, rotation.x, rotation.y, rotation.z, rotation.w}) {
        bones.push_back(static_cast<float>(value));
      }
      std::copy(bones.end() - 7, bones.end(), pose.transforms.emplace_back().begin());
    }
    if (!poses.empty() && !input.teleported) {
      pose.move_from_us =
          now_us_ - poses.back().time_us > kGapUs ? previous_us : poses.back().time_us;
    }
    if (!poses.empty() && random_.Chance(0.1)) {
      // With no bones, the last ones are kept.
      std::copy(poses.back().transforms.begin() + 1, poses.back().transforms.end(),
                pose.transforms.begin() + 1);
    } else {
      input.bones =
          packs ? OrLastBones(PackedBones{packed_bones, kStep}) : OrLastBones(FloatBones{bones});
    }
    poses.push_back(pose);
    ASSERT_EQ(history_.Add(slot, input, {now_us_ - kWindowUs, previous_us, kGapUs}),
              PoseFault::kOk);
  }

  Random random_;
  Vec3 center_;
  History history_;
  std::deque<Body> bodies_;
  std::array<std::vector<reference::Pose>, kActors> poses_;
  int64_t now_us_ = 0;
  int hits_left_out_ = 0;
  uint64_t hits_hash_ = 0;
};

TEST(History, EverySimdTargetAgreesWithTheNaiveReferenceAndToTheBitWithTheOthers) {
  ASSERT_FALSE(UsableSimdTargets().empty());
  std::map<uint64_t, uint64_t> first_hash_by_seed;
  ForEachSimdTarget([&] {
    uint64_t seed = 0;
    for (const Vec3& center : {Vec3{}, Vec3{1e5, -1e5, 300}, Vec3{-9e8, 0, 5e7}}) {
      SCOPED_TRACE(testing::Message() << "seed " << ++seed);
      Crowd crowd(seed, center);
      int hits = 0;
      for (int frame = 0; frame < 100; ++frame) {
        crowd.Advance();
        for (int ray = 0; ray < 5; ++ray) hits += crowd.CheckOneRay();
      }
      EXPECT_GT(hits, 150);
      EXPECT_GT(crowd.hits_left_out(), 10);
      first_hash_by_seed.try_emplace(seed, crowd.hits_hash());
      EXPECT_EQ(crowd.hits_hash(), first_hash_by_seed[seed]);
    }
  });
}

TEST(History, AMovingBallMeetsTurningBodiesWhereTheNaiveReferenceDoes) {
  constexpr uint64_t kSeed = 4;
  SCOPED_TRACE(testing::Message() << "seed " << kSeed);
  Crowd crowd(kSeed, {});
  int met = 0;
  for (int frame = 0; frame < 200; ++frame) {
    crowd.Advance();
    met += crowd.CheckOneSweep();
  }
  EXPECT_GT(met, 100);
}

TEST(History, EverySimdTargetRefusesABadNumberAnywhereInTheBones) {
  const Body body(3, {{0, Capsule{{}, {}, 1}}});
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  ForEachSimdTarget([&] {
    History history;
    history.Open(0, &body);
    for (size_t i = 0; i < 21; ++i) {
      for (const float bad : {NAN, -NAN, kInfinity, -kInfinity, 2e9F, -2e9F}) {
        std::vector<float> bones(21, 0.5F);
        bones[i] = bad;
        const bool allowed = std::isfinite(bad) && i % 7 >= 3;
        EXPECT_EQ(history.Add(0, {.bones = FloatBones{bones}}, {}),
                  allowed ? PoseFault::kOk : PoseFault::kBadBones)
            << i << " " << bad;
      }
    }
  });
}

TEST(History, ARefusedPoseLeavesNoTrace) {
  const Body body(1, {{0, Capsule{{}, {}, 1}}});
  History history;
  history.Open(0, &body);
  const BoneFloats bad = {NAN, 1e30F, -1e30F, 0, 0, 0, 1};
  ASSERT_EQ(history.Add(0, {.bones = FloatBones{bad}}, {}), PoseFault::kBadBones);
  ASSERT_EQ(history.Add(0, {}, {}), PoseFault::kOk);
  history.FinishFrame();
  EXPECT_EQ(history.Near({{{0, 0, 0}, {1, 0, 0}}}).size(), 1U);
  EXPECT_EQ(history.Near({{{0, 9, 0}, {1, 0, 0}}}).size(), 0U);
}

TEST(History, StillBodiesAreFoundAfterTheySettleMoveAgainOrLeave) {
  constexpr Slot kBalls = 700;
  const Body ball(0, {{kRootBone, Capsule{{}, {}, 2}}});
  ForEachSimdTarget([&] {
    Random random(3);
    History history;
    std::vector<std::optional<Vec3>> places(kBalls);
    size_t found = 0;
    for (int64_t frame = 0; frame < 200; ++frame) {
      for (Slot slot = 0; slot < kBalls; ++slot) {
        if (frame > 0 && !random.Chance(0.01)) continue;
        if (places[slot] && random.Chance(0.3)) {
          history.Close(slot);
          places[slot].reset();
          continue;
        }
        if (!places[slot]) history.Open(slot, &ball);
        const Vec3 place = places[slot].emplace(Vec3{3e4, 0, 0} + random.Within(40));
        ASSERT_EQ(history.Add(slot, {frame, {place}}, {frame - 1}), PoseFault::kOk);
      }
      history.FinishFrame();
      history.Validate();
      const Ray ray = RayThrough(Vec3{3e4, 0, 0} + random.Within(50), {3e4, 0, 0});
      std::vector<Slot> expected;
      for (Slot slot = 0; slot < kBalls; ++slot) {
        const Vec3 place = places[slot].value_or(Vec3{});
        if (Distance(NearestOnSegment(ray.origin, ray.At(90), place), place) < 2) {
          expected.push_back(slot);
        }
      }
      const HitboxHits hits = history.Raycast(ray, 90, frame, [](Slot) { return true; }).hits;
      std::vector<Slot> struck(hits.size());
      std::transform(hits.begin(), hits.end(), struck.begin(),
                     [](const HitboxHit& hit) { return hit.slot; });
      std::sort(struck.begin(), struck.end());
      ASSERT_EQ(struck, expected) << "frame " << frame;
      found += hits.size();
    }
    EXPECT_GT(found, 100U);
  });
}

TEST(History, ABodyIsFoundWhereItWasForAsLongAsTheWindowReachesThere) {
  constexpr int64_t kWindow = 10;
  const Body ball(0, {{kRootBone, Capsule{{}, {}, 1}}});
  for (int64_t leaves = 1; leaves < 5 * kWindow; ++leaves) {
    History history;
    history.Open(0, &ball);
    for (int64_t now = 0; now < leaves + kWindow; ++now) {
      ASSERT_EQ(
          history.Add(0, {now, {{0, now < leaves ? 0.0 : 50.0, 0}}}, {now - kWindow, now - 1, 1}),
          PoseFault::kOk);
      history.FinishFrame();
    }
    const HitboxHits hits =
        history.Raycast({{-5, 0, 0}, {1, 0, 0}}, 10, leaves - 1, [](Slot) { return true; }).hits;
    EXPECT_EQ(hits.size(), 1U) << "it left at " << leaves;
  }
}

TEST(History, ASecondPoseAtOneTimeReplacesTheFirstButKeepsItsJump) {
  constexpr int64_t kStepUs = 10;
  const Body ball(0, {{kRootBone, Capsule{{}, {}, 1}}});
  for (const bool jumps : {false, true}) {
    // The replaced pose comes to lie at each place in the ring, and in its slice of time.
    for (int64_t last_us = kStepUs; last_us < 40 * kStepUs; last_us += kStepUs) {
      SCOPED_TRACE(testing::Message() << "jumps " << jumps << ", at " << last_us);
      History history;
      history.Open(0, &ball);
      const auto put = [&](int64_t time_us, double y, bool teleported) {
        const PoseInput pose{.time_us = time_us, .root = {{0, y, 0}}, .teleported = teleported};
        EXPECT_EQ(history.Add(0, pose, {time_us - 5 * kStepUs, time_us - kStepUs, kStepUs}),
                  PoseFault::kOk);
        history.FinishFrame();
      };
      const auto is_at = [&](int64_t time_us, double y) {
        const HitboxHits hits =
            history.Raycast({{-5, y, 0}, {1, 0, 0}}, 10, time_us, [](Slot) { return true; }).hits;
        return !hits.empty();
      };
      for (int64_t time_us = 0; time_us < last_us; time_us += kStepUs) put(time_us, 0, false);
      put(last_us, -50, jumps);
      put(last_us, 20, false);
      EXPECT_TRUE(is_at(last_us, 20));
      EXPECT_FALSE(is_at(last_us, -50));
      EXPECT_TRUE(is_at(last_us - kStepUs / 2, jumps ? 0 : 10));
      EXPECT_TRUE(is_at(last_us - kStepUs, 0));
    }
  }
}

TEST(History, ThinningKeepsTheEndsTheNewestAndEveryTeleport) {
  const Body body(0, {{kRootBone, Capsule{{}, {}, 1}}});
  History history;
  history.Open(0, &body);
  for (int64_t time_us = 0; time_us <= 100; time_us += 10) {
    const PoseInput pose{.time_us = time_us, .teleported = time_us == 50};
    ASSERT_EQ(history.Add(0, pose, {.max_gap_us = 10}), PoseFault::kOk);
  }
  history.FinishFrame();
  history.Thin({.horizon_us = 15, .step_us = 30, .newest_kept = 2});
  history.Validate();

  std::vector<std::pair<int64_t, int64_t>> spans;
  for (const StoredPose& pose : history.StoredPoses(0, 0, 100)) {
    spans.emplace_back(pose.blend_from_us, pose.time_us);
  }
  // The pose at 70 now follows the one at 40, across the teleport, so nothing blends into it.
  EXPECT_EQ(spans, (decltype(spans){{0, 10}, {10, 40}, {70, 70}, {70, 90}, {90, 100}}));
  history.ShrinkToFit();
  EXPECT_EQ(history.bytes(), 5 * Track::BytesPerPose(body));
  EXPECT_EQ(history.BytesNeededFrom(75), 3 * Track::BytesPerPose(body));
  history.Close(0);
  EXPECT_EQ(history.bytes() + history.bytes_per_frame(), 0U);
}

TEST(HistoryDeathTest, TheValidatorFindsARingThatIsOutOfOrder) {
  const Body body(0, {});
  Track track(&body);
  size_t bytes = 0;
  for (const int64_t time_us : {10, 20, 30}) {
    ASSERT_EQ(track.Add({time_us}, {}, {}, BestIngestKernels(), bytes), PoseFault::kOk);
  }
  track.Validate();
  const_cast<Sample*>(track.SamplesAt(20).from)->time_us = 40;
  EXPECT_DEATH(track.Validate(), "check failed");
}

TEST(History, PackedBonesTakeUnderHalfTheMemoryButCountAsFloatsTowardsTheLimit) {
  constexpr size_t kBones = 30;
  const Body body(kBones, {{0, Capsule{{}, {}, 1}}});
  const auto allocated_and_charged = [&](PoseInput pose) {
    History history;
    history.Open(0, &body);
    const uint64_t before = AllocatedBytes();
    for (; pose.time_us < 1000; ++pose.time_us) {
      EXPECT_EQ(history.Add(0, pose, {}), PoseFault::kOk);
    }
    return std::pair(AllocatedBytes() - before, history.bytes());
  };
  const std::vector<float> floats(kBones * packed::kFloatsPerBone);
  const std::vector<uint8_t> bytes(kBones * packed::kBoneBytes);
  const auto as_floats = allocated_and_charged({.bones = FloatBones{floats}});
  const auto as_packed = allocated_and_charged({.bones = PackedBones{bytes, 1}});
  EXPECT_LT(2 * as_packed.first, as_floats.first);
  EXPECT_EQ(as_packed.second, as_floats.second);
}

}  // namespace
}  // namespace hindsight
