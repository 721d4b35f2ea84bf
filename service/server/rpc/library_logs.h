#pragma once

#include "service/server/telemetry/log.h"

namespace hindsight {

// While it lives, what gRPC and Protobuf would write to standard error goes to the log instead. A
// client can make them write, and they would wait for a full pipe. Only one may live at a time.
class LibraryLogs {
 public:
  explicit LibraryLogs(Log& log);
  LibraryLogs(const LibraryLogs&) = delete;
  LibraryLogs& operator=(const LibraryLogs&) = delete;
  ~LibraryLogs();
};

}  // namespace hindsight
