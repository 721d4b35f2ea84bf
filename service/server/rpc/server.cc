#include "service/server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <prometheus/exposer.h>
#include <sched.h>

#include "service/base/status_macros.h"
#include "service/server/rpc/addresses.h"
#include "service/server/rpc/health_service.h"
#include "service/server/rpc/listener.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

constexpr std::chrono::milliseconds kShutdownGrace{50};
constexpr unsigned kStreamThreadsPerWorker = 2;
constexpr unsigned kMinStreamThreads = 8;
constexpr unsigned kMinSimulateThreads = 2;

unsigned UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

absl::Status CannotListen(const std::string& address) {
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", address, ": it is in use, or is not an address of this machine"));
}

class GrpcServer : public Server {
 public:
  GrpcServer(ServerOptions options, Log& log) : options_(std::move(options)), log_(log) {}

  ~GrpcServer() override {
    // With no deadline this would wait for every stream.
    const auto deadline = std::chrono::system_clock::now() + kShutdownGrace;
    for (const auto* server : {&main_, &health_}) {
      if (*server) (*server)->Shutdown(deadline);
    }
    workers_.clear();
    health_service_.reset();
  }

  absl::Status Start() {
    if (std::error_code ignored;
        !options_.content.empty() && !std::filesystem::is_directory(options_.content, ignored)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--content ", options_.content, " is not a folder"));
    }
    RETURN_IF_ERROR(tokens_.Reload());
    RETURN_IF_ERROR(tls_.Reload());
    options_.host.content = &content_;
    StartRecorder();
    Reload(/*everything=*/true);
    metrics_->workers.Set(worker_count_);
    metrics_->matches_limit.Set(options_.max_matches);
    RETURN_IF_ERROR(StartMetrics());
    RETURN_IF_ERROR(StartGrpc());
    absl::Status health = StartHealth();
    health_service_->Start();
    return health;
  }

  std::string address() const override { return BoundAddress(options_.listen, port_); }
  std::string metrics_address() const override {
    return exposer_ ? BoundAddress(options_.metrics_listen, exposer_->GetListeningPorts().front())
                    : "";
  }
  std::string health_address() const override {
    return BoundAddress(options_.health_listen, health_port_);
  }

  void Reload(bool everything) override {
    LogIfNewError("tokens_not_reloaded", tokens_.Reload(), tokens_status_);
    LogIfNewError("tls_not_reloaded", tls_.Reload(), tls_status_);
    const ContentCache::ReloadReport report = content_.Reload(everything);
    auto broken_files = report.broken;
    if (!tokens_status_.ok()) ++broken_files;
    if (!tls_status_.ok()) ++broken_files;
    metrics_->broken_files.Set(broken_files);
    if (everything && !options_.content.empty() && report.loaded + report.broken == 0) {
      log_.Write(Log::Level::kError, "content_not_loaded",
                 {{"cause", options_.content + " has nothing in rulesets/ or levels/"}});
    }
    for (const absl::Status& failure : report.failures) {
      metrics_->reloads.at("failure")->Increment();
      log_.Write(Log::Level::kError, "content_not_loaded", {{"cause", failure.message()}});
    }
    if (report.loaded + report.removed == 0) return;
    for (const auto& [key, entry] : content_.rulesets()) {
      if (entry.value) metrics_->Declare(entry.name, *entry.value);
    }
    metrics_->reloads.at("success")->Increment(report.loaded);
    log_.Write(
        Log::Level::kInfo, "content_loaded",
        {{"loaded", absl::StrCat(report.loaded)}, {"removed", absl::StrCat(report.removed)}});
  }

  void BeginDrain() override {
    shared_.draining = true;
    metrics_->draining.Set(1);
  }

  uint32_t open_matches() const override { return shared_.open_matches; }

  double CounterTotal(const std::string& name) const override {
    double total = 0;
    for (const prometheus::MetricFamily& family : metrics_->Collect()) {
      if (family.name != name) continue;
      for (const prometheus::ClientMetric& series : family.metric) total += series.counter.value;
    }
    return total;
  }

 private:
  void LogIfNewError(const std::string& event, const absl::Status& status, absl::Status& last) {
    if (!status.ok() && status != last) {
      log_.Write(Log::Level::kError, event, {{"cause", status.message()}});
    }
    last = status;
  }

  void StartRecorder() {
    if (options_.record.empty()) return;
    const auto on_loss = [this](RecordingLoss loss, const std::string& message) {
      constexpr std::array kReasons = {"over_budget", "write_failed", "fell_behind"};
      metrics_->recording_losses.at(kReasons[static_cast<size_t>(loss)])->Increment();
      log_.WriteLimited(Log::Level::kWarning, "recording_stopped", {{"cause", message}});
    };
    recorder_ = std::make_unique<Recorder>(Recorder::Options{
        options_.record, uint64_t{options_.record_budget_mib} * kBytesPerMib, on_loss});
    options_.host.recorder = recorder_.get();
  }

  absl::Status StartMetrics() {
    if (options_.metrics_listen.empty()) return absl::OkStatus();
    try {
      exposer_ = std::make_unique<prometheus::Exposer>(options_.metrics_listen);
    } catch (const std::exception&) {
      return CannotListen(options_.metrics_listen);
    }
    exposer_->RegisterCollectable(metrics_);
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
    const size_t listener = health_service_->AddTo(builder, /*has_other_queues=*/false);
    health_ = builder.BuildAndStart();
    if (!health_) return CannotListen(options_.health_listen);
    health_service_->Open(listener);
    return absl::OkStatus();
  }

  ServerOptions options_;
  Log& log_;
  const unsigned worker_count_ = options_.workers > 0 ? options_.workers : UsableCores();
  const std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>();
  ContentCache content_{options_.content, std::chrono::seconds(options_.keep_levels_seconds)};
  Tokens tokens_{options_.token_file};
  absl::Status tokens_status_;
  TlsFiles tls_{{options_.tls_cert, options_.tls_key, options_.tls_client_ca}};
  absl::Status tls_status_;
  std::unique_ptr<Recorder> recorder_;
  ThreadPool stream_pool_{std::max(kStreamThreadsPerWorker * worker_count_, kMinStreamThreads)};
  ThreadPool simulate_pool_{std::max(worker_count_, kMinSimulateThreads)};
  Shared shared_{options_, log_, *metrics_, tokens_, stream_pool_, simulate_pool_};
  std::unique_ptr<prometheus::Exposer> exposer_;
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
