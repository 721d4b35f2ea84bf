// Makes a test of each scenario in tests/scenarios/, whose README gives the format.
#include <gmock/gmock.h>

#include <map>

#include "absl/strings/numbers.h"
#include "service/base/status_macros.h"
#include "service/content/message_reader.h"
#include "service/engine/rules/wire.h"
#include "tests/support/expectation.h"
#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"

namespace hindsight {
namespace {

double NumberIn(const Node& node) {
  double value = 0;
  EXPECT_TRUE(absl::SimpleAtod(node.text, &value)) << "line " << node.line << " needs a number";
  return value;
}

Node Without(Node map, const std::vector<std::string>& keys) {
  std::erase_if(map.members, [&](const Node::Member& member) {
    return std::find(keys.begin(), keys.end(), member.key) != keys.end();
  });
  return map;
}

// Adds a pose between the two frames for each actor that has one in both, but for a teleport.
void BlendPoses(const v1::Frame& before, const v1::Frame& after, v1::Frame& frame) {
  const double share = static_cast<double>(frame.time_us() - before.time_us()) /
                       static_cast<double>(after.time_us() - before.time_us());
  const auto root_of = [](const v1::Pose& pose) {
    return Transform{FromWire(pose.position()), Normalized(FromWire(pose.rotation()))};
  };
  for (const v1::Pose& from : before.poses()) {
    for (const v1::Pose& to : after.poses()) {
      if (to.actor_id() != from.actor_id() || to.teleported()) continue;
      const Transform root = Blend(root_of(from), root_of(to), share);
      v1::Pose& pose = *frame.add_poses();
      pose.set_actor_id(to.actor_id());
      ToWire(root.position, pose.mutable_position());
      ToWire(root.rotation, pose.mutable_rotation());
      if (from.bones_size() != to.bones_size()) continue;
      for (int i = 0; i < to.bones_size(); ++i) {
        pose.add_bones(std::lerp(from.bones(i), to.bones(i), static_cast<float>(share)));
      }
    }
  }
}

// What a game knows of an actor from the results' changes alone.
struct MirroredActor {
  void Apply(const v1::ActorChange& change) {
    for (const auto& attribute : change.attributes()) {
      attributes[attribute.attribute()] = attribute.value();
    }
    for (const auto& tag : change.tags()) tags[tag.tag()] = tag.count();
    for (const auto& item : change.items()) items[item.item()] = item;
    for (const auto& effect : change.effects()) {
      effects[effect.effect()] += static_cast<double>(effect.stacks()) - stacks[effect.handle()];
      stacks[effect.handle()] = effect.stacks();
    }
    if (change.has_equipped()) equipped = change.equipped();
  }

  void Expect(const Node::Member& part, double tolerance) {
    SCOPED_TRACE(absl::StrCat("line ", part.line));
    const std::map<std::string, std::map<std::string, double>*> counts = {
        {"attributes", &attributes}, {"tags", &tags}, {"effects", &effects}};
    if (part.key == "equipped") {
      EXPECT_EQ(equipped, part.value->text);
      return;
    }
    for (const auto& [name, line, value, bare_name] : part.value->members) {
      if (part.key == "items") {
        items[name].set_count(items[name].count());
        EXPECT_EQ(Mismatches(*value, items[name], tolerance, name), "");
      } else {
        EXPECT_TRUE(part.key != "attributes" || attributes.contains(name))
            << name << " was never reported";
        EXPECT_NEAR((*counts.at(part.key))[name], NumberIn(*value), tolerance) << name;
      }
    }
  }

  std::map<std::string, double> attributes;
  std::map<std::string, double> tags;
  std::map<std::string, double> effects;
  std::map<uint64_t, uint32_t> stacks;
  std::map<std::string, v1::ItemInstance> items;
  std::string equipped;
};

class ScenarioRun {
 public:
  ScenarioRun(std::string file, const Node& scenario)
      : file_(std::move(file)),
        scenario_(scenario),
        tolerance_(scenario.Find("tolerance") != nullptr ? NumberIn(*scenario.Find("tolerance"))
                                                         : 1e-6) {}

  // A tick rate of 0 plays the given frames alone.
  absl::Status Play(double tick_rate) {
    auto setup = Read<v1::MatchSetup>(*scenario_.Find("setup"));
    if (const Node* characters = scenario_.Find("characters")) {
      for (const Node::Member& character : characters->members) {
        v1::PinnedCharacter& pinned = *setup.mutable_ruleset()->add_characters();
        pinned.set_name(character.key);
        pinned.set_packed(Read<v1::Character>(*character.value).SerializeAsString());
      }
    }
    if (setup.has_ruleset_name()) content_.Reload();
    RETURN_IF_ERROR(steady_.Open(setup));
    RETURN_IF_ERROR(hopping_.Open(setup));
    if (scenario_.Find("frames") == nullptr) return absl::OkStatus();
    std::optional<v1::Frame> last;
    for (const Node::Ptr& node : scenario_.Find("frames")->items) {
      const v1::Frame frame = ReadFrame(*node);
      v1::FrameResult joined;
      if (tick_rate > 0 && last) RETURN_IF_ERROR(TickBetween(*last, frame, tick_rate, joined));
      last = frame;
      RETURN_IF_ERROR(Step(frame, joined));
      Check(*node, joined);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status TickBetween(const v1::Frame& before, const v1::Frame& after, double tick_rate,
                           v1::FrameResult& joined) {
    const Node* blends = scenario_.Find("poses_every_tick");
    const double tick_us = 1e6 / tick_rate;
    for (auto tick = static_cast<int64_t>(static_cast<double>(before.time_us()) / tick_us);;
         ++tick) {
      v1::Frame frame;
      frame.set_time_us(std::llround(static_cast<double>(tick) * tick_us));
      if (frame.time_us() >= after.time_us()) return absl::OkStatus();
      if (frame.time_us() <= before.time_us()) continue;
      if (blends != nullptr && blends->text == "true") BlendPoses(before, after, frame);
      RETURN_IF_ERROR(Step(frame, joined));
    }
  }

  template <typename Message>
  Message Read(const Node& node) const {
    FileProblems problems;
    Message message;
    MessageReader(problems).Read(node, {file_}, message);
    EXPECT_EQ(problems.ToStatus(), absl::OkStatus());
    return message;
  }

  v1::Frame ReadFrame(const Node& node) {
    auto frame = Read<v1::Frame>(Without(node, {"ms", "expect", "mirror"}));
    if (const Node* ms = node.Find("ms")) frame.set_time_us(std::llround(NumberIn(*ms) * 1000));
    for (v1::Command& command : *frame.mutable_commands()) {
      ++commands_;
      if (command.id() == 0) command.set_id(commands_);
    }
    return frame;
  }

  absl::Status Step(const v1::Frame& frame, v1::FrameResult& joined) {
    v1::FrameResult result;
    v1::FrameResult after_hop;
    RETURN_IF_ERROR(steady_.Step(frame, result));
    EXPECT_EQ(hopping_.Step(frame, after_hop), absl::OkStatus());
    EXPECT_EQ(after_hop.DebugString(), result.DebugString()) << "a checkpoint changed the result";
    EXPECT_EQ(hopping_.Hop(), absl::OkStatus());
    for (const Actor& actor : steady_.match().actors().all()) {
      if (actor.spawn_frame == result.frame_index()) mirror_.erase(actor.id);
    }
    for (const v1::ActorChange& change : result.changes()) mirror_[change.actor_id()].Apply(change);
    joined.MergeFrom(result);
    return absl::OkStatus();
  }

  void Check(const Node& node, const v1::FrameResult& result) {
    SCOPED_TRACE(absl::StrCat(file_, ":", node.line));
    const Node nothing{Node::Kind::kMap};
    const Node& expected = node.Find("expect") != nullptr ? *node.Find("expect") : nothing;
    EXPECT_EQ(Mismatches(expected, result, tolerance_), "") << result.ShortDebugString();
    for (const v1::Verdict& verdict : result.verdicts()) {
      EXPECT_TRUE(expected.Find("verdicts") != nullptr || verdict.outcome() == v1::OUTCOME_ACCEPTED)
          << verdict.ShortDebugString();
      EXPECT_EQ(verdict.detail().empty(), verdict.outcome() == v1::OUTCOME_ACCEPTED);
    }
    EXPECT_TRUE(expected.Find("problems") != nullptr || result.problems().empty())
        << result.ShortDebugString();
    if (node.Find("mirror") == nullptr) return;
    for (const Node::Member& actor : node.Find("mirror")->members) {
      for (const Node::Member& part : actor.value->members) {
        mirror_[std::stoul(actor.key)].Expect(part, tolerance_);
      }
    }
  }

  const std::string file_;
  const Node& scenario_;
  const double tolerance_;
  ContentCache content_{kSampleContent};
  const SessionHost host_{&content_};
  HoppingSession steady_{host_};
  HoppingSession hopping_{host_};
  uint64_t commands_ = 0;
  std::map<uint32_t, MirroredActor> mirror_;
};

class ScenarioTest : public testing::Test {
 public:
  ScenarioTest(std::string file, Node::Ptr scenario, absl::Status readable)
      : file_(std::move(file)), scenario_(std::move(scenario)), readable_(std::move(readable)) {}

  void TestBody() override {
    ASSERT_EQ(readable_, absl::OkStatus());
    ASSERT_NE(scenario_->Find("setup"), nullptr);
    ASSERT_TRUE(Without(*scenario_, {"name", "characters", "setup", "frames", "tolerance",
                                     "tick_rates", "poses_every_tick", "fails"})
                    .members.empty());
    const Node* rates = scenario_->Find("tick_rates");
    for (const Node::Ptr& rate :
         rates != nullptr ? rates->items : std::vector{Node::Scalar("0", 0)}) {
      SCOPED_TRACE(absl::StrCat("tick rate ", rate->text));
      ExpectEnding(ScenarioRun(file_, *scenario_).Play(NumberIn(*rate)));
    }
  }

 private:
  void ExpectEnding(const absl::Status& status) const {
    const Node* fails = scenario_->Find("fails");
    EXPECT_EQ(absl::StatusCodeToString(status.code()),
              fails != nullptr ? fails->Find("code")->text : "OK")
        << status;
    if (fails == nullptr || fails->Find("mentions") == nullptr) return;
    for (const Node::Ptr& text : fails->Find("mentions")->items) {
      EXPECT_THAT(std::string(status.message()), testing::HasSubstr(text->text));
    }
  }

  std::string file_;
  Node::Ptr scenario_;
  absl::Status readable_;
};

bool RegisterScenarios() {
  for (const auto& entry :
       std::filesystem::directory_iterator(HINDSIGHT_SOURCE_DIR "/tests/scenarios")) {
    if (entry.path().extension() != ".yaml") continue;
    FileProblems problems;
    const Node::Ptr root = LoadDocument(entry.path(), problems);
    const bool readable = problems.empty() && root->Find("scenarios") != nullptr;
    for (const Node::Ptr& scenario :
         readable ? root->Find("scenarios")->items : std::vector{Node::Scalar("", 0)}) {
      const Node* name = scenario->Find("name");
      testing::RegisterTest(entry.path().stem().c_str(),
                            name != nullptr ? name->text.c_str() : "CanBeRead", nullptr, nullptr,
                            entry.path().c_str(), scenario->line,
                            [file = entry.path().string(), scenario,
                             status = problems.ToStatus()]() -> testing::Test* {
                              return new ScenarioTest(file, scenario, status);
                            });
    }
  }
  return true;
}

[[maybe_unused]] const bool kScenariosAreRegistered = RegisterScenarios();

}  // namespace
}  // namespace hindsight
