#include "service/server/rpc/health_service.h"

#include "hindsight/v1/service.grpc.pb.h"
#include "service/base/assert.h"

namespace hindsight {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;
using HealthHandler = std::function<void(bool ok)>;

constexpr std::chrono::milliseconds kPollInterval{20};

struct HealthCheck {
  grpc::ServerContext context;
  HealthCheckRequest request;
  grpc::ServerAsyncResponseWriter<HealthCheckResponse> responder{&context};
};

HealthCheckResponse HealthAnswer(HealthCheckResponse::ServingStatus status) {
  HealthCheckResponse response;
  response.set_status(status);
  return response;
}

}  // namespace

struct HealthService::Watcher {
  grpc::ServerContext context;
  HealthCheckRequest request;
  grpc::ServerAsyncWriter<HealthCheckResponse> stream{&context};
  Status last_sent = HealthCheckResponse::UNKNOWN;
  bool writing = false;
  bool gone = false;
};

HealthService::~HealthService() {
  if (thread_.joinable()) thread_.join();
  for (Listener& listener : listeners_) {
    listener.queue->Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (listener.queue->Next(&tag, &ok)) delete static_cast<HealthHandler*>(tag);
  }
}

size_t HealthService::AddTo(grpc::ServerBuilder& builder, bool has_other_queues) {
  Listener& listener = listeners_.emplace_back();
  builder.RegisterService(&listener.service);
  listener.queue = builder.AddCompletionQueue(/*is_frequently_polled=*/!has_other_queues);
  return listeners_.size() - 1;
}

void HealthService::Open(size_t listener) {
  HINDSIGHT_ASSERT(listener < listeners_.size());
  AcceptCheck(listeners_[listener]);
  AcceptWatch(listeners_[listener]);
}

void HealthService::Start() {
  thread_ = std::thread([this] { Run(); });
}

HealthService::Status HealthService::StatusOf(const std::string& service) const {
  if (!service.empty() && service != v1::CombatService::service_full_name()) {
    return HealthCheckResponse::SERVICE_UNKNOWN;
  }
  return draining_ ? HealthCheckResponse::NOT_SERVING : HealthCheckResponse::SERVING;
}

void* HealthService::NewTag(HealthHandler handle) {
  ++pending_;
  return new HealthHandler(std::move(handle));
}

void HealthService::AcceptCheck(Listener& listener) {
  const auto check = std::make_shared<HealthCheck>();
  const auto answer = [this, &listener, check](bool ok) {
    if (!ok) return;
    AcceptCheck(listener);
    const Status status = StatusOf(check->request.service());
    void* const keep_until_sent = NewTag([check](bool) {});
    if (status == HealthCheckResponse::SERVICE_UNKNOWN) {
      check->responder.FinishWithError({grpc::StatusCode::NOT_FOUND, "there is no such service"},
                                       keep_until_sent);
    } else {
      check->responder.Finish(HealthAnswer(status), grpc::Status::OK, keep_until_sent);
    }
  };
  listener.service.RequestCheck(&check->context, &check->request, &check->responder,
                                listener.queue.get(), listener.queue.get(), NewTag(answer));
}

void HealthService::AcceptWatch(Listener& listener) {
  const auto watcher = std::make_shared<Watcher>();
  void* const on_gone = NewTag([watcher](bool) { watcher->gone = true; });
  const auto admit = [this, &listener, watcher, on_gone](bool ok) {
    if (ok) {
      AcceptWatch(listener);
      watchers_.push_back(watcher);
    } else {
      // gRPC says that a call is done only if it started.
      delete static_cast<HealthHandler*>(on_gone);
      --pending_;
    }
  };
  watcher->context.AsyncNotifyWhenDone(on_gone);
  listener.service.RequestWatch(&watcher->context, &watcher->request, &watcher->stream,
                                listener.queue.get(), listener.queue.get(), NewTag(admit));
}

void HealthService::NotifyWatchers() {
  std::erase_if(watchers_, [](const auto& watcher) { return watcher->gone; });
  for (const std::shared_ptr<Watcher>& watcher : watchers_) {
    const Status status = StatusOf(watcher->request.service());
    if (watcher->writing || watcher->last_sent == status) continue;
    watcher->last_sent = status;
    watcher->writing = true;
    watcher->stream.Write(HealthAnswer(status),
                          NewTag([watcher](bool ok) { watcher->writing = !ok; }));
  }
}

void HealthService::Run() {
  // Until shutdown there is always a call waiting to be accepted.
  while (pending_ > 0) {
    std::this_thread::sleep_for(kPollInterval);
    for (Listener& listener : listeners_) {
      void* tag = nullptr;
      bool ok = false;
      while (listener.queue->AsyncNext(&tag, &ok, gpr_inf_past(GPR_CLOCK_MONOTONIC)) ==
             grpc::CompletionQueue::GOT_EVENT) {
        --pending_;
        const std::unique_ptr<HealthHandler> handler(static_cast<HealthHandler*>(tag));
        (*handler)(ok);
      }
    }
    NotifyWatchers();
  }
}

}  // namespace hindsight
