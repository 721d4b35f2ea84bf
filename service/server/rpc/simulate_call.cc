#include <optional>

#include "google/protobuf/arena.h"
#include "service/base/status_macros.h"
#include "service/server/rpc/worker.h"
#include "service/server/telemetry/match_meter.h"

namespace hindsight {
namespace {

class SimulateCall : public Call {
 public:
  explicit SimulateCall(Worker& worker)
      : Call(worker, worker.shared().metrics.simulate, own_context_) {
    context_.AsyncNotifyWhenDone(Expect(done_));
    shared_.service.RequestSimulate(&context_, &bytes_, &responder_, &worker.queue(),
                                    &worker.queue(), Expect(accepted_));
  }

 private:
  void OnAccepted(bool ok) {
    // gRPC says that a call is done only if it started.
    if (!ok) return Forget(done_);
    AcceptSimulate(worker_);
    status_ = Admit();
    series_.received->Increment();
    if (!status_.ok()) return Respond();
    Offload(
        shared_.simulate_pool, [this] { status_ = Run(); }, simulated_);
  }

  absl::Status Run() {
    google::protobuf::Arena arena;
    auto& request =
        *static_cast<v1::SimulateRequest*>(v1::SimulateRequest::default_instance().New(&arena));
    auto& response =
        *static_cast<v1::SimulateResponse*>(v1::SimulateResponse::default_instance().New(&arena));
    RETURN_IF_ERROR(Parse(bytes_, request));
    bytes_.Clear();
    match_id_ = request.setup().match_id();
    std::optional<MatchMeter> meter;
    Clock::time_point last = Clock::now();
    const auto on_frame = [&](const Session& session, const v1::FrameResult& result) {
      const Clock::time_point now = Clock::now();
      // The first frame's time cannot be told from the setup's.
      if (meter) {
        shared_.metrics.frame_seconds.Observe(std::chrono::duration<double>(now - last).count());
      } else {
        meter.emplace(shared_.metrics, session);
      }
      meter->Count(session.usage(), result);
      last = Clock::now();
      return abandoned_ ? absl::CancelledError() : absl::OkStatus();
    };
    RETURN_IF_ERROR(Simulate(shared_.options.host, request, response, on_frame));
    bytes_ = Serialize(response);
    return absl::OkStatus();
  }

  void Respond() {
    const grpc::Status status = Conclude(status_, match_id_);
    if (!status.ok()) return responder_.FinishWithError(status, Expect(finished_));
    series_.sent->Increment();
    responder_.Finish(bytes_, status, Expect(finished_));
  }

  grpc::ServerContext own_context_;
  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> responder_{&own_context_};
  Event accepted_{this, [this](bool ok) { OnAccepted(ok); }};
  Event simulated_{this, [this](bool) { Respond(); }};
  Event done_{this, [this](bool) { abandoned_ = true; }};
  Event finished_{this, [this](bool ok) { OnFinished(ok); }};
  // The request, then the response.
  grpc::ByteBuffer bytes_;
  absl::Status status_;
  std::string match_id_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace

void AcceptSimulate(Worker& worker) { worker.Adopt(std::make_unique<SimulateCall>(worker)); }

}  // namespace hindsight
