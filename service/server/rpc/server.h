#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/server/telemetry/log.h"
#include "service/session/session.h"

namespace hindsight {

inline constexpr size_t kBytesPerMib = size_t{1} << 20;

// Each has a flag of `hindsight serve`, whose help says what it is for.
struct ServerOptions {
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  std::string health_listen;
  std::string content;
  std::string level_cache;
  uint32_t workers = 0;
  uint32_t spin_us = 0;

  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  bool allow_unauthenticated = false;

  std::string record;
  uint32_t record_budget_mib = 10'240;
  uint32_t keep_levels_seconds = 7200;

  uint32_t max_matches = 4096;
  uint32_t setup_timeout_seconds = 30;
  uint32_t idle_timeout_seconds = 3600;
  // Its limits. The server fills in the rest.
  SessionHost host;
};

// Sets what gRPC only takes for the whole process. Call it before any thread starts.
void PrepareGrpc();

// The running service. gRPC stays behind this header, since it is slow to compile.
class Server {
 public:
  // `log` must outlive it.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options, Log& log);
  // Ends whatever matches are left.
  virtual ~Server() = default;

  // As bound, with any port 0 filled in.
  virtual std::string address() const = 0;
  virtual std::string metrics_address() const = 0;
  virtual std::string health_address() const = 0;

  // Reads the tokens and the TLS files. Content is looked after by itself, but `everything` has all
  // of that read again too.
  virtual void Reload(bool everything) = 0;

  // Reports NOT_SERVING, refuses new matches, and tells the running ones to move.
  virtual void BeginDrain() = 0;
  virtual uint32_t open_matches() const = 0;
  // The sum of a counter's series, as a scrape would give them.
  virtual double CounterTotal(const std::string& name) const = 0;
};

}  // namespace hindsight
