#pragma once

#include <memory>
#include <string>

namespace hindsight {

// Writes lines to a file descriptor on a thread of its own, so that a reader who has stopped holds
// up nobody. Any thread may write.
class LogWriter {
 public:
  explicit LogWriter(int descriptor);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  // Gives the lines that are left a second to go out.
  ~LogWriter();

  // False if too much is waiting already, and the line is dropped.
  bool Write(const std::string& line);

 private:
  // Shared with the thread, which may be stuck in a write for good.
  struct Backlog;
  std::shared_ptr<Backlog> backlog_;
};

}  // namespace hindsight
