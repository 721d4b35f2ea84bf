// Hindsight for a C++ game loop. Link Hindsight::client to use a service, or Hindsight::embedded to
// have the engine in this process; the results are the same.
//
// Nothing here throws, and none of your code is ever called on a thread that is not yours.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hindsight/v1/client.pb.h"
#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"
#include "hindsight/v1/setup.pb.h"

namespace hindsight::sdk {

class Backend;

enum class Severity { kInfo, kWarning, kError };

// Hears of failovers, divergence, and likely mistakes such as wrong units or a wrong clock. It is
// called from inside a Match's methods, and must not call back into that Match.
using LogHook = std::function<void(Severity, const std::string& message)>;

// One match. Use it from one thread at a time; different matches may be on different threads.
//
// Each submitted frame's result is delivered exactly once and in order, whatever becomes of the
// replicas. If that becomes impossible the match fails: the results that did arrive are still
// delivered, and then every call returns the cause, which names the frames left unresolved.
class Match {
 public:
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  // Ends the match at once. Results not yet read are dropped.
  ~Match();

  // Never waits for the network, and may be called before the match is ready. The embedded build
  // resolves the frame here. RESOURCE_EXHAUSTED with status() still OK means that max_buffered_mib
  // is used up: this frame was not taken, and can be offered again.
  absl::Status Submit(const v1::Frame& frame);

  // True if the next result has been put in `result`, false if it has not come yet. Passing the
  // same message each time spares most allocations.
  absl::StatusOr<bool> Poll(v1::FrameResult& result) { return Wait(result, {}); }
  // The same, after waiting up to `timeout`. A result that misses it comes from a later call.
  absl::StatusOr<bool> Wait(v1::FrameResult& result, std::chrono::microseconds timeout);

  // Optional: learns of a bad ruleset or address before the first frame. DEADLINE_EXCEEDED if the
  // service has not answered yet, which does not end the match.
  absl::StatusOr<v1::MatchReady> WaitReady(std::chrono::microseconds timeout);

  // OK until the match fails.
  absl::Status status() const;
  v1::MatchStats stats() const;
  // From Submit until the result last delivered had arrived.
  std::chrono::nanoseconds last_round_trip() const;

 private:
  friend class Client;
  struct Parts;
  explicit Match(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

// Opens matches. One is enough for a process; it may be shared between threads, and may be
// destroyed before its matches are. The remote build runs up to two background threads for all of
// them, and they share their connections.
//
// A process may fork until it opens its first match, and each child may then use the Client. In a
// child that was forked later, every match fails at once with FAILED_PRECONDITION. An embedded
// Client that does not record has no threads, and works after any fork.
class Client {
 public:
  // Checks the options and connects to nothing. With no hook, warnings go to standard error.
  static absl::StatusOr<Client> Create(const v1::ClientOptions& options, LogHook log = nullptr);

  Client(std::shared_ptr<Backend> backend, v1::ClientOptions options, LogHook log);

  // Returns at once, in the remote build. A setup that is refused shows as the match's failure.
  std::unique_ptr<Match> Open(const v1::MatchSetup& setup) const;

  // Replaces the options' token or token file, for running matches too. Each uses it from its next
  // connection on.
  absl::Status SetBearerToken(const std::string& token) const;

 private:
  std::shared_ptr<Backend> backend_;
  v1::ClientOptions options_;
  LogHook log_;
};

}  // namespace hindsight::sdk
