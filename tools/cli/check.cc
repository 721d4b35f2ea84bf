#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "service/content/json_schema.h"
#include "service/content/level_file.h"
#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"

namespace hindsight {
namespace {

struct CheckFlags {
  std::string path;
  bool json = false;
};

absl::Status CheckFolder(std::filesystem::path folder) {
  folder = std::filesystem::absolute(folder / "").lexically_normal().parent_path();
  if (folder.filename() == "rulesets" || folder.filename() == "levels") {
    folder = folder.parent_path();
  }
  int rulesets = 0;
  ContentCache content(std::filesystem::proximate(folder),
                       {.on_ruleset = [&](const std::string&, const Rules&) { ++rulesets; }});
  const ContentCache::ReloadReport report = content.Reload();
  if (report.loaded + report.broken == 0) {
    return absl::NotFoundError(
        absl::StrCat(folder.string(), " has nothing in rulesets/ or levels/"));
  }
  if (report.failures.empty()) {
    std::cout << "OK: " << rulesets << " rulesets, " << report.loaded - rulesets << " levels\n";
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrJoin(report.failures, "\n", [](std::string* out, const absl::Status& failure) {
        absl::StrAppend(out, failure.message());
      }));
}

absl::Status Check(const CheckFlags& flags) {
  const bool is_folder = std::filesystem::is_directory(flags.path);
  const bool in_levels = std::filesystem::absolute(flags.path).parent_path().filename() == "levels";
  const std::filesystem::path mesh = in_levels && !IsMeshFile(flags.path)
                                         ? MeshBeside(flags.path).value_or(flags.path)
                                         : std::filesystem::path(flags.path);
  if (IsMeshFile(mesh) && absl::EndsWithIgnoreCase(flags.path, ".json")) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.path, " is never read; the settings of NAME.obj go in NAME.yaml"));
  }
  if (flags.json && (is_folder || IsMeshFile(mesh))) {
    return absl::InvalidArgumentError("--json needs one ruleset file");
  }
  if (is_folder) return CheckFolder(flags.path);
  if (IsMeshFile(mesh)) {
    ASSIGN_OR_RETURN(const auto level, LoadLevel(mesh));
    std::cout << absl::StrFormat("OK: %d triangles, hash %016x\n", level->geometry().faces.size(),
                                 level->hash());
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto rules, LoadRuleset(flags.path));
  if (flags.json) return PrintJson(rules->source);
  std::cout << absl::StrFormat("OK: %d archetypes, %d items, %d effects, %d actions\n",
                               rules->archetypes.size(), rules->items.size(),
                               rules->source.effects_size(), rules->actions.size());
  return absl::OkStatus();
}

}  // namespace

Run DeclareCheck(CLI::App& command) {
  const auto flags = std::make_shared<CheckFlags>();
  command.add_option("path", flags->path, "A ruleset, a mesh, or a content folder")->required();
  Flag(command, "json", flags->json,
       "Print the ruleset with its includes and tables filled in, ready to send inline");
  return [flags] { return Check(*flags); };
}

Run DeclareSchema(CLI::App& /*command*/) {
  return [] {
    std::cout << RulesetJsonSchema();
    return absl::OkStatus();
  };
}

}  // namespace hindsight
