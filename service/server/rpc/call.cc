#include "service/server/rpc/call.h"

#include <grpcpp/support/proto_buffer_reader.h>

#include "service/base/assert.h"
#include "service/base/status_macros.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

absl::Status InvalidMessage(const google::protobuf::Message& message) {
  return absl::InvalidArgumentError(absl::StrCat(
      "a message is not a valid ", message.GetDescriptor()->name(), "; its strings must be UTF-8"));
}

}  // namespace

Call::Call(Worker& worker, MethodSeries& series, grpc::ServerContext& context)
    : worker_(worker), shared_(worker.shared()), series_(series), context_(context) {}

Call::~Call() { ReleaseSlot(); }

bool Call::Dispatch(const Event& event, bool ok) {
  HINDSIGHT_ASSERT(pending_ > 0);
  --pending_;
  event.handle(ok);
  return pending_ > 0;
}

void* Call::Expect(Event& event) {
  ++pending_;
  return &event;
}

void Call::Offload(ThreadPool& pool, std::function<void()> job, Event& after) {
  Expect(after);
  pool.Post([this, job = std::move(job), &after] {
    job();
    Post(after);
  });
}

void Call::RunHere(std::function<void()> job, Event& after) {
  Expect(after);
  worker_.RunNext(std::move(job), after);
}

void Call::Post(Event& event) {
  alarm_.Set(&worker_.queue(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &event);
}

absl::Status Call::Begin() {
  started_ = Clock::now();
  series_.started->Increment();
  const auto header = context_.client_metadata().find("authorization");
  const bool has_header = header != context_.client_metadata().end();
  if (!shared_.tokens.Admits(
          has_header ? absl::string_view(header->second.data(), header->second.size()) : "")) {
    return absl::UnauthenticatedError(has_header ? "the bearer token is not one of this server's"
                                                 : "this server needs a bearer token");
  }
  if (shared_.draining) return absl::UnavailableError("this server is shutting down");
  return absl::OkStatus();
}

absl::Status Call::Admit() {
  RETURN_IF_ERROR(Begin());
  // The slot is taken first, so that two workers cannot both find the last one free.
  const uint32_t open_before = shared_.open_matches.fetch_add(1);
  if (open_before >= shared_.options.max_matches) {
    --shared_.open_matches;
    AdviseRetry();
    return LimitReached("this server has no room for another match", "max-matches",
                        shared_.options.max_matches);
  }
  admitted_ = true;
  shared_.metrics.matches.Increment();
  return absl::OkStatus();
}

void Call::ReleaseSlot() {
  if (!admitted_) return;
  admitted_ = false;
  --shared_.open_matches;
  shared_.metrics.matches.Decrement();
}

absl::Status Call::Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message) const {
  const uint32_t max_mib = shared_.options.host.max_message_mib;
  if (bytes.Length() > max_mib * kBytesPerMib) {
    return LimitReached(absl::StrCat("a message is over ", bytes.Length() / kBytesPerMib, " MiB"),
                        "max-message-mib", max_mib);
  }
  grpc::ProtoBufferReader reader(&bytes);
  const bool valid = reader.status().ok() && message.ParseFromZeroCopyStream(&reader);
  return valid ? absl::OkStatus() : InvalidMessage(message);
}

grpc::Status Call::Conclude(const absl::Status& status, const std::string& match_id) {
  // Clients drop trailers over a few kilobytes, and the cause with them.
  constexpr size_t kLongestMessage = 2000;
  ReleaseSlot();
  succeeded_ = status.ok();
  if (!succeeded_) series_.handled[status.raw_code()]->Increment();
  series_.seconds->Observe(std::chrono::duration<double>(Clock::now() - started_).count());
  if (absl::IsResourceExhausted(status)) shared_.metrics.CountLimit(status.message());
  if (!status.ok() && !absl::IsCancelled(status)) {
    shared_.log.WriteLimited(Log::Level::kWarning, "call_failed",
                             {{"match_id", match_id},
                              {"peer", context_.peer()},
                              {"code", absl::StatusCodeToString(status.code())},
                              {"cause", status.message()}});
  }
  return {static_cast<grpc::StatusCode>(status.raw_code()),
          std::string(status.message().substr(0, kLongestMessage))};
}

void Call::OnFinished(bool delivered) {
  if (succeeded_) series_.handled[delivered ? grpc::OK : grpc::CANCELLED]->Increment();
}

grpc::ByteBuffer Serialize(const google::protobuf::Message& message) {
  const grpc::Slice slice(message.ByteSizeLong());
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace hindsight
