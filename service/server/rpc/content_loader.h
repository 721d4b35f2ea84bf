#pragma once

#include <condition_variable>
#include <string>
#include <thread>

#include "service/base/mutex.h"
#include "service/content/content_cache.h"
#include "service/server/telemetry/log.h"
#include "service/server/telemetry/metrics.h"

namespace hindsight {

// Keeps a server's content up to date on a thread of its own, since a level can take seconds to
// read. It logs and counts what it finds.
class ContentLoader {
 public:
  // Reads the rulesets before it returns. All must outlive it.
  ContentLoader(ContentCache& content, const std::string& folder, Log& log, Metrics& metrics);
  // Waits for the file that is being read.
  ~ContentLoader();

  // Returns at once.
  void ReloadEverything();

 private:
  void Run();
  // Nothing when it is time to stop.
  std::optional<ContentCache::Scope> AwaitTurn(bool has_pending);
  void Report(const ContentCache::ReloadReport& report);

  ContentCache& content_;
  Log& log_;
  Metrics& metrics_;
  // Its share of the gauge.
  int broken_files_ = 0;

  Mutex mutex_;
  std::condition_variable wake_;
  bool wants_everything_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace hindsight
