#include "service/content/ruleset_file.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "service/base/status_macros.h"
#include "service/content/characters/character_file.h"
#include "service/content/content_folder.h"
#include "service/content/inheritance.h"
#include "service/content/tables/table.h"
#include "service/content/text.h"
#include "service/engine/rules/inert_settings.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

fs::path RealPath(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored);
}

class RulesetLoader {
 public:
  explicit RulesetLoader(const fs::path& first) : folder_(RealPath(first.parent_path())) {}

  absl::StatusOr<std::shared_ptr<const Rules>> Load(const fs::path& path,
                                                    CharacterFinder find_character,
                                                    Warnings* warnings) {
    ReadWithIncludes(path, 0);
    // Tables come last, since their lengths need the ruleset's unit.
    TableImporter importer(reader_, ruleset_, problems_);
    for (const auto& [table, file] : tables_) {
      if (!importer.Import(table, file)) has_unread_file_ = true;
    }
    // Compiling without one of the files would bury the real problem under undeclared names.
    if (has_unread_file_) return problems_.ToStatus();
    CheckEmptyOverrides(ruleset_, reader_, problems_);
    std::vector<RuleProblem> mistakes;
    std::shared_ptr<const Rules> rules = CompileRules(ruleset_, mistakes, find_character);
    for (const RuleProblem& mistake : mistakes) {
      const Location where = Locate(mistake, path);
      if (!importer.HasRefusedCell(where)) problems_.Add(where, Describe(mistake));
    }
    if (!problems_.empty()) return problems_.ToStatus();
    if (warnings != nullptr) {
      importer.WarnOfBlanks(*rules);
      for (const RuleProblem& inert : FindInertSettings(*rules)) {
        problems_.Warn(Locate(inert, path), Describe(inert));
      }
      problems_.AppendWarningsTo(warnings);
    }
    return rules;
  }

 private:
  Location Locate(const RuleProblem& problem, const fs::path& first_file) const {
    const Location* where = reader_.Locate(problem.path);
    return where != nullptr ? *where : Location{first_file.string()};
  }

  static std::string Describe(const RuleProblem& problem) {
    return absl::StrCat(problem.path, problem.path.empty() ? "" : ": ", problem.message);
  }

  void ReportUnread(const Location& where, absl::string_view message) {
    problems_.Add(where, message);
    has_unread_file_ = true;
  }

  std::optional<fs::path> Resolve(const fs::path& from, std::string name, const Location& where) {
    std::replace(name.begin(), name.end(), '\\', '/');
    const fs::path path = (from.parent_path() / name).lexically_normal();
    const fs::path inside = RealPath(path).lexically_relative(folder_);
    std::error_code ignored;
    if (inside.empty() || *inside.begin() == "..") {
      ReportUnread(where, absl::StrCat(Quoted(name), " is outside the ruleset's folder"));
    } else if (!fs::is_regular_file(path, ignored)) {
      ReportUnread(where, absl::StrCat("there is no file ", Quoted(name)));
    } else {
      return path;
    }
    return std::nullopt;
  }

  // Any other value may be set only once, but every file may repeat the same format_version.
  bool RepeatsFormatVersion(const Node::Member& member) const {
    const auto* field = FindField(*v1::Ruleset::descriptor(), member.key, false);
    return field != nullptr && field->number() == v1::Ruleset::kFormatVersionFieldNumber &&
           member.value->text == std::to_string(ruleset_.format_version());
  }

  void ReadWithIncludes(const fs::path& path, size_t depth) {
    if (!visited_.insert(RealPath(path)).second) return;
    if (depth > kDeepestNesting) {
      return ReportUnread({path.string()}, "includes nest over 64 deep");
    }
    const Node::Ptr root = LoadDocument(
        path, problems_, depth > 0 ? OnlyComments::kIsEmptyMap : OnlyComments::kIsAProblem);
    if (!root) {
      has_unread_file_ = true;
      return;
    }
    // Each file has its own includes and tables, which are no part of the ruleset.
    Node own = *root;
    Node sources{Node::Kind::kMap};
    std::erase_if(own.members, [&](const Node::Member& member) {
      const bool is_source =
          FindField(*v1::RulesetSources::descriptor(), member.key, false) != nullptr;
      if (is_source) sources.members.push_back(member);
      return is_source || RepeatsFormatVersion(member);
    });
    v1::RulesetSources listed;
    MessageReader sources_reader(problems_);
    sources_reader.Read(sources, {path.string()}, listed);
    reader_.Read(own, {path.string()}, ruleset_);

    for (int i = 0; i < listed.include_size(); ++i) {
      const Location& where = *sources_reader.Locate(absl::StrCat("include[", i, "]"));
      if (const auto included = Resolve(path, listed.include(i), where)) {
        ReadWithIncludes(*included, depth + 1);
      }
    }
    for (int i = 0; i < listed.tables_size(); ++i) {
      const Location& where = *sources_reader.Locate(absl::StrCat("tables[", i, "]"));
      const std::optional<fs::path> file = Resolve(path, listed.tables(i).file(), where);
      if (!file) continue;
      absl::StatusOr<std::string> bytes = ReadFile(*file);
      if (bytes.ok()) {
        tables_.emplace_back(listed.tables(i), TableFile{*std::move(bytes), file->string(), where});
      } else {
        ReportUnread({file->string()}, bytes.status().message());
      }
    }
  }

  const fs::path folder_;
  FileProblems problems_;
  MessageReader reader_{problems_};
  v1::Ruleset ruleset_;
  std::set<fs::path> visited_;
  std::vector<std::pair<v1::Table, TableFile>> tables_;
  bool has_unread_file_ = false;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Character>> FindCharacterNear(
    const fs::path& ruleset, const v1::PinnedCharacter& wanted) {
  if (!wanted.packed().empty()) return UnpackPinned(wanted);
  const std::string& name = wanted.name();
  std::error_code ignored;
  fs::path folder = fs::absolute(ruleset, ignored).lexically_normal().parent_path();
  while (folder.has_relative_path() && !fs::is_directory(folder / "characters", ignored)) {
    folder = folder.parent_path();
  }
  const ContentSources sources = ListCharacters(folder / "characters");
  const auto found = sources.find(absl::AsciiStrToLower(name));
  if (found == sources.end()) {
    std::vector<std::string> names;
    for (const auto& [key, source] : sources) names.push_back(source.file.stem().string());
    return absl::NotFoundError(absl::StrCat("the content folder has no character ", Quoted(name),
                                            DidYouMean(name, names)));
  }
  RETURN_IF_ERROR(found->second.fault);
  ASSIGN_OR_RETURN(LoadedCharacter loaded, LoadCharacter(found->second.file));
  return std::move(loaded.character);
}

absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         Warnings* warnings) {
  const auto find = [&](const v1::PinnedCharacter& wanted) {
    return FindCharacterNear(path, wanted);
  };
  return LoadRuleset(path, find, warnings);
}

absl::StatusOr<std::shared_ptr<const Rules>> LoadRuleset(const std::filesystem::path& path,
                                                         CharacterFinder find_character,
                                                         Warnings* warnings) {
  return RulesetLoader(path).Load(path, find_character, warnings);
}

}  // namespace hindsight
