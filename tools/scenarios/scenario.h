// Small matches with the results that they should have. docs/testing.md gives the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/setup.pb.h"
#include "service/content/document.h"

namespace hindsight {

// One scenario of a file, still to be read.
struct ScenarioSource {
  std::string file;
  std::string name;
  Node::Ptr node;
};

// An error gives the file and line of each mistake. A file with no scenario is one.
absl::StatusOr<std::vector<ScenarioSource>> ListScenarios(const std::filesystem::path& file);
absl::StatusOr<std::vector<ScenarioSource>> ListScenariosInText(const std::string& text);

struct Scenario {
  struct Step {
    int line = 0;
    v1::Frame frame;
    // Each is null or a map.
    Node::Ptr expect;
    Node::Ptr mirror;
  };
  struct Failure {
    std::string code;
    std::vector<std::string> mentions;
  };

  int line = 0;
  v1::MatchSetup setup;
  std::vector<Step> steps;
  double tolerance = 1e-6;
  // Empty to play the given frames alone.
  std::vector<double> tick_rates;
  bool poses_every_tick = false;
  std::optional<Failure> fails;
};

absl::StatusOr<Scenario> ReadScenario(const ScenarioSource& source);

}  // namespace hindsight
