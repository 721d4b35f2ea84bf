// Every snippet of docs/cookbook.md works as it stands.
#include "absl/strings/str_split.h"
#include "hindsight/v1/frame.pb.h"
#include "service/content/ruleset_file.h"
#include "service/content/text.h"
#include "service/engine/rules/inert_settings.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

std::vector<std::string> SnippetsOfCookbook() {
  const std::vector<std::string> pieces =
      absl::StrSplit(Must(ReadFile(kSourceDir / "docs/cookbook.md")), "```");
  std::vector<std::string> snippets;
  for (size_t i = 1; i < pieces.size(); i += 2) {
    absl::string_view snippet = pieces[i];
    EXPECT_TRUE(absl::ConsumePrefix(&snippet, "yaml\n")) << snippet;
    snippets.emplace_back(snippet);
  }
  return snippets;
}

TEST(Cookbook, EachSnippetLoadsAloneAndHasNoSettingThatDoesNothing) {
  const ScratchFolder folder;
  int rulesets = 0;
  for (const std::string& snippet : SnippetsOfCookbook()) {
    SCOPED_TRACE(snippet);
    if (absl::StartsWith(snippet, "commands:")) {
      EXPECT_GT(FromYaml<v1::Frame>(snippet).commands_size(), 0);
      continue;
    }
    const auto rules = LoadRuleset(folder.Write("snippet.yaml", snippet));
    ASSERT_OK(rules.status());
    for (const RuleProblem& setting : FindInertSettings(**rules)) {
      ADD_FAILURE() << setting.path << ": " << setting.message;
    }
    ++rulesets;
  }
  EXPECT_GE(rulesets, 25);
}

}  // namespace
}  // namespace hindsight
