#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hindsight/v1/geometry.pb.h"
#include "service/base/mutex.h"
#include "service/engine/level/level.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// The rulesets and levels of one content folder, by name. A name is only ever looked up among the
// files already loaded, so none can reach outside the folder. Any thread may call any method.
class ContentCache {
 public:
  template <typename T>
  struct Entry {
    // As the file spells it.
    std::string name;
    // The last good version. Null if there has never been one.
    std::shared_ptr<const T> value;
    // Why the file as it stands does not load.
    absl::Status fault;
    uint64_t fingerprint = 0;
  };
  template <typename T>
  using ByName = std::map<std::string, Entry<T>>;

  struct ReloadReport {
    int loaded = 0;
    int removed = 0;
    std::vector<absl::Status> failures;
    // Files that do not load as they stand, whether or not they changed this time.
    int broken = 0;
  };

  // An empty path is a cache with nothing in it. Nothing is read until Reload.
  explicit ContentCache(std::filesystem::path folder = {},
                        std::chrono::seconds keep_replaced_levels = std::chrono::hours(2))
      : folder_(std::move(folder)), keep_replaced_levels_(keep_replaced_levels) {}

  // Reads what has changed, or with `everything`, all of it. A broken file keeps its last good
  // version.
  ReloadReport Reload(bool everything = false);

  // NOT_FOUND, or INVALID_ARGUMENT for one that has never loaded.
  absl::StatusOr<Entry<Rules>> FindRuleset(const std::string& name) const;
  // With a hash that is not 0, the version that has it, even if it has been replaced lately.
  absl::StatusOr<std::shared_ptr<const Level>> FindLevel(const std::string& name,
                                                         uint64_t hash) const;
  // Matches that send the same level share one build of it.
  absl::StatusOr<std::shared_ptr<const Level>> InlineLevel(const v1::Level& wire);

  ByName<Rules> rulesets() const;

 private:
  struct ReplacedLevel {
    std::shared_ptr<const Level> level;
    std::chrono::steady_clock::time_point until;
  };

  ByName<Level> levels() const;
  bool CanUseFolder(const std::string& name, const absl::Status& fault, bool everything,
                    ReloadReport& report) ABSL_EXCLUSIVE_LOCKS_REQUIRED(reload_mutex_);

  const std::filesystem::path folder_;
  const std::chrono::seconds keep_replaced_levels_;
  // Held while files are read. `mutex_` is not, so a reload never delays a match's setup.
  Mutex reload_mutex_;
  // By folder, so that each is reported once.
  std::map<std::string, absl::Status> folder_faults_ ABSL_GUARDED_BY(reload_mutex_);
  mutable Mutex mutex_;
  // Whether any reload has found the content folder.
  bool has_folder_ ABSL_GUARDED_BY(mutex_) = false;
  ByName<Rules> rulesets_ ABSL_GUARDED_BY(mutex_);
  ByName<Level> levels_ ABSL_GUARDED_BY(mutex_);
  std::vector<ReplacedLevel> replaced_levels_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::weak_ptr<const Level>> inline_levels_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
