// A gRPC stream that does nothing, with one completion queue at each end. It is tuned as ours is:
// the server has the same listener, and the client reads only once it has written.
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <atomic>
#include <deque>
#include <iostream>
#include <thread>

#include "service/server/rpc/listener.h"
#include "tests/bench/carriers.h"

namespace hindsight {
namespace {

using Handler = std::function<void(bool ok)>;

void Dispatch(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) (*static_cast<Handler*>(tag))(ok);
}

grpc::ByteBuffer Filler(size_t bytes) {
  const grpc::Slice slice(std::string(bytes, 'x'));
  return {&slice, 1};
}

struct EchoCall {
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream{&context};
  grpc::ByteBuffer request;
  const grpc::ByteBuffer* response = nullptr;
  Handler read_next = [this](bool ok) {
    if (ok) stream.Read(&request, &answer);
  };
  Handler answer = [this](bool ok) {
    if (ok) stream.Write(*response, &read_next);
  };
};

class EchoStream {
 public:
  EchoStream(const std::string& address, const grpc::ByteBuffer& request,
             grpc::CompletionQueue& queue)
      : request_(request) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    stream_ = grpc::GenericStub(
                  grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments))
                  .PrepareCall(&context_, "/bench.Echo/Stream", &queue);
    stream_->StartCall(&started_);
  }

  void Send() {
    log.Sent();
    if (unanswered_++ == 0) stream_->Write(request_, &written_);
  }

  bool is_idle() const { return unanswered_ == 0; }
  void Cancel() { context_.TryCancel(); }

  RoundTripLog log;

 private:
  const grpc::ByteBuffer& request_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer response_;
  // Starting counts as one.
  std::atomic<int> unanswered_ = 1;
  Handler written_ = [this](bool ok) {
    if (ok) stream_->Read(&response_, &read_);
  };
  Handler started_ = [this](bool ok) {
    if (ok && --unanswered_ > 0) stream_->Write(request_, &written_);
  };
  Handler read_ = [this](bool ok) {
    if (ok) log.Answered();
    started_(ok);
  };
};

class GrpcEchoCarrier : public Carrier {
 public:
  explicit GrpcEchoCarrier(const EchoPlan& plan) : request_(Filler(plan.request_bytes)) {
    const std::string address = ReserveAddress();
    server_ = StartEcho("grpc", address, plan);
    while (streams_.size() < plan.matches) streams_.emplace_back(address, request_, queue_);
    thread_ = std::thread([this] { Dispatch(queue_); });
  }

  ~GrpcEchoCarrier() override {
    Eventually([&] { return std::ranges::all_of(streams_, &EchoStream::is_idle); });
    for (EchoStream& stream : streams_) stream.Cancel();
    queue_.Shutdown();
    thread_.join();
  }

  void Send(size_t match, int64_t /*tick*/) override { streams_[match].Send(); }
  void Collect(size_t match, std::vector<Clock::duration>& round_trips) override {
    streams_[match].log.Collect(round_trips);
  }
  const Process& server() const override { return *server_; }

 private:
  grpc::CompletionQueue queue_;
  const grpc::ByteBuffer request_;
  std::unique_ptr<Process> server_;
  std::deque<EchoStream> streams_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Carrier> MakeGrpcEchoCarrier(const EchoPlan& plan) {
  return std::make_unique<GrpcEchoCarrier>(plan);
}

void ServeGrpcEcho(const std::string& address, const EchoPlan& plan) {
  PrepareGrpc();
  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  int port = 0;
  const absl::Status configured =
      ConfigureListener({.listen = address}, TlsFiles({}), builder, port);
  if (!configured.ok()) throw std::runtime_error(configured.ToString());
  builder.RegisterAsyncGenericService(&service);
  const std::unique_ptr<grpc::ServerCompletionQueue> queue = builder.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) throw std::runtime_error("cannot listen on " + address);
  const grpc::ByteBuffer response = Filler(plan.response_bytes);
  std::vector<EchoCall> calls(plan.matches);
  for (EchoCall& call : calls) {
    call.response = &response;
    service.RequestCall(&call.context, &call.stream, queue.get(), queue.get(), &call.read_next);
  }
  std::cout << "listening" << std::endl;
  Dispatch(*queue);
}

}  // namespace hindsight
