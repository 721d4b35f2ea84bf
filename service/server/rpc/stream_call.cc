// A match on a RunMatch stream of its own.
#include "service/server/rpc/match_call.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

class StreamCall : public MatchCall {
 public:
  explicit StreamCall(Worker& worker) : MatchCall(worker, own_context_) {
    shared_.service.RequestRunMatch(&context_, &stream_, &worker.queue(), &worker.queue(),
                                    Expect(accepted_));
  }

 private:
  void OnAccepted(bool ok) {
    if (!ok) return;
    AcceptStream(worker_);
    Open();
  }

  void StartRead(grpc::ByteBuffer& request) override { stream_.Read(&request, Expect(read_)); }
  bool StartWrite(grpc::ByteBuffer& response) override {
    stream_.Write(response, Expect(written_));
    return false;
  }
  void StartFinish(const grpc::Status& status) override {
    stream_.Finish(status, Expect(finished_));
  }

  grpc::ServerContext own_context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&own_context_};
  Event accepted_{this, [this](bool ok) { OnAccepted(ok); }};
};

}  // namespace

void AcceptStream(Worker& worker) { worker.Adopt(std::make_unique<StreamCall>(worker)); }

}  // namespace hindsight
