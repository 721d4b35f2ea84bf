#include "service/server/telemetry/log_writer.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <deque>
#include <optional>
#include <string_view>
#include <thread>

#include "service/base/mutex.h"

namespace hindsight {
namespace {

constexpr size_t kMaxBacklogBytes = size_t{256} << 10;
constexpr std::chrono::seconds kLastLinesTimeout{1};

void WriteWhole(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable = {descriptor, POLLOUT, 0};
      poll(&writable, 1, /*timeout=*/-1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

}  // namespace

struct LogWriter::Backlog {
  // Nothing once it is closed and empty.
  std::optional<std::string> AwaitFirst() {
    MutexLock lock(mutex);
    while (lines.empty() && !is_closed) lock.Wait(changed);
    if (lines.empty()) return std::nullopt;
    return lines.front();
  }

  void DropFirst() {
    const MutexLock lock(mutex);
    bytes -= lines.front().size();
    lines.pop_front();
    changed.notify_all();
  }

  Mutex mutex;
  std::condition_variable changed;
  // The first stays until it has been written.
  std::deque<std::string> lines ABSL_GUARDED_BY(mutex);
  size_t bytes ABSL_GUARDED_BY(mutex) = 0;
  bool is_closed ABSL_GUARDED_BY(mutex) = false;
};

LogWriter::LogWriter(int descriptor) : backlog_(std::make_shared<Backlog>()) {
  std::thread([descriptor, backlog = backlog_] {
    while (const std::optional<std::string> line = backlog->AwaitFirst()) {
      WriteWhole(descriptor, *line);
      backlog->DropFirst();
    }
  }).detach();
}

LogWriter::~LogWriter() {
  const auto deadline = std::chrono::steady_clock::now() + kLastLinesTimeout;
  Backlog& backlog = *backlog_;
  MutexLock lock(backlog.mutex);
  backlog.is_closed = true;
  backlog.changed.notify_all();
  while (!backlog.lines.empty()) {
    if (!lock.WaitUntil(backlog.changed, deadline)) return;
  }
}

bool LogWriter::Write(const std::string& line) {
  Backlog& backlog = *backlog_;
  const MutexLock lock(backlog.mutex);
  if (backlog.bytes + line.size() > kMaxBacklogBytes) return false;
  backlog.bytes += line.size();
  backlog.lines.push_back(line);
  backlog.changed.notify_all();
  return true;
}

}  // namespace hindsight
