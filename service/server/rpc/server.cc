#include "service/server/rpc/server.h"

#include <openssl/crypto.h>

#include <grpcpp/ext/proto_server_reflection_plugin.h>

#include "service/base/status_macros.h"
#include "service/server/rpc/addresses.h"
#include "service/server/rpc/content_loader.h"
#include "service/server/rpc/cores.h"
#include "service/server/rpc/health_service.h"
#include "service/server/rpc/listener.h"
#include "service/server/rpc/worker.h"
#include "service/server/telemetry/metrics_listener.h"

namespace hindsight {
namespace {

constexpr std::chrono::milliseconds kShutdownGrace{50};
constexpr unsigned kStreamThreadsPerWorker = 2;
constexpr unsigned kMinStreamThreads = 8;
constexpr unsigned kMinSimulateThreads = 2;

// Long enough for the pauses of an ordinary copy.
constexpr std::chrono::seconds kContentSettleTime{2};

// Reflection registers itself with every server of the process.
class NoPlugins : public grpc::ServerBuilderOption {
 public:
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    plugins->clear();
  }
};

absl::Status CannotListen(const std::string& address) {
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", address, ": it is in use, or is not an address of this machine"));
}

class GrpcServer : public Server {
 public:
  GrpcServer(ServerOptions options, Log& log) : options_(std::move(options)), log_(log) {}

  ~GrpcServer() override {
    // A setup may be waiting for a level.
    content_.Stop();
    // With no deadline this would wait for every stream.
    const auto deadline = std::chrono::system_clock::now() + kShutdownGrace;
    for (const auto* server : {&main_, &health_}) {
      if (*server) (*server)->Shutdown(deadline);
    }
    workers_.clear();
    health_service_.reset();
  }

  absl::Status Start() {
    // gRPC's threads can outlive main, and OpenSSL must not be torn down under them.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
    if (std::error_code ignored;
        !options_.content.empty() && !std::filesystem::is_directory(options_.content, ignored)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--content ", options_.content, " is not a folder"));
    }
    RETURN_IF_ERROR(tokens_.Reload());
    RETURN_IF_ERROR(tls_.Reload());
    options_.host.content = &content_;
    StartRecorder();
    content_loader_ = std::make_unique<ContentLoader>(content_, options_.content, log_, metrics_);
    metrics_.workers.Set(worker_count_);
    metrics_.matches_limit.Set(options_.max_matches);
    RETURN_IF_ERROR(StartMetrics());
    RETURN_IF_ERROR(StartGrpc());
    absl::Status health = StartHealth();
    health_service_->Start();
    return health;
  }

  std::string address() const override { return BoundAddress(options_.listen, port_); }
  std::string metrics_address() const override {
    return metrics_listener_ ? BoundAddress(options_.metrics_listen, metrics_listener_->port())
                             : "";
  }
  std::string health_address() const override {
    return BoundAddress(options_.health_listen, health_port_);
  }

  void Reload(bool everything) override {
    NoteReload("tokens_not_reloaded", tokens_.Reload(), tokens_status_);
    NoteReload("tls_not_reloaded", tls_.Reload(), tls_status_);
    if (everything) content_loader_->ReloadEverything();
  }

  void BeginDrain() override {
    shared_.draining = true;
    content_.Stop();
    metrics_.draining.Set(1);
  }

  uint32_t open_matches() const override { return shared_.open_matches; }

  double CounterTotal(const std::string& name) const override {
    double total = 0;
    for (const prometheus::MetricFamily& family : metrics_.Collect()) {
      if (family.name != name) continue;
      for (const prometheus::ClientMetric& series : family.metric) total += series.counter.value;
    }
    return total;
  }

 private:
  void NoteReload(const std::string& event, const absl::Status& status, absl::Status& last) {
    if (!status.ok() && status != last) {
      log_.Write(Log::Level::kError, event, {{"cause", status.message()}});
    }
    if (status.ok() != last.ok()) metrics_.broken_files.Increment(status.ok() ? -1 : 1);
    last = status;
  }

  void StartRecorder() {
    if (options_.record.empty()) return;
    const auto on_loss = [this](RecordingLoss loss, const std::string& message) {
      constexpr std::array kReasons = {"over_budget", "write_failed", "fell_behind"};
      metrics_.recording_losses.at(kReasons[static_cast<size_t>(loss)])->Increment();
      log_.WriteLimited(Log::Level::kWarning, "recording_stopped", {{"cause", message}});
    };
    recorder_ = std::make_unique<Recorder>(Recorder::Options{
        options_.record, uint64_t{options_.record_budget_mib} * kBytesPerMib, on_loss});
    options_.host.recorder = recorder_.get();
  }

  absl::Status StartMetrics() {
    if (options_.metrics_listen.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(metrics_listener_, MetricsListener::Start(options_.metrics_listen, metrics_));
    return absl::OkStatus();
  }

  absl::Status StartGrpc() {
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    RETURN_IF_ERROR(ConfigureListener(options_, tls_, builder, port_));
    builder.RegisterService(&shared_.service);
    for (unsigned i = 0; i < worker_count_; ++i) {
      workers_.push_back(std::make_unique<Worker>(shared_, builder.AddCompletionQueue()));
    }
    const size_t listener = health_service_->AddTo(builder, /*has_other_queues=*/true);
    main_ = builder.BuildAndStart();
    if (!main_) return CannotListen(options_.listen);
    health_service_->Open(listener);
    for (const auto& worker : workers_) worker->Start();
    return absl::OkStatus();
  }

  // Kubernetes probes speak no TLS, so they get a port that serves health and no match.
  absl::Status StartHealth() {
    if (options_.health_listen.empty()) return absl::OkStatus();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(options_.health_listen, grpc::InsecureServerCredentials(),
                             &health_port_);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetOption(std::make_unique<NoPlugins>());
    const size_t listener = health_service_->AddTo(builder, /*has_other_queues=*/false);
    health_ = builder.BuildAndStart();
    if (!health_) return CannotListen(options_.health_listen);
    health_service_->Open(listener);
    return absl::OkStatus();
  }

  ServerOptions options_;
  Log& log_;
  const unsigned worker_count_ = options_.workers > 0 ? options_.workers : UsableCores();
  Metrics metrics_{&log_};
  ContentCache content_{options_.content,
                        {.keep_replaced_levels = std::chrono::seconds(options_.keep_levels_seconds),
                         .settle_time = kContentSettleTime,
                         .level_cache = options_.level_cache,
                         .on_ruleset = [this](const std::string& name, const Rules& rules) {
                           metrics_.Declare(name, rules);
                         }}};
  std::unique_ptr<ContentLoader> content_loader_;
  Tokens tokens_{options_.token_file};
  absl::Status tokens_status_;
  TlsFiles tls_{{options_.tls_cert, options_.tls_key, options_.tls_client_ca}};
  absl::Status tls_status_;
  std::unique_ptr<Recorder> recorder_;
  Watchdog watchdog_;
  ThreadPool stream_pool_{std::max(kStreamThreadsPerWorker * worker_count_, kMinStreamThreads),
                          &watchdog_};
  ThreadPool simulate_pool_{std::max(worker_count_, kMinSimulateThreads)};
  Shared shared_{options_,  log_,         metrics_,       tokens_,
                 watchdog_, stream_pool_, simulate_pool_, worker_count_};
  std::unique_ptr<MetricsListener> metrics_listener_;
  std::optional<HealthService> health_service_{shared_.draining};
  std::unique_ptr<grpc::Server> main_;
  std::unique_ptr<grpc::Server> health_;
  std::vector<std::unique_ptr<Worker>> workers_;
  int port_ = 0;
  int health_port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options, Log& log) {
  auto server = std::make_unique<GrpcServer>(options, log);
  RETURN_IF_ERROR(server->Start());
  return std::unique_ptr<Server>(std::move(server));
}

}  // namespace hindsight
