#include "service/content/content_cache.h"

#include <sys/stat.h>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/base/assert.h"
#include "service/base/hash.h"
#include "service/base/status_macros.h"
#include "service/content/level_file.h"
#include "service/content/level_wire.h"
#include "service/content/ruleset_file.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

// Sorted. Hidden names are skipped: they are editors' scratch files or a ConfigMap's internals.
std::vector<fs::path> VisibleIn(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    if (!it->path().filename().string().starts_with('.')) paths.push_back(it->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

absl::Status FaultOfFolder(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder, ignored)
             ? absl::OkStatus()
             : absl::NotFoundError(folder.string() + " is not a folder");
}

// Why `rulesets/` or `levels/` cannot be used, if so. One that has never held anything may be
// absent.
absl::Status FaultOfSubfolder(const fs::path& folder, bool had_files) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (!error) return absl::OkStatus();
  if (had_files || error != std::errc::no_such_file_or_directory) {
    return absl::NotFoundError(
        absl::StrCat(folder.string(), " cannot be listed: ", error.message(),
                     had_files ? "; what it held stays in use until it is back, even empty" : ""));
  }
  for (const fs::path& other : VisibleIn(folder.parent_path())) {
    if (other != folder &&
        absl::EqualsIgnoreCase(other.filename().string(), folder.filename().string())) {
      return absl::NotFoundError(absl::StrCat(other.string(), " must be named in lower case"));
    }
  }
  return absl::OkStatus();
}

// Links are followed, so swapping a ConfigMap's data folder changes it.
uint64_t Fingerprint(const fs::path& path, int depth = 0) {
  constexpr int kDeepestFolder = 8;
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return 0;
  Hasher hasher;
  hasher.Add(path.native());
  if (!S_ISDIR(info.st_mode)) {
    return hasher.Add(info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec).value();
  }
  if (depth < kDeepestFolder) {
    for (const fs::path& inner : VisibleIn(path)) hasher.Add(Fingerprint(inner, depth + 1));
  }
  return hasher.value();
}

bool HasExtension(const fs::path& path, absl::string_view extension) {
  return absl::EqualsIgnoreCase(path.extension().string(), extension);
}
bool IsYamlFile(const fs::path& path) {
  return HasExtension(path, ".yaml") || HasExtension(path, ".yml");
}
bool IsRulesetFile(const fs::path& path) { return IsYamlFile(path) || HasExtension(path, ".json"); }

// A .yaml with no mesh of its name counts as a broken level. Otherwise a misnamed one would go
// unnoticed, and its mesh would load unscaled.
bool IsLevelFile(const fs::path& path) {
  return IsMeshFile(path) || (IsYamlFile(path) && !MeshBeside(path));
}
absl::StatusOr<std::shared_ptr<const Level>> LoadLevelFile(const fs::path& path) {
  if (IsMeshFile(path)) return LoadLevel(path);
  return absl::InvalidArgumentError(absl::StrCat(
      path.string(), ": no mesh has its name; the settings of NAME.obj go in NAME.yaml"));
}

template <typename T>
struct ContentKind {
  bool (*is_file)(const fs::path&);
  absl::StatusOr<std::shared_ptr<const T>> (*load)(const fs::path&);
  // Covers everything that one file's contents depend on.
  absl::FunctionRef<uint64_t(const fs::path&)> fingerprint;
};

template <typename T>
absl::StatusOr<std::shared_ptr<const T>> LoadNamed(const ContentKind<T>& kind,
                                                   const std::vector<fs::path>& paths) {
  HINDSIGHT_ASSERT(!paths.empty());
  const std::string first = paths.front().string();
  if (paths.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(first, " and ", paths[1].string(), " have one name"));
  }
  // No match could ask for it, and Prometheus refuses a whole scrape for one such label.
  if (!DecodeText(" " + paths.front().stem().string()).ok()) {
    return absl::InvalidArgumentError(absl::StrCat(first, ": its name is not UTF-8; rename it"));
  }
  return kind.load(paths.front());
}

template <typename T>
ContentCache::ByName<T> ReloadFolder(const ContentCache::ByName<T>& old, const fs::path& folder,
                                     const ContentKind<T>& kind, bool everything,
                                     ContentCache::ReloadReport& report) {
  std::map<std::string, std::vector<fs::path>> files;
  for (const fs::path& path : VisibleIn(folder)) {
    if (kind.is_file(path)) files[absl::AsciiStrToLower(path.stem().string())].push_back(path);
  }
  ContentCache::ByName<T> entries;
  for (const auto& [key, paths] : files) {
    ContentCache::Entry<T>& entry = entries[key];
    if (old.contains(key)) entry = old.at(key);
    const uint64_t fingerprint = kind.fingerprint(paths.front()) + paths.size();
    if (everything || entry.fingerprint != fingerprint) {
      entry.fingerprint = fingerprint;
      entry.name = paths.front().stem().string();
      const auto loaded = LoadNamed(kind, paths);
      entry.fault = loaded.status();
      if (loaded.ok()) {
        entry.value = *loaded;
        ++report.loaded;
      } else {
        report.failures.push_back(loaded.status());
      }
    }
    if (!entry.fault.ok()) ++report.broken;
  }
  for (const auto& [key, entry] : old) {
    if (!entries.contains(key)) ++report.removed;
  }
  return entries;
}

template <typename T>
absl::StatusOr<ContentCache::Entry<T>> FindIn(const ContentCache::ByName<T>& entries,
                                              absl::string_view kind, const std::string& name,
                                              bool has_folder) {
  const auto found = entries.find(absl::AsciiStrToLower(name));
  if (found != entries.end()) {
    if (found->second.value) return found->second;
    return found->second.fault;
  }
  if (!has_folder) {
    return absl::NotFoundError(
        absl::StrCat("there is no content folder, and so no ", kind, " ", Quoted(name)));
  }
  std::vector<std::string> names;
  for (const auto& [key, entry] : entries) names.push_back(entry.name);
  return absl::NotFoundError(
      absl::StrCat("the content folder has no ", kind, " ", Quoted(name), DidYouMean(name, names)));
}

}  // namespace

// A folder with a fault is skipped, so what it held stays loaded if its volume is unmounted.
bool ContentCache::CanUseFolder(const std::string& name, const absl::Status& fault, bool everything,
                                ReloadReport& report) {
  const bool is_new = folder_faults_[name] != fault;
  folder_faults_[name] = fault;
  if (fault.ok()) return true;
  ++report.broken;
  if (is_new || everything) report.failures.push_back(fault);
  return false;
}

ContentCache::ReloadReport ContentCache::Reload(bool everything) {
  ReloadReport report;
  if (folder_.empty()) return report;
  const MutexLock reloading(reload_mutex_);
  if (!CanUseFolder(".", FaultOfFolder(folder_), everything, report)) return report;

  // A ruleset may include any file in the folder, so any change reloads them all. That is quick.
  const uint64_t all_rules = Fingerprint(folder_ / "rulesets");
  const auto ruleset_fingerprint = [&](const fs::path&) { return all_rules; };
  const auto level_fingerprint = [](const fs::path& path) {
    Hasher hasher(Fingerprint(path));
    if (const auto beside = FilesBeside(path, {".yaml", ".yml", ".bin"}); beside.ok()) {
      for (const fs::path& file : *beside) hasher.Add(Fingerprint(file));
    }
    return hasher.value();
  };
  ByName<Rules> rulesets = this->rulesets();
  ByName<Level> levels = this->levels();
  const fs::path rules_folder = folder_ / "rulesets";
  const fs::path level_folder = folder_ / "levels";
  if (CanUseFolder("rulesets", FaultOfSubfolder(rules_folder, !rulesets.empty()), everything,
                   report)) {
    const ContentKind<Rules> kind{IsRulesetFile, LoadRuleset, ruleset_fingerprint};
    rulesets = ReloadFolder(rulesets, rules_folder, kind, everything, report);
  }
  if (CanUseFolder("levels", FaultOfSubfolder(level_folder, !levels.empty()), everything, report)) {
    const ContentKind<Level> kind{IsLevelFile, LoadLevelFile, level_fingerprint};
    levels = ReloadFolder(levels, level_folder, kind, everything, report);
  }

  const auto now = std::chrono::steady_clock::now();
  const MutexLock lock(mutex_);
  std::erase_if(replaced_levels_, [&](const ReplacedLevel& old) { return old.until <= now; });
  for (const auto& [key, old] : levels_) {
    const auto current = levels.find(key);
    if (old.value &&
        (current == levels.end() || current->second.value->hash() != old.value->hash())) {
      replaced_levels_.push_back({old.value, now + keep_replaced_levels_});
    }
  }
  has_folder_ = true;
  rulesets_.swap(rulesets);
  levels_.swap(levels);
  return report;
}

absl::StatusOr<ContentCache::Entry<Rules>> ContentCache::FindRuleset(
    const std::string& name) const {
  const MutexLock lock(mutex_);
  return FindIn(rulesets_, "ruleset", name, has_folder_);
}

absl::StatusOr<std::shared_ptr<const Level>> ContentCache::FindLevel(const std::string& name,
                                                                     uint64_t hash) const {
  const MutexLock lock(mutex_);
  if (hash == 0) {
    ASSIGN_OR_RETURN(const Entry<Level> entry, FindIn(levels_, "level", name, has_folder_));
    return entry.value;
  }
  for (const auto& [key, entry] : levels_) {
    if (entry.value && entry.value->hash() == hash) return entry.value;
  }
  for (const ReplacedLevel& old : replaced_levels_) {
    if (old.level->hash() == hash) return old.level;
  }
  return absl::NotFoundError(absl::StrFormat(
      "this server has no version of the level %s with the hash %016x", Quoted(name), hash));
}

absl::StatusOr<std::shared_ptr<const Level>> ContentCache::InlineLevel(const v1::Level& wire) {
  // The key is the level itself, so no client can pass its level off as another's.
  std::string key = wire.SerializeAsString();
  {
    const MutexLock lock(mutex_);
    std::erase_if(inline_levels_, [](const auto& entry) { return entry.second.expired(); });
    if (const auto found = inline_levels_.find(key); found != inline_levels_.end()) {
      if (std::shared_ptr<const Level> level = found->second.lock()) return level;
    }
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Level> level, BuildLevel(wire));
  const MutexLock lock(mutex_);
  inline_levels_[std::move(key)] = level;
  return level;
}

ContentCache::ByName<Rules> ContentCache::rulesets() const {
  const MutexLock lock(mutex_);
  return rulesets_;
}

ContentCache::ByName<Level> ContentCache::levels() const {
  const MutexLock lock(mutex_);
  return levels_;
}

}  // namespace hindsight
