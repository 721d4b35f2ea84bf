#include <sys/resource.h>

#include <unistd.h>
#include <csignal>
#include <cstdlib>

#include "service/server/rpc/library_logs.h"
#include "service/server/rpc/server.h"
#include "service/server/telemetry/log_writer.h"
#include "tools/cli/common.h"

namespace hindsight {
namespace {

constexpr std::chrono::seconds kReloadInterval{1};
constexpr std::chrono::milliseconds kDrainPollInterval{10};
constexpr uint32_t kMaxLimitValue = 1U << 30;

struct ServeFlags {
  ServerOptions server;
  std::array<uint32_t, kMatchLimits.size()> match_limits = {};
  uint32_t drain_timeout_seconds = 25;
  std::string log_format = "text";
};

// 0 if none came in time.
int WaitForSignal(const sigset_t& signals, std::chrono::milliseconds timeout) {
  const timespec span = {timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
  return std::max(sigtimedwait(&signals, nullptr, &span), 0);
}

// Each match is a connection, and the usual soft limit is below --max-matches.
void RaiseFileLimit() {
  rlimit files = {};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

std::string DefaultLevelCache() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return absl::StrCat(cache, "/hindsight");
  const char* const home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? absl::StrCat(home, "/.cache/hindsight") : "";
}

absl::Status Serve(ServeFlags& flags) {
  for (size_t i = 0; i < kMatchLimits.size(); ++i) {
    (flags.server.host.limits.*kMatchLimits[i].set)(flags.match_limits[i]);
  }
  // Blocked before any thread starts, so that they all come here.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  RaiseFileLimit();

  LogWriter standard_error(STDERR_FILENO);
  Log log(flags.log_format == "json" ? Log::Format::kJson : Log::Format::kText,
          [&](const std::string& line) { return standard_error.Write(line); });
  const LibraryLogs library_logs(log);
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(flags.server, log));
  log.Write(Log::Level::kInfo, "listening",
            {{"address", server->address()},
             {"metrics", server->metrics_address()},
             {"health", server->health_address()},
             {"version", HINDSIGHT_VERSION}});
  while (true) {
    const int signal = WaitForSignal(signals, kReloadInterval);
    if (signal != 0 && signal != SIGHUP) break;
    server->Reload(/*everything=*/signal == SIGHUP);
  }

  server->BeginDrain();
  log.Write(Log::Level::kInfo, "draining", {{"matches", absl::StrCat(server->open_matches())}});
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(flags.drain_timeout_seconds);
  while (server->open_matches() > 0 && std::chrono::steady_clock::now() < deadline) {
    // A second signal cuts the drain short.
    const int signal = WaitForSignal(signals, kDrainPollInterval);
    if (signal == SIGTERM || signal == SIGINT) break;
  }
  log.Write(Log::Level::kInfo, "stopped",
            {{"matches_cut_off", absl::StrCat(server->open_matches())}});
  return absl::OkStatus();
}

}  // namespace

Run DeclareServe(CLI::App& command) {
  const auto flags = std::make_shared<ServeFlags>();
  ServerOptions& options = flags->server;
  Flag(command, "listen", options.listen, "HOST:PORT or unix:PATH for gRPC");
  FlagThatMayBeEmpty(command, "metrics-listen", options.metrics_listen,
                     "HOST:PORT for /metrics; empty for none");
  Flag(command, "health-listen", options.health_listen,
       "HOST:PORT for gRPC health alone, with no TLS, for probes");
  Flag(command, "content", options.content,
       "A folder with rulesets/ and levels/, reloaded when it changes");
  options.level_cache = DefaultLevelCache();
  FlagThatMayBeEmpty(
      command, "level-cache", options.level_cache,
      "A folder for large levels as they were read, so that a restart is quick; empty for none");
  command.get_option("--level-cache")->default_str("~/.cache/hindsight");
  Flag(command, "workers", options.workers,
       "Threads that serve frames; 0 for one a core, within the CPU quota")
      ->check(CLI::Range(0, 1024));
  Flag(command, "spin-us", options.spin_us,
       "Busy-wait this long after each message, for a sidecar with a core to spare");
  Flag(command, "log-format", flags->log_format, "How each event is written")
      ->check(CLI::IsMember({"text", "json"}));
  Flag(command, "drain-timeout-seconds", flags->drain_timeout_seconds,
       "How long matches get to move after SIGTERM");
  Flag(command, "keep-levels-seconds", options.keep_levels_seconds,
       "How long a replaced level stays, for matches that resume");
  Flag(command, "record", options.record, "A folder to record every match into");
  Flag(command, "record-budget-mib", options.record_budget_mib,
       "Recording stops when those in the folder reach this size");

  Flag(command, "tls-cert", options.tls_cert, "A PEM certificate chain, reloaded when it changes")
      ->group("Security");
  Flag(command, "tls-key", options.tls_key, "Its private key")->group("Security");
  Flag(command, "tls-client-ca", options.tls_client_ca,
       "Require client certificates signed by these")
      ->group("Security");
  Flag(command, "token-file", options.token_file,
       "Bearer tokens, one a line, reloaded when it changes")
      ->group("Security");
  Flag(command, "allow-unauthenticated", options.allow_unauthenticated,
       "Listen beyond loopback with neither tokens nor client certificates")
      ->group("Security");

  const auto limit = [&](const std::string& name, uint32_t& value, const std::string& help) {
    Flag(command, name, value, help)
        ->group("Limits")
        ->check(CLI::Range(1U, kMaxLimitValue).description(""));
  };
  limit("max-matches", options.max_matches, "Open matches and running Simulate calls");
  limit("max-message-mib", options.host.max_message_mib,
        "One request, or a Simulate call's results, in MiB");
  limit("max-inline-level", options.host.max_inline_level,
        "Primitives in a level sent with a setup");
  limit("max-simulate-frames", options.host.max_simulate_frames, "Frames in one Simulate call");
  limit("setup-timeout-seconds", options.setup_timeout_seconds,
        "How long a stream may wait to send its setup");
  limit("idle-timeout-seconds", options.idle_timeout_seconds,
        "How long a match may go without a frame");
  for (size_t i = 0; i < kMatchLimits.size(); ++i) {
    flags->match_limits[i] = kMatchLimits[i].default_value;
    limit(kMatchLimits[i].flag, flags->match_limits[i], kMatchLimits[i].help);
  }
  return [flags] { return Serve(*flags); };
}

}  // namespace hindsight
