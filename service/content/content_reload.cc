// Brings a ContentCache up to date with its folder.
#include <algorithm>
#include <thread>
#include <type_traits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/content/characters/character_file.h"
#include "service/content/content_cache.h"
#include "service/content/levels/level_cache.h"
#include "service/content/levels/level_file.h"
#include "service/content/ruleset_file.h"

namespace hindsight {
namespace {

// A copy can stall for longer than the settle time. After this long, the writer is taken to be an
// editor that merely holds the file.
constexpr std::chrono::minutes kLongestStalledWrite{1};

bool IsBeingWritten(const ContentSource& source, const FileState& files) {
  return std::chrono::system_clock::now() - files.last_changed < kLongestStalledWrite &&
         std::any_of(source.depends_on.begin(), source.depends_on.end(), IsOpenForWriting);
}

}  // namespace

class ContentCache::Reloading {
 public:
  Reloading(ContentCache& cache, Scope scope) : cache_(cache), scope_(scope) {}

  ReloadReport Run() {
    const MutexLock reloading(cache_.reload_mutex_);
    if (!CanUseFolder(cache_.folder_faults_["."], FaultOfFolder(cache_.folder_))) return report_;
    // Before the rulesets, so that none of those is due sooner than its characters.
    List<Character>(cache_.folder_faults_, "characters", ListCharacters);
    List<Rules>(cache_.folder_faults_, "rulesets", ListRulesets);
    List<Level>(cache_.folder_faults_, "levels", ListLevels);
    if (scope_ == Scope::kStart) std::this_thread::sleep_until(start_due_);
    ReadAllDue<Character>();
    ReadAllDue<Rules>();
    if (scope_ != Scope::kStart) ReadAllDue<Level>();
    Finish();
    // Last, since no match waits for this.
    for (const auto& [place, level] : to_cache_) report_.cache_fault.Update(place.Store(*level));
    return report_;
  }

 private:
  template <typename T>
  Entries<T>& EntriesOf() ABSL_EXCLUSIVE_LOCKS_REQUIRED(cache_.mutex_) {
    if constexpr (std::is_same_v<T, Rules>) {
      return cache_.rulesets_;
    } else if constexpr (std::is_same_v<T, Character>) {
      return cache_.characters_;
    } else {
      return cache_.levels_;
    }
  }

  // A folder with a fault is skipped, so what it held stays loaded if its volume is unmounted.
  bool CanUseFolder(absl::Status& last_fault, const absl::Status& fault) {
    const bool is_new = last_fault != fault;
    last_fault = fault;
    if (fault.ok()) return true;
    ++report_.broken;
    if (is_new || scope_ == Scope::kEverything) report_.failures.push_back(fault);
    return false;
  }

  template <typename T>
  bool HasAny() {
    const MutexLock lock(cache_.mutex_);
    return !EntriesOf<T>().empty();
  }

  // Notes which files have come, gone or changed.
  template <typename T>
  void List(std::map<std::string, absl::Status>& folder_faults, const std::string& subfolder,
            ContentSources (*list)(const std::filesystem::path&)) {
    const std::filesystem::path folder = cache_.folder_ / subfolder;
    if (!CanUseFolder(folder_faults[subfolder], FaultOfSubfolder(folder, HasAny<T>()))) return;
    const ContentSources sources = list(folder);
    // Rulesets all depend on the same.
    std::map<std::vector<std::filesystem::path>, FileState> states;
    for (const auto& [key, source] : sources) {
      if (!states.contains(source.depends_on)) {
        states[source.depends_on] = StateOf(source.depends_on);
      }
    }

    const MutexLock lock(cache_.mutex_);
    cache_.has_folder_ = true;
    Entries<T>& entries = EntriesOf<T>();
    for (auto entry = entries.begin(); entry != entries.end();) {
      if (sources.contains(entry->first)) {
        ++entry;
        continue;
      }
      Retire(entry->second.good.value);
      entry = entries.erase(entry);
      ++report_.removed;
    }
    for (const auto& [key, source] : sources) {
      Entry<T>& entry = entries[key];
      const FileState& files = states.at(source.depends_on);
      if (scope_ == Scope::kEverything) {
        entry.read_at = Clock::now();
      } else if (files.fingerprint != entry.files.fingerprint || entry.source.file.empty()) {
        entry.read_at = Clock::now() + TimeToSettle<T>(files);
      }
      if (!std::is_same_v<T, Level>) {
        start_due_ = std::max(start_due_, entry.read_at.value_or(start_due_));
      }
      entry.source = source;
      entry.files = files;
    }
  }

  // A file's own time is trusted only at the start, since another machine's clock may have set it.
  template <typename T>
  Clock::duration TimeToSettle(const FileState& files) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(cache_.mutex_) {
    constexpr int kDivisorAtStart = 10;
    Clock::duration settle_time = cache_.options_.settle_time;
    if (!std::is_same_v<T, Level> && scope_ == Scope::kStart) settle_time /= kDivisorAtStart;
    if (cache_.has_loaded_) return settle_time;
    const Clock::duration age = std::chrono::system_clock::now() - files.last_changed;
    return std::clamp(settle_time - age, {}, settle_time);
  }

  // A copy of the entry to read next, with its key.
  template <typename T>
  std::optional<std::pair<std::string, Entry<T>>> NextDue(const std::set<std::string>& tried) {
    const auto order = [](const Entry<T>& entry) {
      return std::pair(!entry.is_awaited, entry.files.bytes);
    };
    const MutexLock lock(cache_.mutex_);
    std::optional<std::pair<std::string, Entry<T>>> next;
    if (cache_.is_stopped_) return next;
    for (const auto& [key, entry] : EntriesOf<T>()) {
      if (!entry.read_at || *entry.read_at > Clock::now() || tried.contains(key)) continue;
      if (!next || order(entry) < order(next->second)) next.emplace(key, entry);
    }
    return next;
  }

  template <typename T>
  void ReadAllDue() {
    std::set<std::string> tried;
    while (const auto next = NextDue<T>(tried)) {
      tried.insert(next->first);
      Read(next->first, next->second);
    }
  }

  template <typename T>
  void Read(const std::string& key, const Entry<T>& entry) {
    const ContentSource& source = entry.source;
    if (!std::is_same_v<T, Rules> && IsBeingWritten(source, entry.files)) return PutOff(source);
    bool must_wait = false;
    const absl::StatusOr<std::shared_ptr<const T>> loaded = Load<T>(source, must_wait);
    if (must_wait) return PutOff(source);
    if (StateOf(source.depends_on).fingerprint != entry.files.fingerprint) return PutOff(source);

    const std::string name = source.file.stem().string();
    if (loaded.ok()) Announce(name, **loaded);
    Publish(key, name, loaded);
    cache_.changed_.notify_all();
  }

  // `must_wait` is set for a ruleset whose character has still to be read.
  template <typename T>
  absl::StatusOr<std::shared_ptr<const T>> Load(const ContentSource& source, bool& must_wait) {
    RETURN_IF_ERROR(source.fault);
    if constexpr (std::is_same_v<T, Character>) return LoadShared(source.file);
    if constexpr (std::is_same_v<T, Level>) return LoadThroughCache(source.file);
    if constexpr (std::is_same_v<T, Rules>) {
      const auto find = [&](const v1::PinnedCharacter& wanted) {
        must_wait = must_wait || IsStillToBeRead(wanted.name());
        return cache_.FindCharacter(wanted, Patience());
      };
      return LoadRuleset(source.file, find, &report_.warnings);
    }
  }

  template <typename T>
  void Announce(const std::string& name, const T& value) const {
    const ContentOptions& options = cache_.options_;
    const auto& listener = std::get<const std::function<void(const std::string&, const T&)>&>(
        std::tie(options.on_ruleset, options.on_level, options.on_character));
    if (listener) listener(name, value);
  }

  bool IsStillToBeRead(const std::string& character) {
    const MutexLock lock(cache_.mutex_);
    const auto found = cache_.characters_.find(absl::AsciiStrToLower(character));
    return found != cache_.characters_.end() && found->second.read_at.has_value();
  }

  absl::StatusOr<std::shared_ptr<const Character>> LoadShared(const std::filesystem::path& file) {
    ASSIGN_OR_RETURN(LoadedCharacter loaded, LoadCharacter(file));
    return cache_.shared_characters_.Share(std::move(loaded.character));
  }

  absl::StatusOr<std::shared_ptr<const Level>> LoadThroughCache(const std::filesystem::path& mesh) {
    const CachedLevel place(cache_.options_.level_cache, mesh);
    if (scope_ != Scope::kEverything) {
      if (std::shared_ptr<const Level> level = place.Load()) return level;
    }
    absl::StatusOr<std::shared_ptr<const Level>> level = LoadLevel(mesh, &report_.warnings);
    if (level.ok()) to_cache_.emplace_back(place, *level);
    return level;
  }

  // With no thread to try again, the caller must hear of it.
  void PutOff(const ContentSource& source) {
    if (cache_.options_.settle_time.count() > 0) return;
    ++report_.broken;
    report_.failures.push_back(
        absl::UnavailableError(source.file.string() + " is still being written"));
  }

  template <typename T>
  void Publish(const std::string& key, const std::string& name,
               const absl::StatusOr<std::shared_ptr<const T>>& loaded) {
    const MutexLock lock(cache_.mutex_);
    Entry<T>& entry = EntriesOf<T>().at(key);
    entry.read_at.reset();
    entry.is_awaited = false;
    entry.fault = loaded.status();
    if (!loaded.ok()) {
      report_.failures.push_back(loaded.status());
      return;
    }
    ++report_.loaded;
    entry.good.name = name;
    std::shared_ptr<const T> value = *loaded;
    if constexpr (std::is_same_v<T, Level>) {
      // Matches may be on an equal one, and it must not be in memory twice.
      if (auto same = cache_.LevelWithHash(value->hash())) value = std::move(same);
    }
    if (value != entry.good.value) Retire(entry.good.value);
    entry.good.value = std::move(value);
  }

  // A match brings its own rules when it resumes, but needs its level, and perhaps its characters.
  void Retire(const std::shared_ptr<const Rules>& /*rules*/) {}
  void Retire(const std::shared_ptr<const Character>& character)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(cache_.mutex_) {
    // So that an afternoon of exports does not fill the memory.
    constexpr size_t kMostKept = 16;
    auto& replaced = cache_.replaced_characters_;
    if (!character) return;
    if (replaced.size() == kMostKept) replaced.erase(replaced.begin());
    replaced.push_back({character, Clock::now() + cache_.options_.keep_replaced_levels});
  }
  void Retire(const std::shared_ptr<const Level>& level)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(cache_.mutex_) {
    if (!level) return;
    to_free_.push_back(level);
    if (!cache_.used_hashes_.contains(level->hash())) return;
    cache_.replaced_levels_.push_back({level, Clock::now() + cache_.options_.keep_replaced_levels});
  }

  template <typename T>
  void Tally() ABSL_EXCLUSIVE_LOCKS_REQUIRED(cache_.mutex_) {
    for (const auto& [key, entry] : EntriesOf<T>()) {
      if (!entry.fault.ok()) ++report_.broken;
      if (entry.read_at) ++report_.pending;
    }
  }

  void Finish() {
    {
      const MutexLock lock(cache_.mutex_);
      cache_.has_loaded_ = true;
      Tally<Rules>();
      Tally<Level>();
      Tally<Character>();
      std::erase_if(cache_.replaced_characters_,
                    [](const Replaced<Character>& old) { return old.until <= Clock::now(); });
      std::erase_if(cache_.replaced_levels_, [&](const Replaced<Level>& old) {
        if (old.until > Clock::now()) return false;
        to_free_.push_back(old.value);
        return true;
      });
      for (const std::shared_ptr<const Level>& level : to_free_) {
        if (!cache_.LevelWithHash(level->hash())) cache_.used_hashes_.erase(level->hash());
      }
    }
    // For a lookup whose file has gone.
    cache_.changed_.notify_all();
  }

  ContentCache& cache_;
  const Scope scope_;
  ReloadReport report_;
  // When all that a start waits for can be read.
  Clock::time_point start_due_;
  std::vector<std::pair<CachedLevel, std::shared_ptr<const Level>>> to_cache_;
  // Held until the end, so that a large one is not freed under the lock.
  std::vector<std::shared_ptr<const Level>> to_free_;
};

ContentCache::ReloadReport ContentCache::Reload(Scope scope) {
  shared_levels_.Prune();
  if (folder_.empty()) return {};
  return Reloading(*this, scope).Run();
}

}  // namespace hindsight
