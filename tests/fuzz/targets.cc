#include "tests/fuzz/targets.h"

#include <zstd.h>

#include <sstream>

#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/remote/bearer_token.h"
#include "client_sdk/src/remote/unread_result.h"
#include "hindsight/cosmetic_packets.h"
#include "hindsight/packed_poses.h"
#include "service/content/levels/level_wire.h"
#include "service/content/text.h"
#include "service/engine/match/match.h"
#include "service/engine/rules/inert_settings.h"
#include "service/formats/packed_level.h"
#include "service/formats/recording_reader.h"
#include "service/session/checkpoint.h"
#include "service/session/session.h"
#include "tests/fuzz/file_targets.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"
#include "tools/report/words.h"
#include "tools/scenarios/runner.h"

namespace hindsight {
namespace {

using Seeds = std::vector<std::string>;

constexpr int kCheckpointFrame = 60;

const v1::SimulateRequest& Brawl() {
  static const auto& match = *new auto(AnimatedMatch({.frames = 70, .fighters = 3}));
  return match;
}

// With little work allowed, so that no input is slow.
MatchConfig ConfigWith(std::shared_ptr<const Rules> rules) {
  static const auto& level = *new auto(Must(BuildLevel(Brawl().setup().level())));
  MatchConfig config{.rules = std::move(rules), .level = level, .resumable = true};
  config.limits.set_max_frame_work(5000);
  config.limits.set_max_frame_pellets(200);
  return config;
}

MatchConfig BrawlConfig() {
  static const auto& rules = *new auto(Must(CompileRules(Brawl().setup().ruleset())));
  return ConfigWith(rules);
}

bool Play(Match& match, const google::protobuf::RepeatedPtrField<v1::Frame>& frames,
          int first = 0) {
  for (int i = first; i < frames.size(); ++i) {
    v1::FrameResult result;
    if (!(match.refills_needed() > 0 ? match.Refill(frames[i]) : match.Step(frames[i], result))
             .ok()) {
      return false;
    }
    match.Validate();
  }
  return true;
}

// Whatever state a match can reach, its own checkpoint must be accepted.
bool PlayAndCheckpoint(const MatchConfig& config,
                       const google::protobuf::RepeatedPtrField<v1::Frame>& frames) {
  Match match(config);
  if (frames.empty() || !Play(match, frames)) return false;
  v1::Checkpoint checkpoint;
  EncodeCheckpoint(match.TakeSnapshot(), checkpoint);
  const absl::Status restored = Match(config).Restore(Must(DecodeCheckpoint(checkpoint)));
  if (!restored.ok()) throw std::runtime_error(restored.ToString());
  return true;
}

bool FuzzFrames(const std::string& input) {
  v1::SimulateRequest request;
  return request.ParseFromString(input) && PlayAndCheckpoint(BrawlConfig(), request.frames());
}

Seeds FrameSeeds() {
  Seeds seeds;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    v1::SimulateRequest match = AnimatedMatch({.seed = seed, .frames = 25, .fighters = 3});
    match.clear_setup();
    for (int i = 0; i < match.frames_size(); i += 3) {
      sdk::PackPoses(match.frames(i), 1, *match.mutable_frames(i));
    }
    seeds.push_back(match.SerializeAsString());
  }
  return seeds;
}

// What the SDK reads of a result before it is parsed must agree with Protobuf.
bool FuzzResult(const std::string& input) {
  const std::optional<sdk::UnreadResult> unread = sdk::UnreadResult::Find(input);
  v1::FrameResult result;
  if (!unread || !unread->Read(result)) return false;
  if (unread->frame_index() != result.frame_index() ||
      unread->state_digest() != result.state_digest()) {
    throw std::runtime_error("UnreadResult disagrees with Protobuf");
  }
  return true;
}

Seeds ResultSeeds() {
  Seeds seeds;
  for (const v1::FrameResult& result : PlayUnbroken(Brawl())) {
    v1::RunMatchResponse response;
    *response.mutable_result() = result;
    seeds.push_back(response.SerializeAsString());
  }
  return seeds;
}

bool FuzzRuleset(const std::string& input) {
  v1::Ruleset ruleset;
  if (!ruleset.ParseFromString(input)) return false;
  const auto rules = CompileRules(ruleset);
  if (!rules.ok()) return false;
  FindInertSettings(**rules);
  return PlayAndCheckpoint(ConfigWith(*rules), Brawl().frames());
}

v1::Checkpoint BrawlCheckpoint() {
  Match match(BrawlConfig());
  Play(match, {Brawl().frames().begin(), Brawl().frames().begin() + kCheckpointFrame});
  v1::Checkpoint checkpoint;
  EncodeCheckpoint(match.TakeSnapshot(), checkpoint);
  return checkpoint;
}

bool FuzzCheckpoint(const std::string& input) {
  static const auto& good = *new auto(BrawlCheckpoint());
  v1::Checkpoint checkpoint = good;
  checkpoint.set_state(input);
  checkpoint.set_state_checksum(ChecksumOf(input));
  absl::StatusOr<Snapshot> snapshot = DecodeCheckpoint(checkpoint);
  Match match(BrawlConfig());
  return snapshot.ok() && match.Restore(*std::move(snapshot)).ok() &&
         Play(match, Brawl().frames(), static_cast<int>(good.refill_frame_index()));
}

Seeds CheckpointSeeds() { return {BrawlCheckpoint().state()}; }

bool FuzzYaml(const std::string& input) {
  const absl::StatusOr<std::string> text = DecodeText(input);
  v1::Ruleset ruleset;
  return text.ok() && ParseMessage(*text, ruleset).ok();
}

Seeds YamlSeeds() {
  return {Must(ReadFile(kSampleContent / "rulesets/minimal.yaml")),
          Must(ReadFile(kSourceDir / "tests/data/everything.yaml")),
          R"({"weapons": [&a {"id": "\ud83d\udd25", "tagMultipliers": {"A": 1e3}}, {<<: *a}]})"};
}

bool ReadRecording(const std::string& bytes) {
  auto reader = RecordingReader::Open(std::make_unique<std::istringstream>(bytes));
  absl::StatusOr<bool> more = reader.ok();
  // A small file can hold a great many empty entries.
  v1::RecordingEntry entry;
  for (int i = 0; i < 1000 && more.value_or(false); ++i) more = reader->Next(entry);
  return reader.ok() && more.ok();
}

// As a file, and as what is inside the compression.
bool FuzzRecording(const std::string& input) {
  std::string compressed(ZSTD_compressBound(input.size()), '\0');
  compressed.resize(
      ZSTD_compress(compressed.data(), compressed.size(), input.data(), input.size(), 1));
  return ReadRecording(input) || ReadRecording("HINDREC\x01" + compressed);
}

Seeds RecordingSeeds() {
  v1::RecordingEntry header;
  header.mutable_header()->mutable_setup()->set_match_id("m");
  v1::RecordingEntry frame;
  frame.mutable_frame()->add_deaths(1);
  std::string plain;
  for (const v1::RecordingEntry& entry : {header, frame}) {
    plain += static_cast<char>(entry.ByteSizeLong()) + entry.SerializeAsString();
  }
  return {plain, Must(ReadFile(kSourceDir / "tests/data/format1/first_part.hsrec"))};
}

// As a file, and as what is inside the compression.
bool FuzzLevel(const std::string& input) {
  constexpr uint64_t kMaxPrimitives = 2000;
  v1::Level wire;
  const auto level =
      BuildPackedLevel(wire.ParseFromString(input) ? PackLevel(wire) : input, kMaxPrimitives);
  if (level.ok()) ProbeLevel(**level);
  return level.ok();
}

Seeds LevelSeeds() {
  const auto shapes = FromYaml<v1::Level>(R"(
    spheres: [{sphere: {radius: 1}}]
    capsules: [{capsule: {b: [0, 0, 1], radius: 1}}]
    hulls: [{vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1]}]
    heightfields: [{column_step: [1, 0, 0], row_step: [0, 1, 0], height_step: [0, 0, 1], columns: 2,
                    heights: [0, 1, 2, 3, 4, 5]}])");
  return {PackLevel(Brawl().setup().level()), Brawl().setup().level().SerializeAsString(),
          shapes.SerializeAsString()};
}

bool FuzzScenarios(const std::string& input) {
  constexpr uint32_t kMaxTicks = 200;
  const auto sources = ListScenariosInText(input);
  const auto scenario = sources.ok() ? ReadScenario(sources->front()) : sources.status();
  ContentCache content;
  return scenario.ok() &&
         RunScenario(*scenario, {.content = &content, .max_simulate_frames = kMaxTicks}).empty();
}

Seeds ScenarioSeeds() {
  return {R"(scenarios:
  - name: Shot
    tick_rates: [30]
    poses_every_tick: true
    setup: {ruleset: {rigs: [{id: b, hitboxes: [{name: b, sphere: {radius: 1}}]}],
                      archetypes: [{id: a, rig: b, max_health: 99, loadout: [gun]}],
                      weapons: [{id: gun, damage: 9, hitscan: {range: 99}}]}}
    frames:
      - {spawns: [{actor_id: 1, archetype: a}, {actor_id: 2, archetype: a}], poses: [{actor_id: 1}, {actor_id: 2}]}
      - ms: 100
        poses: [{actor_id: 2, position: [9, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}]
        expect: {hits: [{cause: HITSCAN, point: [8, 0, 0]}]}
        mirror: {2: {attributes: {Health: 90}, items: {gun: {count: 1}}, equipped: gun}})"};
}

bool FuzzClock(const std::string& input) { return ParseClock(input).has_value(); }

bool FuzzToken(const std::string& input) {
  const absl::StatusOr<std::string> token = sdk::FirstTokenIn(input);
  if (token.ok() && (token->empty() || !sdk::CheckBearerToken(*token).ok())) {
    throw std::runtime_error("a token from a file would make gRPC abort");
  }
  return token.ok();
}

bool FuzzPacket(const std::string& input) {
  v1::CosmeticBatch batch;
  return sdk::UnpackCosmetics(input, 1, batch).ok() && sdk::PackCosmetics(batch, {}).ok();
}

Seeds PacketSeeds() {
  v1::CosmeticBatch all;
  for (const v1::FrameResult& result : PlayUnbroken(Brawl())) all.MergeFrom(result.cosmetics());
  return Must(sdk::PackCosmetics(all, {.max_packet_bytes = 300}));
}

}  // namespace

const std::map<std::string, FuzzTarget>& FuzzTargets() {
  static const auto& targets = *new std::map<std::string, FuzzTarget>{
      {"frames", {FuzzFrames, FrameSeeds}},
      {"result", {FuzzResult, ResultSeeds}},
      {"ruleset",
       {FuzzRuleset, [] { return Seeds{Brawl().setup().ruleset().SerializeAsString()}; }}},
      {"checkpoint", {FuzzCheckpoint, CheckpointSeeds}},
      {"yaml", {FuzzYaml, YamlSeeds}},
      {"obj", ObjTarget()},
      {"gltf", GltfTarget()},
      {"fbx", FbxTarget()},
      {"heightmap", HeightmapTarget()},
      {"character", PackedCharacterTarget()},
      {"gltf_character", GltfCharacterTarget()},
      {"fbx_character", FbxCharacterTarget()},
      {"table", TableTarget()},
      {"workbook", WorkbookTarget()},
      {"recording", {FuzzRecording, RecordingSeeds}},
      {"level", {FuzzLevel, LevelSeeds}},
      {"token", {FuzzToken, [] { return Seeds{"\xEF\xBB\xBF# note\r\n secret \r\n"}; }}},
      {"scenarios", {FuzzScenarios, ScenarioSeeds}},
      {"clock", {FuzzClock, [] { return Seeds{"1:10:15.250"}; }}},
      {"packet", {FuzzPacket, PacketSeeds}}};
  return targets;
}

}  // namespace hindsight
