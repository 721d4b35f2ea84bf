#include <iostream>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "service/content/characters/character_file.h"
#include "service/content/document.h"
#include "service/content/json_schema.h"
#include "service/content/levels/level_file.h"
#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"
#include "tools/cli/level_summary.h"

namespace hindsight {
namespace {

struct CheckFlags {
  std::string path;
  bool json = false;
  bool strict = false;
};

std::string SummaryOf(const Character& character) {
  return absl::StrFormat("%d joints, %d clips, %d kB, hash %016x\n", character.joints().size(),
                         character.clips().size(), (character.packed().size() + 999) / 1000,
                         character.hash());
}

// Each of these returns what to print if all is well.
absl::StatusOr<std::string> CheckFolder(std::filesystem::path folder, Warnings& warnings) {
  folder = std::filesystem::absolute(folder / "").lexically_normal().parent_path();
  if (folder.filename() == "rulesets" || folder.filename() == "levels" ||
      folder.filename() == "characters") {
    folder = folder.parent_path();
  }
  int rulesets = 0;
  std::map<std::string, std::string> levels;
  std::map<std::string, std::string> characters;
  const auto on_character = [&](const std::string& name, const Character& character) {
    characters[name] = SummaryOf(character);
  };
  const ContentOptions options{
      .on_ruleset = [&](const std::string&, const Rules&) { ++rulesets; },
      .on_level = [&](const std::string& name,
                      const Level& level) { levels[name] = SummaryOf(level); },
      .on_character = on_character};
  RETURN_IF_ERROR(LoadContentFolder(folder, options, warnings));
  std::string text = absl::StrCat("OK: ", rulesets, " rulesets, ", levels.size(), " levels\n");
  for (const auto& [name, summary] : levels) absl::StrAppend(&text, Quoted(name), ": ", summary);
  for (const auto& [name, summary] : characters) {
    absl::StrAppend(&text, "Character ", Quoted(name), ": ", summary);
  }
  return text;
}

absl::StatusOr<std::string> CheckLevel(const std::filesystem::path& path, Warnings& warnings) {
  ASSIGN_OR_RETURN(const auto level, LoadLevel(path, &warnings));
  return "OK: " + SummaryOf(*level);
}

absl::StatusOr<std::string> CheckCharacter(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const LoadedCharacter loaded, LoadCharacter(MeshBeside(path).value_or(path)));
  std::string text = "OK: " + SummaryOf(*loaded.character);
  absl::StrAppend(&text, "Joints, each with its parent:\n");
  const std::vector<Joint>& joints = loaded.character->joints();
  for (const Joint& joint : joints) {
    absl::StrAppend(
        &text, "  ", Quoted(joint.name),
        joint.parent == Joint::kNoParent ? "" : " < " + Quoted(joints[joint.parent].name), "\n");
  }
  absl::StrAppend(&text, "Clips:\n");
  for (const Clip& clip : loaded.character->clips()) {
    absl::StrAppendFormat(&text, "  %s: %.3f s\n", Quoted(clip.name()), clip.duration());
  }
  return text;
}

absl::StatusOr<std::string> CheckRuleset(const CheckFlags& flags, Warnings& warnings) {
  ASSIGN_OR_RETURN(const auto rules, LoadRuleset(flags.path, &warnings));
  if (flags.json) return ToJson(SelfContained(*rules), JsonLayout::kIndented);
  return absl::StrFormat("OK: %d archetypes, %d items, %d effects, %d actions\n",
                         rules->archetypes.size(), rules->items.size(),
                         rules->source.effects_size(), rules->actions.size());
}

bool HasHeightmaps(const std::filesystem::path& path) {
  FileProblems ignored;
  const Node::Ptr root =
      std::filesystem::is_regular_file(path) ? LoadDocument(path, ignored) : nullptr;
  return root && root->Find("heightmaps") != nullptr;
}

absl::StatusOr<std::string> CheckPath(const CheckFlags& flags, Warnings& warnings) {
  const bool is_folder = std::filesystem::is_directory(flags.path);
  const std::filesystem::path parent =
      std::filesystem::absolute(flags.path).parent_path().filename();
  if (parent == "characters" && !is_folder && !flags.json) return CheckCharacter(flags.path);
  const bool in_levels = parent == "levels";
  const bool has_geometry = IsMeshFile(flags.path) || IsPackedLevelFile(flags.path);
  const bool is_level = has_geometry || in_levels || HasHeightmaps(flags.path);
  const std::filesystem::path level = is_level && !has_geometry
                                          ? MeshBeside(flags.path).value_or(flags.path)
                                          : std::filesystem::path(flags.path);
  if (IsMeshFile(level) && absl::EndsWithIgnoreCase(flags.path, ".json")) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.path, " is never read; the settings of NAME.obj go in NAME.yaml"));
  }
  if (flags.json && (is_folder || is_level)) {
    return absl::InvalidArgumentError("--json needs one ruleset file");
  }
  if (is_folder) return CheckFolder(flags.path, warnings);
  return is_level ? CheckLevel(level, warnings) : CheckRuleset(flags, warnings);
}

absl::Status Check(const CheckFlags& flags) {
  Warnings warnings;
  const absl::StatusOr<std::string> text = CheckPath(flags, warnings);
  for (const std::string& warning : warnings) std::cerr << warning << '\n';
  RETURN_IF_ERROR(text.status());
  if (flags.strict && !warnings.empty()) {
    return absl::InvalidArgumentError("--strict allows no warnings");
  }
  std::cout << *text;
  return absl::OkStatus();
}

}  // namespace

Run DeclareCheck(CLI::App& command) {
  const auto flags = std::make_shared<CheckFlags>();
  command.add_option("path", flags->path, "A ruleset, a level, a character, or a content folder")
      ->required();
  Flag(
      command, "json", flags->json,
      "Print the ruleset with its includes, tables and characters filled in, ready to send inline");
  Flag(command, "strict", flags->strict, "Treat warnings as errors");
  return [flags] { return Check(*flags); };
}

Run DeclareSchema(CLI::App& /*command*/) {
  return [] {
    std::cout << RulesetJsonSchema();
    return absl::OkStatus();
  };
}

}  // namespace hindsight
