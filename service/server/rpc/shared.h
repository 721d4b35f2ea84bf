#pragma once

#include <atomic>

#include "hindsight/v1/service.grpc.pb.h"
#include "service/server/rpc/server.h"
#include "service/server/rpc/thread_pool.h"
#include "service/server/rpc/tokens.h"
#include "service/server/telemetry/metrics.h"

namespace hindsight {

// Messages stay as bytes until a worker has chosen which thread, and which arena, will parse them.
using RawService =
    v1::CombatService::WithRawMethod_RunMatch<v1::CombatService::WithRawMethod_RunMatches<
        v1::CombatService::WithRawMethod_Simulate<v1::CombatService::Service>>>;

// What every call of one server uses.
struct Shared {
  const ServerOptions& options;
  Log& log;
  Metrics& metrics;
  Tokens& tokens;
  Watchdog& watchdog;
  // Separate, so that a queue of long Simulate calls cannot hold up a resume.
  ThreadPool& stream_pool;
  ThreadPool& simulate_pool;
  const unsigned worker_count;
  RawService service;
  std::atomic<bool> draining = false;
  std::atomic<uint32_t> open_matches = 0;
};

}  // namespace hindsight
