#include "tools/scenarios/scenario.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "hindsight/v1/character.pb.h"
#include "service/base/status_macros.h"
#include "service/content/message_reader.h"

namespace hindsight {
namespace {

constexpr double kMaxTickRate = 10'000;
constexpr double kMaxFrameMs = 1e15;
constexpr double kMaxTolerance = 1e12;

class ScenarioReader {
 public:
  ScenarioReader(std::string file, FileProblems& problems)
      : file_(std::move(file)), problems_(problems) {}

  std::vector<ScenarioSource> List(const Node& root) {
    CheckKeys(root, "the file", {"shared", "scenarios"});
    const Node* scenarios = root.Find("scenarios");
    if (scenarios == nullptr || scenarios->items.empty()) {
      Report(root.line, "it needs a list of `scenarios`, with at least one");
      return {};
    }
    std::vector<ScenarioSource> sources;
    for (const Node::Ptr& scenario : scenarios->items) {
      const Node* name = scenario->Find("name");
      if (name == nullptr || name->text.empty()) {
        Report(scenario->line, "a scenario needs a `name`");
      } else {
        sources.push_back({file_, name->text, scenario});
      }
    }
    return sources;
  }

  Scenario Read(const Node& node) {
    CheckKeys(node, "a scenario",
              {"name", "characters", "setup", "frames", "tolerance", "tick_rates",
               "poses_every_tick", "fails"});
    Scenario scenario{.line = node.line};
    if (const Node* setup = node.Find("setup")) ReadMessage(*setup, scenario.setup);
    if (const Node* characters = node.Find("characters")) {
      ReadCharacters(*characters, *scenario.setup.mutable_ruleset());
    }
    for (const Node::Ptr& frame : ItemsOf(node, "frames")) {
      scenario.steps.push_back(ReadStep(*frame));
    }
    if (const Node* tolerance = node.Find("tolerance")) {
      scenario.tolerance = NumberIn(*tolerance, "tolerance", 0, kMaxTolerance);
    }
    for (const Node::Ptr& rate : ItemsOf(node, "tick_rates")) {
      scenario.tick_rates.push_back(NumberIn(*rate, "a tick rate", 0, kMaxTickRate));
    }
    const Node* blends = node.Find("poses_every_tick");
    if (blends != nullptr && !absl::SimpleAtob(blends->text, &scenario.poses_every_tick)) {
      Report(blends->line, "poses_every_tick needs true or false");
    }
    if (scenario.poses_every_tick && scenario.tick_rates.empty()) {
      Report(node.line, "poses_every_tick does nothing without tick_rates");
    }
    if (const Node* fails = node.Find("fails")) scenario.fails = ReadFailure(*fails);
    return scenario;
  }

 private:
  void Report(int line, absl::string_view message) { problems_.Add({file_, line}, message); }

  void CheckKeys(const Node& node, absl::string_view what, const std::vector<std::string>& known) {
    if (node.kind != Node::Kind::kMap) Report(node.line, absl::StrCat(what, " needs to be a map"));
    for (const Node::Member& member : node.members) {
      if (std::ranges::find(known, member.key) != known.end()) continue;
      Report(member.line,
             absl::StrCat(what, " has no ", Quoted(member.key), DidYouMean(member.key, known)));
    }
  }

  std::vector<Node::Ptr> ItemsOf(const Node& owner, absl::string_view key) {
    const Node* list = owner.Find(key);
    if (list == nullptr) return {};
    if (list->kind != Node::Kind::kList) Report(list->line, absl::StrCat(key, " needs a list"));
    return list->items;
  }

  double NumberIn(const Node& node, absl::string_view what, double least, double most) {
    double value = 0;
    if (absl::SimpleAtod(node.text, &value) && value >= least && value <= most) return value;
    Report(node.line, absl::StrCat(what, " needs a number from ", least, " to ", most));
    return least;
  }

  void ReadMessage(const Node& node, google::protobuf::Message& message) {
    MessageReader(problems_).Read(node, {file_}, message);
  }

  void ReadCharacters(const Node& characters, v1::Ruleset& ruleset) {
    for (const Node::Member& member : characters.members) {
      v1::Character character;
      ReadMessage(*member.value, character);
      v1::PinnedCharacter& pinned = *ruleset.add_characters();
      pinned.set_name(member.key);
      pinned.set_packed(character.SerializeAsString());
    }
  }

  Scenario::Step ReadStep(const Node& node) {
    Scenario::Step step{.line = node.line};
    Node frame = node;
    frame.members.clear();
    for (const Node::Member& member : node.members) {
      if (member.key == "expect" || member.key == "mirror") {
        if (member.value->kind != Node::Kind::kMap) {
          Report(member.line, member.key + " needs a map");
        }
        (member.key == "expect" ? step.expect : step.mirror) = member.value;
      } else if (member.key != "ms") {
        frame.members.push_back(member);
      }
    }
    ReadMessage(frame, step.frame);
    if (const Node* ms = node.Find("ms")) {
      if (step.frame.time_us() != 0) Report(ms->line, "a frame takes `ms` or `time_us`, not both");
      step.frame.set_time_us(std::llround(NumberIn(*ms, "ms", -kMaxFrameMs, kMaxFrameMs) * 1000));
    }
    for (v1::Command& command : *step.frame.mutable_commands()) {
      ++commands_;
      if (command.id() == 0) command.set_id(commands_);
    }
    return step;
  }

  Scenario::Failure ReadFailure(const Node& node) {
    CheckKeys(node, "fails", {"code", "mentions"});
    const Node* code = node.Find("code");
    if (code == nullptr) Report(node.line, "fails needs a `code`, such as INVALID_ARGUMENT");
    Scenario::Failure failure{code != nullptr ? code->text : ""};
    for (const Node::Ptr& text : ItemsOf(node, "mentions")) failure.mentions.push_back(text->text);
    return failure;
  }

  const std::string file_;
  FileProblems& problems_;
  uint64_t commands_ = 0;
};

absl::StatusOr<std::vector<ScenarioSource>> ListIn(const Node::Ptr& root, const std::string& file,
                                                   FileProblems& problems) {
  RETURN_IF_ERROR(problems.ToStatus());
  std::vector<ScenarioSource> sources = ScenarioReader(file, problems).List(*root);
  RETURN_IF_ERROR(problems.ToStatus());
  return sources;
}

}  // namespace

absl::StatusOr<std::vector<ScenarioSource>> ListScenarios(const std::filesystem::path& file) {
  FileProblems problems;
  return ListIn(LoadDocument(file, problems), file.string(), problems);
}

absl::StatusOr<std::vector<ScenarioSource>> ListScenariosInText(const std::string& text) {
  FileProblems problems;
  return ListIn(ParseDocument(text, "text", problems), "text", problems);
}

absl::StatusOr<Scenario> ReadScenario(const ScenarioSource& source) {
  FileProblems problems;
  Scenario scenario = ScenarioReader(source.file, problems).Read(*source.node);
  RETURN_IF_ERROR(problems.ToStatus());
  return scenario;
}

}  // namespace hindsight
