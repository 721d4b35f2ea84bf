#pragma once

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include "hindsight/v1/service.grpc.pb.h"
#include "tests/support/process.h"
#include "tests/support/sdk_play.h"

namespace hindsight {

inline std::shared_ptr<grpc::Channel> PlainChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

inline absl::Status ToStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// A RunMatch call with no SDK in between.
struct RawStream {
  explicit RawStream(const std::string& address)
      : stream(v1::CombatService::NewStub(PlainChannel(address))->RunMatch(&context)) {}
  ~RawStream() { context.TryCancel(); }

  v1::RunMatchResponse Ask(const std::string& request_yaml) const {
    v1::RunMatchResponse response;
    stream->Write(FromYaml<v1::RunMatchRequest>(request_yaml));
    stream->Read(&response);
    return response;
  }
  absl::Status AwaitEnd() const {
    for (v1::RunMatchResponse response; stream->Read(&response);) {
    }
    return ToStatus(stream->Finish());
  }

  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::RunMatchRequest, v1::RunMatchResponse>> stream;
};

inline absl::Status CallSimulate(const std::string& address, const v1::SimulateRequest& request) {
  grpc::ClientContext context;
  v1::SimulateResponse response;
  return ToStatus(
      v1::CombatService::NewStub(PlainChannel(address))->Simulate(&context, request, &response));
}

// The first response to one request, for services that have no stub here.
inline std::string CallWithBytes(const std::string& address, const std::string& method,
                                 const std::string& request) {
  grpc::ClientContext context;
  grpc::CompletionQueue queue;
  const grpc::Slice slice(request);
  grpc::ByteBuffer response;
  grpc::Status status;
  const auto call = grpc::GenericStub(PlainChannel(address))
                        .PrepareUnaryCall(&context, method, {&slice, 1}, &queue);
  call->StartCall();
  call->Finish(&response, &status, nullptr);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  grpc::Slice bytes;
  return status.ok() && response.DumpToSingleSlice(&bytes).ok()
             ? std::string(bytes.begin(), bytes.end())
             : "";
}

inline bool IsServing(const std::string& address) {
  return CallWithBytes(address, "/grpc.health.v1.Health/Check", "") == "\x08\x01";
}

inline std::string Addressed(const ServerProcess& server) {
  return "addresses: ['" + server.address() + "']";
}

inline sdk::Client ClientOf(const std::string& options_yaml) {
  return Must(sdk::Client::Create(
      FromYaml<v1::ClientOptions>("{<<: {silence_timeout_ms: 30000, give_up_ms: 60000}, " +
                                  options_yaml + "}"),
      [](sdk::Severity, const std::string&) {}));
}

}  // namespace hindsight
