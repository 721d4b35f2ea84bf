// Packed poses, cosmetic packets and prediction.
#include "hindsight/cosmetic_packets.h"
#include "hindsight/packed_poses.h"
#include "hindsight/prediction.h"
#include "service/engine/match/match.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_pose.h"
#include "service/formats/packed_pose_reader.h"
#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"
#include "tests/support/schema.h"

namespace hindsight::sdk {
namespace {

TEST(PackedPoses, MoveNoPointOfAShapeByAMillimetre) {
  for (const double meter : {1.0, 100.0}) {
    const auto rules = Must(CompileRules(
        FromYaml<v1::Ruleset>("{rigs: [{id: r, bones: [b]}], archetypes: [{id: a, rig: r}]}")));
    hindsight::Match match({.rules = rules});
    Random random(10);
    double worst = 0;
    for (int i = 0; i < 20'000; ++i) {
      v1::Frame frame =
          i == 0 ? FromYaml<v1::Frame>("spawns: [{actor_id: 1, archetype: a}]") : v1::Frame();
      const Vec3 far = Splat(1e5 * meter);
      const Transform root{far + random.Within(900 * meter), random.Rotation()};
      const Transform bone{RayThrough({}, random.Within(1)).At(1.999 * meter), random.Rotation()};
      // The first pose sets the origin, and the second replaces it.
      for (const Vec3& position : {far, root.position}) {
        v1::Pose& pose = *frame.add_poses();
        pose.set_actor_id(1);
        ToWire(position, pose.mutable_position());
        ToWire(root.rotation, pose.mutable_rotation());
        const auto& [p, q] = bone;
        for (const double value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) {
          pose.add_bones(static_cast<float>(value));
        }
      }
      v1::Frame packed;
      PackPoses(frame, meter, packed);
      ASSERT_EQ(packed.poses_size(), 0);
      v1::FrameResult result;
      ASSERT_OK(match.Step(packed, result));
      const Vec3 point = RayThrough({}, random.Within(1)).At(0.5 * meter);
      const Transform kept = match.scene().PoseAt(match.actors()[0], 0).value().BoneInWorld(0);
      worst =
          std::max(worst, Distance(kept.ToParent(point), (root * bone).ToParent(point)) / meter);
    }
    EXPECT_THAT(worst, testing::AllOf(testing::Gt(1e-4), testing::Lt(1e-3)));
  }
}

TEST(PackedPoses, AFrameCanBePackedIntoItself) {
  v1::Frame frame = RandomMatch({.frames = 1}).frames(0);
  frame.add_poses()->add_bones(1);
  v1::Frame expected;
  PackPoses(frame, 1, expected);
  ASSERT_FALSE(expected.packed_poses().empty());
  ASSERT_EQ(expected.poses_size(), 1);
  PackPoses(frame, 1, frame);
  EXPECT_EQ(frame.DebugString(), expected.DebugString());
}

// So a field that Frame or Pose gains fails here, until packing does something with it.
TEST(PackedPoses, NoValueOfAFrameIsDropped) {
  for (const FieldChain& path : PathsToValues(*v1::Frame::descriptor())) {
    v1::Frame without;
    // A second pose, so that a position is not taken as the origin.
    without.add_poses();
    v1::Frame with = without;
    without.add_poses();
    SetValueAt(path, 1, with);
    if (path.front()->number() != v1::Frame::kPosesFieldNumber) with.add_poses();
    // Alone, a w of 1 is the identity, as no rotation is.
    if (path.back()->full_name() == "hindsight.v1.Quat.w") continue;
    PackPoses(with, 1, with);
    PackPoses(without, 1, without);
    EXPECT_NE(with.DebugString(), without.DebugString()) << path.back()->full_name();
  }
}

TEST(PackedPoses, OnlyAFrameThatUsesFlagsNeedsTheSecondFormat) {
  auto frame = FromYaml<v1::Frame>(R"(poses: [{actor_id: 1, teleported: true},
    {actor_id: 2, carrier_id: 4000000000, bones: [1, 0, 0, 0, 0, 0, 1]}, {actor_id: 3, carrier_id: 0}])");
  v1::Frame packed;
  PackPoses(frame, 1, packed);
  EXPECT_EQ(packed.packed_poses().at(0), 2);
  using Header = std::tuple<uint32_t, bool, std::optional<uint32_t>, size_t>;
  std::vector<Header> headers;
  packed::Reader reader(packed.packed_poses());
  while (const std::optional<packed::Pose> pose = reader.Next()) {
    headers.emplace_back(pose->actor_id, pose->teleported, pose->carrier_id, pose->bones.size());
  }
  EXPECT_EQ(reader.fault(), "");
  EXPECT_EQ(headers, (std::vector<Header>{{1, true, std::nullopt, 0},
                                          {2, false, 4'000'000'000, packed::kBoneBytes},
                                          {3, false, 0, 0}}));

  for (v1::Pose& pose : *frame.mutable_poses()) pose.clear_carrier_id();
  PackPoses(frame, 1, packed);
  EXPECT_EQ(packed.packed_poses().at(0), 1);
}

TEST(PackedPoses, AnAimIsPackedAndNoChangeOfAppearanceIsLost) {
  v1::Frame packed;
  PackPoses(
      FromYaml<v1::Frame>(
          R"(poses: [{actor_id: 1, carrier_id: 9, aim: {pitch_degrees: -180, yaw_degrees: 33.3}},
    {actor_id: 2, animation: {}}, {actor_id: 3, scale: 1}, {actor_id: 4, hidden: {}}, {actor_id: 5, aim: {yaw_degrees: 181}}])"),
      1, packed);
  EXPECT_EQ(packed.poses_size(), 4);
  const packed::Pose pose = packed::Reader(packed.packed_poses()).Next().value_or(packed::Pose());
  EXPECT_EQ(pose.carrier_id, 9U);
  EXPECT_THAT(pose.aim,
              testing::Optional(testing::ElementsAre(-180, testing::FloatNear(33.3F, 0.004F))));
}

TEST(PackedPoses, WhatDoesNotFitStaysAsFloatsAndKeepsItsOrder) {
  v1::Frame packed;
  PackPoses(
      FromYaml<v1::Frame>(
          R"(poses: [{actor_id: 1}, {actor_id: 2, bones: [2.1, 0, 0, 0, 0, 0, 1]}, {actor_id: 2},
    {actor_id: 3, position: [2000, 0, 0]}, {actor_id: 4, bones: [0, 0]}, {actor_id: 5, position: [0, NaN, 0]}])"),
      1, packed);
  std::vector<uint32_t> left;
  for (const v1::Pose& pose : packed.poses()) left.push_back(pose.actor_id());
  EXPECT_THAT(left, testing::ElementsAre(2, 2, 3, 4, 5));
}

v1::Frame FrameOfBones(const std::vector<float>& bones) {
  v1::Frame frame;
  frame.add_poses()->mutable_bones()->Add(bones.begin(), bones.end());
  return frame;
}

TEST(PackedPoses, EachBoneKeepsItsPlaceAndItsRotationAtAnySize) {
  constexpr float kStep = 1 / packed::kBoneStepsPerMeter;
  // Ties for the largest component, and zero, which is the identity.
  const std::array<Quat, 5> awkward = {
      {{1, 1, 1, 1}, {-1, 1, 0, 0}, {0, -1, 0, 1}, {0, 0, -1, -1}, {0, 0, 0, 0}}};
  Random random(11);
  for (size_t round = 0; round < 900; ++round) {
    std::vector<float> bones;
    const size_t count = 1 + round % 9;
    for (size_t i = 0; i < count; ++i) {
      const Vec3 p = random.Within(1.1);
      const double size = std::array{1.0, -7.0, 1e-42, 3e38}[random.Below(4)];
      const Quat q = (random.Chance(0.3) ? awkward[random.Below(5)] : random.Rotation()) * size;
      for (const double value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) {
        bones.push_back(static_cast<float>(value));
      }
    }
    v1::Frame frame;
    PackPoses(FrameOfBones(bones), 1, frame);
    const size_t first = packed::kHeaderBytes + 2 + packed::kRootBytes;
    ASSERT_EQ(frame.packed_poses().size(), first + count * packed::kBoneBytes);
    const auto* bytes = reinterpret_cast<const uint8_t*>(frame.packed_poses().data()) + first;
    for (size_t i = 0; i < count; ++i) {
      const float* a = &bones[i * packed::kFloatsPerBone];
      const auto b = packed::UnpackBone(bytes + i * packed::kBoneBytes, kStep);
      ASSERT_LT(MaxAbs({a[0] - b[0], a[1] - b[1], a[2] - b[2]}), 0.501 * kStep);
      const double cosine =
          Dot(Normalized({a[3], a[4], a[5], a[6]}), Normalized({b[3], b[4], b[5], b[6]}));
      ASSERT_LT(2 * std::acos(std::min(std::abs(cosine), 1.0)), 7e-4) << round << " " << i;
    }
  }
}

TEST(PackedPoses, ANumberThatDoesNotFitIsFoundInAnyBone) {
  constexpr size_t kFloats = size_t{6} * packed::kFloatsPerBone;
  for (size_t i = 0; i < kFloats; ++i) {
    for (const float odd : {NAN, INFINITY, -INFINITY, 3e38F, -2.001F}) {
      std::vector<float> bones(kFloats);
      bones[i] = odd;
      v1::Frame frame;
      PackPoses(FrameOfBones(bones), 1, frame);
      const bool fits = std::isfinite(odd) && i % packed::kFloatsPerBone >= 3;
      EXPECT_EQ(frame.poses_size(), fits ? 0 : 1) << i << " " << odd;
    }
  }
}

TEST(PackedPoses, HitWhatFloatsHitAndSurviveCheckpoints) {
  v1::SimulateRequest input = RandomMatch({.frames = 300});
  const std::vector<v1::FrameResult> exact = PlayUnbroken(input);
  for (v1::Frame& frame : *input.mutable_frames()) PackPoses(v1::Frame(frame), 1, frame);
  const std::vector<v1::FrameResult> packed = PlayUnbroken(input);
  ContentCache content;
  const SessionHost host{&content};
  HoppingSession session(host);
  ASSERT_OK(session.Open(input.setup()));
  int hits = 0;
  int agreeing = 0;
  for (int i = 0; i < input.frames_size(); ++i) {
    v1::FrameResult result;
    ASSERT_OK(session.Step(input.frames(i), result));
    ASSERT_OK(session.Hop());
    ASSERT_EQ(result.SerializeAsString(), packed[i].SerializeAsString());
    hits += exact[i].hits_size();
    for (int k = 0; k < std::min(result.hits_size(), exact[i].hits_size()); ++k) {
      agreeing += result.hits(k).hitbox() == exact[i].hits(k).hitbox() ? 1 : 0;
    }
  }
  EXPECT_GT(hits, 50);
  EXPECT_GT(agreeing, hits * 9 / 10);
}

v1::CosmeticBatch Volley(int pellets) {
  Random random(11);
  auto batch = FromYaml<v1::CosmeticBatch>(
      "shots: [{command_id: 9, shooter_id: 1, cue: boom, origin: [-50, 0, 0]}]");
  for (int i = 0; i < pellets; ++i) {
    v1::CosmeticBatch::Impact& impact = *batch.mutable_shots(0)->add_impacts();
    ToWire(random.Within(i % 50 == 49 ? 9000 : 20), impact.mutable_point());
    ToWire(RayThrough({}, random.Within(1)).direction, impact.mutable_normal());
    impact.set_surface(i % 2 == 0 ? "stone" : "flesh");
    impact.set_actor_id(i % 2 * 7);
  }
  return batch;
}

v1::CosmeticBatch Unpacked(const std::vector<std::string>& packets) {
  v1::CosmeticBatch batch;
  for (const std::string& packet : packets) EXPECT_OK(UnpackCosmetics(packet, 1, batch));
  return batch;
}

TEST(CosmeticPackets, TenPelletsAreOnePacketAtElevenBytesEach) {
  const std::vector<std::string> ten = Must(PackCosmetics(Volley(10), {}));
  ASSERT_EQ(ten.size(), 1U);
  EXPECT_EQ(Must(PackCosmetics(Volley(20), {})).front().size() - ten.front().size(), 110U);
  EXPECT_EQ(Unpacked(ten).shots(0).origin().x(), -50);
  v1::CosmeticBatch ignored;
  EXPECT_THAT(UnpackCosmetics(ten.front().substr(0, ten.front().size() - 1), 1, ignored),
              IsInvalid("damaged"));
}

TEST(CosmeticPackets, SplitToTheLimitWithEveryImpactWithinACentimetre) {
  const v1::CosmeticBatch batch = Volley(500);
  const std::vector<std::string> packets = Must(PackCosmetics(batch, {.max_packet_bytes = 300}));
  for (const std::string& packet : packets) EXPECT_LE(packet.size(), 300U);
  int next = 0;
  int flashes = 0;
  const v1::CosmeticBatch unpacked = Unpacked(packets);
  for (const auto& shot : unpacked.shots()) {
    flashes += shot.impacts_only() ? 0 : 1;
    for (const auto& impact : shot.impacts()) {
      const auto& sent = batch.shots(0).impacts(next++);
      EXPECT_LE(Distance(FromWire(impact.point()), FromWire(sent.point())), 0.01);
      EXPECT_GT(Dot(FromWire(impact.normal()), FromWire(sent.normal())), 0.997);
      EXPECT_EQ(std::pair(impact.surface(), impact.actor_id()),
                std::pair(sent.surface(), sent.actor_id()));
    }
  }
  EXPECT_EQ(std::pair(next, flashes), std::pair(500, 1));
}

TEST(CosmeticPackets, LeaveOutOwnFlashAndLeakNothingIrrelevant) {
  v1::CosmeticBatch batch = Volley(4);
  EXPECT_TRUE(Unpacked(Must(PackCosmetics(batch, {.player_id = 1}))).shots(0).impacts_only());
  batch.MergeFrom(FromYaml<v1::CosmeticBatch>(
      "{detonations: [{center: [-99, 0, 0]}, {center: [1.234, 0, 0]}], deaths: [{actor_id: 3}],"
      " areas: [{center: [-99, 0, 0]}, {area_id: 7, center: [2.346, 0, 0]}]}"));
  const PacketOptions near{.is_relevant = [](const v1::Vec3* point, uint32_t) {
    return point == nullptr || point->x() > -30;
  }};
  const std::vector<std::string> packets = Must(PackCosmetics(batch, near));
  batch.mutable_shots(0)->mutable_origin()->set_y(777);
  batch.mutable_detonations(0)->mutable_center()->set_y(777);
  batch.mutable_areas(0)->mutable_center()->set_y(777);
  EXPECT_EQ(Must(PackCosmetics(batch, near)), packets) << "no bit may depend on a hidden position";
  const v1::CosmeticBatch seen = Unpacked(packets);
  EXPECT_EQ(seen.shots(0).impacts_size(), 4);
  ASSERT_EQ(seen.detonations_size(), 1);
  EXPECT_DOUBLE_EQ(seen.detonations(0).center().x(), 1.23);
  EXPECT_EQ(seen.deaths_size(), 1);
  ASSERT_EQ(seen.areas_size(), 1);
  EXPECT_DOUBLE_EQ(seen.areas(0).center().x(), 2.35);
}

TEST(Prediction, DrawsTheVeryPelletsThatTheServiceFires) {
  const auto input = FromYaml<v1::SimulateRequest>(R"(
    setup: {seed: 42, ruleset: {archetypes: [{id: a, any_weapon: true}], weapons: [{id: gun, pellets: 9,
      hitscan: {range: 1}, spread: {half_angle_degrees: 6, density: {points: [[0, 0], [0.8, 3], [1, 0]]}}}]}}
    frames: [{spawns: [{actor_id: 5, archetype: a}], poses: [{actor_id: 5}],
              commands: [{id: 77, actor_id: 5, fire: {weapon: gun, direction: [3, 1, 2]}}]}])");
  std::vector<SpreadSampler::Direction> fired;
  const v1::FrameResult result = PlayUnbroken(input).front();
  for (const v1::Vec3& end : result.cosmetics().shots(0).misses()) {
    fired.push_back({end.x(), end.y(), end.z()});
  }
  EXPECT_EQ(Must(SpreadSampler::Create(input.setup().ruleset().weapons(0).spread()))
                .Pellets({42, 5, 77, {3, 1, 2}, 6, 9}),
            fired);
}

}  // namespace
}  // namespace hindsight::sdk
