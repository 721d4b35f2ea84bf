// Makes a test of each scenario in tests/scenarios/.
#include <gmock/gmock.h>

#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"
#include "tools/scenarios/runner.h"

namespace hindsight {
namespace {

// Plays the same frames twice more: moving to a fresh engine after each, and forking before each.
class CopyingWitness : public ScenarioWitness {
 public:
  explicit CopyingWitness(const SessionHost& host) : host_(host) {}

  void OnOpen(const v1::MatchSetup& setup) override {
    hopping_.emplace(host_);
    ASSERT_OK(hopping_->Open(setup));
    forking_ = hopping_->match().Fork();
  }

  void OnFrame(const v1::Frame& frame, const v1::FrameResult& result) override {
    v1::FrameResult after_hop;
    EXPECT_OK(hopping_->Step(frame, after_hop));
    EXPECT_OK(hopping_->Hop());
    v1::FrameResult after_fork;
    forking_ = forking_->Fork();
    EXPECT_OK(forking_->Step(frame, after_fork));
    forking_->Validate();
    EXPECT_EQ(after_hop.DebugString(), after_fork.DebugString())
        << "a checkpoint or a fork changed the result";
    // Only a match that takes checkpoints has a digest.
    after_hop.set_state_digest(result.state_digest());
    EXPECT_EQ(after_hop.DebugString(), result.DebugString()) << "a checkpoint changed the result";
    for (const v1::Verdict& verdict : result.verdicts()) {
      EXPECT_EQ(verdict.detail().empty(), verdict.outcome() == v1::OUTCOME_ACCEPTED);
    }
  }

 private:
  const SessionHost& host_;
  std::optional<HoppingSession> hopping_;
  std::unique_ptr<Match> forking_;
};

class ScenarioTest : public testing::Test {
 public:
  explicit ScenarioTest(absl::StatusOr<ScenarioSource> source) : source_(std::move(source)) {}

  void TestBody() override {
    const Scenario scenario = Must(ReadScenario(Must(source_)));
    ContentCache content(kSampleContent);
    if (scenario.setup.has_ruleset_name()) content.Reload();
    const SessionHost host{&content};
    CopyingWitness witness(host);
    for (const Mismatch& mismatch : RunScenario(scenario, host, &witness)) {
      ADD_FAILURE_AT(source_->file.c_str(), mismatch.line) << mismatch.text;
    }
  }

 private:
  absl::StatusOr<ScenarioSource> source_;
};

void RegisterScenario(const std::filesystem::path& file,
                      const absl::StatusOr<ScenarioSource>& source) {
  testing::RegisterTest(file.stem().c_str(), source.ok() ? source->name.c_str() : "CanBeRead",
                        nullptr, nullptr, file.c_str(), source.ok() ? source->node->line : 0,
                        [source]() -> testing::Test* { return new ScenarioTest(source); });
}

bool RegisterScenarios() {
  for (const auto& entry :
       std::filesystem::directory_iterator(HINDSIGHT_SOURCE_DIR "/tests/scenarios")) {
    if (entry.path().extension() != ".yaml") continue;
    const auto sources = ListScenarios(entry.path());
    if (!sources.ok()) {
      RegisterScenario(entry.path(), sources.status());
      continue;
    }
    for (const ScenarioSource& source : *sources) RegisterScenario(entry.path(), source);
  }
  return true;
}

[[maybe_unused]] const bool kScenariosAreRegistered = RegisterScenarios();

}  // namespace
}  // namespace hindsight
