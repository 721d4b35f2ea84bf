#include "service/server/rpc/content_loader.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "service/server/rpc/watchdog.h"

namespace hindsight {

ContentLoader::ContentLoader(ContentCache& content, const std::string& folder, Log& log,
                             Metrics& metrics)
    : content_(content), log_(log), metrics_(metrics) {
  const ContentCache::ReloadReport first = content_.Reload(ContentCache::Scope::kStart);
  Report(first);
  if (!folder.empty() && first.loaded + first.broken + first.pending == 0) {
    log_.Write(Log::Level::kError, "content_not_loaded",
               {{"cause", folder + " has nothing in rulesets/ or levels/"}});
  }
  thread_ = std::thread([this] { Run(); });
}

ContentLoader::~ContentLoader() {
  content_.Stop();
  {
    const MutexLock lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void ContentLoader::ReloadEverything() {
  const MutexLock lock(mutex_);
  wants_everything_ = true;
  wake_.notify_one();
}

void ContentLoader::Run() {
  LowerThreadPriority();
  std::optional<ContentCache::Scope> scope = ContentCache::Scope::kChanged;
  while (scope) {
    const ContentCache::ReloadReport report = content_.Reload(*scope);
    Report(report);
    scope = AwaitTurn(report.pending > 0);
  }
}

std::optional<ContentCache::Scope> ContentLoader::AwaitTurn(bool has_pending) {
  constexpr std::chrono::milliseconds kUsualInterval{1000};
  constexpr std::chrono::milliseconds kIntervalWhilePending{100};
  const auto due =
      std::chrono::steady_clock::now() + (has_pending ? kIntervalWhilePending : kUsualInterval);
  MutexLock lock(mutex_);
  while (!is_stopping_ && !wants_everything_) {
    if (!lock.WaitUntil(wake_, due)) break;
  }
  if (is_stopping_) return std::nullopt;
  return std::exchange(wants_everything_, false) ? ContentCache::Scope::kEverything
                                                 : ContentCache::Scope::kChanged;
}

void ContentLoader::Report(const ContentCache::ReloadReport& report) {
  for (const absl::Status& failure : report.failures) {
    log_.Write(Log::Level::kError, "content_not_loaded", {{"cause", failure.message()}});
    metrics_.reloads.at("failure")->Increment();
  }
  for (const std::string& warning : report.warnings) {
    log_.Write(Log::Level::kWarning, "content_doubtful", {{"cause", warning}});
  }
  if (report.loaded + report.removed > 0) {
    log_.Write(
        Log::Level::kInfo, "content_loaded",
        {{"loaded", absl::StrCat(report.loaded)}, {"removed", absl::StrCat(report.removed)}});
    metrics_.reloads.at("success")->Increment(report.loaded);
  }
  if (!report.cache_fault.ok()) {
    log_.Write(Log::Level::kWarning, "level_not_cached", {{"cause", report.cache_fault.message()}});
  }
  metrics_.broken_files.Increment(report.broken - broken_files_);
  broken_files_ = report.broken;
  metrics_.loading_files.Set(report.pending);
}

}  // namespace hindsight
