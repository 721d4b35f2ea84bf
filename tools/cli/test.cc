#include <iostream>

#include "absl/strings/str_split.h"
#include "service/content/file_state.h"
#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"
#include "tools/report/text_table.h"
#include "tools/scenarios/runner.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

struct TestFlags {
  std::vector<std::string> paths;
  std::string rules;
  std::string content;
  std::string filter;
};

std::vector<fs::path> ScenarioFiles(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      files.emplace_back(path);
      continue;
    }
    for (const fs::path& file : VisibleIn(path)) {
      const std::string extension = absl::AsciiStrToLower(file.extension().string());
      if (extension == ".yaml" || extension == ".yml" || extension == ".json") {
        files.push_back(file);
      }
    }
  }
  return files;
}

// The nearest folder above the file that has rulesets, or else the samples.
fs::path ContentFolderOf(const fs::path& file) {
  std::error_code ignored;
  for (fs::path folder = fs::absolute(file, ignored).lexically_normal().parent_path();
       folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::is_directory(folder / "rulesets", ignored)) return fs::proximate(folder, ignored);
  }
  return SampleContent();
}

class Tester {
 public:
  Tester(const TestFlags& flags, std::optional<v1::Ruleset> rules)
      : flags_(flags), rules_(std::move(rules)) {}

  void RunFile(const fs::path& file) {
    const auto sources = ListScenarios(file);
    if (!sources.ok()) return Report(file.string(), std::string(sources.status().message()));
    for (const ScenarioSource& source : *sources) {
      if (absl::StrContains(source.name, flags_.filter)) Report(source.name, FaultsOf(source));
    }
  }

  absl::Status Conclude() const {
    if (passed_ + failed_ == 0) return absl::NotFoundError("there is no scenario to run");
    std::cout << '\n' << passed_ << " passed, " << failed_ << " failed." << std::endl;
    return failed_ == 0 ? absl::OkStatus() : absl::FailedPreconditionError("");
  }

 private:
  // A line for each. Empty if it holds.
  std::string FaultsOf(const ScenarioSource& source) {
    absl::StatusOr<Scenario> scenario = ReadScenario(source);
    if (!scenario.ok()) return std::string(scenario.status().message());
    v1::MatchSetup& setup = scenario->setup;
    const std::string place = absl::StrCat(source.file, ":", scenario->line, ": ");
    if (scenario->steps.empty() && !scenario->fails) return place + "it has no frames to play";
    if (rules_ && !setup.has_ruleset()) *setup.mutable_ruleset() = *rules_;
    if (!setup.has_ruleset() && !setup.has_ruleset_name()) {
      return place + "it has no rules: give it `setup: {ruleset_name: NAME}`, or pass --rules";
    }
    std::string lines;
    for (const Mismatch& mismatch : RunScenario(*scenario, {&ContentFor(source.file)})) {
      absl::StrAppend(&lines, source.file, ":", mismatch.line, ": ", mismatch.text, "\n");
    }
    return lines;
  }

  ContentCache& ContentFor(const fs::path& file) {
    const fs::path folder =
        flags_.content.empty() ? ContentFolderOf(file) : fs::path(flags_.content);
    const auto [entry, is_new] = contents_.try_emplace(folder, folder);
    if (is_new) entry->second.Reload();
    return entry->second;
  }

  void Report(const std::string& name, const std::string& faults) {
    ++(faults.empty() ? passed_ : failed_);
    std::cout << (faults.empty() ? "pass  " : "FAIL  ") << Printable(name) << '\n';
    for (const absl::string_view line : absl::StrSplit(faults, '\n', absl::SkipEmpty())) {
      std::cout << "      " << Printable(line) << '\n';
    }
  }

  const TestFlags& flags_;
  const std::optional<v1::Ruleset> rules_;
  std::map<fs::path, ContentCache> contents_;
  int passed_ = 0;
  int failed_ = 0;
};

absl::Status TestFiles(const TestFlags& flags) {
  std::optional<v1::Ruleset> ruleset;
  if (!flags.rules.empty()) {
    ASSIGN_OR_RETURN(const auto rules, LoadRuleset(flags.rules));
    ruleset = SelfContained(*rules);
  }
  Tester tester(flags, std::move(ruleset));
  for (const fs::path& file : ScenarioFiles(flags.paths)) tester.RunFile(file);
  return tester.Conclude();
}

}  // namespace

Run DeclareTest(CLI::App& command) {
  const auto flags = std::make_shared<TestFlags>();
  command.add_option("paths", flags->paths, "Files of scenarios, or folders of them")->required();
  Flag(command, "rules", flags->rules,
       "A ruleset file, for every scenario that does not have its rules inline");
  Flag(command, "content", flags->content,
       "Where named rulesets and levels are; by default the content folder that each file is in");
  Flag(command, "filter", flags->filter, "Only the scenarios with this in their names");
  return [flags] { return TestFiles(*flags); };
}

}  // namespace hindsight
