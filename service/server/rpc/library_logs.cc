#include "service/server/rpc/library_logs.h"

#include "service/base/assert.h"

#include "google/protobuf/stubs/common.h"

// Later releases of Protobuf, and the gRPC that comes with them, log through Abseil.
#if GOOGLE_PROTOBUF_VERSION < 4022000
#include "grpc/support/log.h"
#else
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#endif

namespace hindsight {
namespace {

// The libraries' threads can outlive the log, and even the program's static objects.
struct LibraryLogTarget {
  Mutex mutex;
  Log* log ABSL_GUARDED_BY(mutex) = nullptr;
};

LibraryLogTarget& TheLibraryLogTarget() {
  static auto& target = *new LibraryLogTarget;
  return target;
}

void SetLibraryLog(Log* log) {
  LibraryLogTarget& target = TheLibraryLogTarget();
  const MutexLock lock(target.mutex);
  HINDSIGHT_ASSERT((target.log == nullptr) != (log == nullptr));
  target.log = log;
}

void WriteLibraryLine(absl::string_view message) {
  LibraryLogTarget& target = TheLibraryLogTarget();
  const MutexLock lock(target.mutex);
  if (target.log == nullptr) return;
  target.log->WriteLimited(Log::Level::kWarning, "library_message", {{"message", message}});
}

}  // namespace

LibraryLogs::LibraryLogs(Log& log) {
  SetLibraryLog(&log);
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char* /*file*/, int /*line*/,
                                     const std::string& message) { WriteLibraryLine(message); });
  gpr_set_log_function([](gpr_log_func_args* line) { WriteLibraryLine(line->message); });
#else
  struct Sink : absl::LogSink {
    void Send(const absl::LogEntry& entry) override { WriteLibraryLine(entry.text_message()); }
  };
  absl::AddLogSink(new Sink);
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  absl::InitializeLog();
#endif
}

LibraryLogs::~LibraryLogs() { SetLibraryLog(nullptr); }

}  // namespace hindsight
