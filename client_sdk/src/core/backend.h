// What differs between the remote and embedded builds.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "client_sdk/src/core/process_claim.h"
#include "hindsight/client.h"
#include "service/base/mutex.h"
#include "service/formats/recorder.h"

namespace hindsight::sdk {

using Clock = std::chrono::steady_clock;

constexpr uint64_t MibToBytes(uint32_t mib) { return uint64_t{mib} << 20; }

struct Notice {
  Severity severity;
  std::string message;
};

// One match's connection to an engine, remote or embedded.
class Link {
 public:
  virtual ~Link() = default;

  // Its round trip counts from `submitted`, which is before it was packed or written out.
  virtual absl::Status Send(const v1::Frame& frame, Clock::time_point submitted) = 0;
  // False if no result came by the deadline. `round_trip` is set only along with a result.
  virtual absl::StatusOr<bool> Receive(v1::FrameResult& result, Clock::duration& round_trip,
                                       Clock::time_point deadline) = 0;
  virtual absl::StatusOr<v1::MatchReady> WaitReady(Clock::time_point deadline) = 0;
  virtual absl::Status status() const = 0;
  // Without the round-trip percentiles, which Match adds.
  virtual v1::MatchStats stats() const = 0;
  virtual std::vector<Notice> TakeNotices() = 0;
};

// For a match that could not even be opened. Every call gives `cause`.
std::unique_ptr<Link> MakeFailedLink(absl::Status cause);

class Backend {
 public:
  virtual ~Backend() = default;
  // The backend must outlive the link.
  virtual std::unique_ptr<Link> Open(const v1::MatchSetup& setup) = 0;
  // For the threads that Open starts, and nothing before it. Null if there are none.
  virtual ProcessClaim* claim() = 0;
  // The token must be valid.
  virtual void SetBearerToken(const std::string& /*token*/) {}
};

absl::StatusOr<std::shared_ptr<Backend>> MakeRemoteBackend(const v1::ClientOptions& options);
absl::StatusOr<std::shared_ptr<Backend>> MakeEmbeddedBackend(const v1::ClientOptions& options);

// The options with their defaults filled in, or why they are bad.
absl::StatusOr<v1::ClientOptions> CompleteOptions(v1::ClientOptions options);

absl::Status CheckBearerToken(const std::string& token);

// What a failed match adds to its cause. Empty if every frame has its result.
std::string UnresolvedNote(uint64_t resolved, uint64_t submitted);

using BackendMaker = absl::StatusOr<std::shared_ptr<Backend>> (*)(const v1::ClientOptions&);
absl::StatusOr<Client> CreateClient(BackendMaker make, const v1::ClientOptions& options,
                                    LogHook log);

// A client's recorder, if its options ask for one. Losses wait here for some match to report them.
class ClientRecorder {
 public:
  explicit ClientRecorder(const v1::ClientOptions& options);

  Recorder* get() const { return recorder_.get(); }
  void TakeLosses(std::vector<Notice>& notices);

 private:
  Mutex mutex_;
  std::vector<Notice> losses_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace hindsight::sdk
