#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/base/mutex.h"
#include "service/content/characters/shared_characters.h"
#include "service/content/content_folder.h"
#include "service/content/file_state.h"
#include "service/content/levels/shared_levels.h"
#include "service/content/problems.h"
#include "service/engine/level/level.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

struct ContentOptions {
  // For a level that some match has used, since one that none has is freed as soon as it is
  // replaced. Characters are kept as long.
  std::chrono::seconds keep_replaced_levels = std::chrono::hours(2);
  // A file is read only once it has not changed for this long. Above 0, some thread must keep
  // calling Reload, since a lookup waits for a file that has still to be read.
  std::chrono::milliseconds settle_time{0};
  // As in level_cache.h. Empty for none.
  std::filesystem::path level_cache;
  // Hears of each ruleset before any lookup can find it.
  std::function<void(const std::string& name, const Rules&)> on_ruleset;
  // The same for levels and characters.
  std::function<void(const std::string& name, const Level&)> on_level;
  std::function<void(const std::string& name, const Character&)> on_character;
};

// The rulesets, levels and characters of one content folder, by name. A name is only ever looked up
// among the files already listed, so none can reach outside the folder. Any thread may call any
// method.
class ContentCache {
 public:
  template <typename T>
  struct Named {
    // As the file spells it.
    std::string name;
    std::shared_ptr<const T> value;
  };

  struct ReloadReport {
    int loaded = 0;
    int removed = 0;
    std::vector<absl::Status> failures;
    // Of the files that loaded. A level that came from the level cache has none.
    Warnings warnings;
    // Files that do not load as they stand, whether or not they changed this time.
    int broken = 0;
    // Files that have still to be read.
    int pending = 0;
    // Why a level could not be kept in the level cache, if so.
    absl::Status cache_fault;
  };

  enum class Scope {
    kChanged,
    // Without waiting for the settle time, and past the level cache.
    kEverything,
    // For a server that is about to listen. Levels are only listed. Rulesets and characters, which
    // are quick to copy, get a tenth of the settle time, and it waits for that.
    kStart,
  };

  // An empty path is a cache with nothing in it. Nothing is read until Reload.
  explicit ContentCache(std::filesystem::path folder = {}, ContentOptions options = {})
      : folder_(std::move(folder)), options_(std::move(options)) {}

  // Each file can be found as soon as it has been read: first those that a lookup is waiting for,
  // then the smallest. A broken one keeps its last good version.
  ReloadReport Reload(Scope scope = Scope::kChanged);
  // For a shutdown: no lookup waits, and a reload stops at the next file.
  void Stop();

  // How long a lookup may wait. A file that takes longer than this is being written without end.
  using Patience = std::chrono::milliseconds;
  static constexpr Patience kFullPatience = std::chrono::minutes(2);

  // NOT_FOUND, INVALID_ARGUMENT for one that is broken and has never loaded, or UNAVAILABLE for one
  // that has still to be read.
  absl::StatusOr<Named<Rules>> FindRuleset(const std::string& name,
                                           Patience patience = kFullPatience);
  // With a hash that is not 0, the version that has it, even if it has been replaced lately.
  absl::StatusOr<std::shared_ptr<const Level>> FindLevel(const std::string& name, uint64_t hash,
                                                         Patience patience = kFullPatience);

  // A CharacterFinder. With a hash, it finds a version that has been replaced lately too.
  absl::StatusOr<std::shared_ptr<const Character>> FindCharacter(const v1::PinnedCharacter& wanted,
                                                                 Patience patience = kFullPatience);

  // These two never wait. Each gives nothing for a name that has not loaded.
  std::string SpellingOfRuleset(const std::string& name) const;
  size_t PrimitivesOfLevel(const std::string& name) const;

  SharedLevels& shared_levels() { return shared_levels_; }

 private:
  using Clock = std::chrono::steady_clock;

  template <typename T>
  struct Entry {
    // The last good version. Its value is null if there has never been one.
    Named<T> good;
    // Why the file did not load when it was last read.
    absl::Status fault;
    // As they were when last listed.
    ContentSource source;
    FileState files;
    // Set while the files differ from those last read.
    std::optional<Clock::time_point> read_at;
    bool is_awaited = false;
  };
  template <typename T>
  using Entries = std::map<std::string, Entry<T>>;

  template <typename T>
  struct Replaced {
    std::shared_ptr<const T> value;
    Clock::time_point until;
  };

  // One call of Reload.
  class Reloading;

  // Waits until `is_enough` or the entry has been read. Null if there is no such entry.
  template <typename T>
  const Entry<T>* Await(MutexLock& lock, Entries<T>& entries, const std::string& name,
                        Patience patience, absl::FunctionRef<bool(const Entry<T>&)> is_enough)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  template <typename T>
  absl::StatusOr<Named<T>> Find(MutexLock& lock, Entries<T>& entries, absl::string_view kind,
                                const std::string& name, Patience patience)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // The newest if `hash` is 0.
  template <typename T>
  absl::StatusOr<std::shared_ptr<const T>> FindVersion(MutexLock& lock, Entries<T>& entries,
                                                       const std::vector<Replaced<T>>& replaced,
                                                       absl::string_view kind,
                                                       const std::string& name, uint64_t hash,
                                                       Patience patience)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  template <typename T>
  static std::shared_ptr<const T> WithHash(const Entries<T>& entries,
                                           const std::vector<Replaced<T>>& replaced,
                                           uint64_t hash) {
    for (const auto& [key, entry] : entries) {
      if (entry.good.value && entry.good.value->hash() == hash) return entry.good.value;
    }
    for (const Replaced<T>& old : replaced) {
      if (old.value->hash() == hash) return old.value;
    }
    return nullptr;
  }
  std::shared_ptr<const Level> LevelWithHash(uint64_t hash) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return WithHash(levels_, replaced_levels_, hash);
  }

  const std::filesystem::path folder_;
  const ContentOptions options_;
  SharedLevels shared_levels_;
  SharedCharacters shared_characters_;

  // Held while files are read. `mutex_` is not, so a reload never delays a match's setup.
  Mutex reload_mutex_;
  // By folder, so that each is reported once.
  std::map<std::string, absl::Status> folder_faults_ ABSL_GUARDED_BY(reload_mutex_);

  mutable Mutex mutex_;
  std::condition_variable changed_;
  // Whether any reload has found the content folder, and whether one has then finished.
  bool has_folder_ ABSL_GUARDED_BY(mutex_) = false;
  bool has_loaded_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_stopped_ ABSL_GUARDED_BY(mutex_) = false;
  Entries<Rules> rulesets_ ABSL_GUARDED_BY(mutex_);
  Entries<Level> levels_ ABSL_GUARDED_BY(mutex_);
  Entries<Character> characters_ ABSL_GUARDED_BY(mutex_);
  std::vector<Replaced<Character>> replaced_characters_ ABSL_GUARDED_BY(mutex_);
  std::vector<Replaced<Level>> replaced_levels_ ABSL_GUARDED_BY(mutex_);
  // Of the levels above that a lookup has found.
  std::set<uint64_t> used_hashes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
