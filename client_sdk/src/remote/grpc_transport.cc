#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <atomic>
#include <deque>
#include <fstream>
#include <thread>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/remote/bearer_token.h"
#include "client_sdk/src/remote/outgoing.h"
#include "client_sdk/src/remote/transport.h"
#include "service/base/mutex.h"
#include "service/base/status_macros.h"

namespace hindsight::sdk {
namespace {

constexpr std::chrono::milliseconds kTick{10};
constexpr std::chrono::seconds kGracefulCloseTimeout{1};
// Longer than the gap between frames, and short enough for a quiet match to hear of a drain.
constexpr std::chrono::milliseconds kMaxReadDelay{100};
constexpr int kKeepaliveMs = 20'000;
constexpr int kUnlimitedMessageSize = -1;

using Bytes = std::shared_ptr<const std::string>;

grpc::ByteBuffer ToBuffer(Outgoing request) {
  const auto release = [](void* held) { delete static_cast<Bytes*>(held); };
  char* const data = const_cast<char*>(request.rest->data()) + request.offset;
  const size_t size = request.rest->size() - request.offset;
  const grpc::Slice slices[] = {{request.head.data(), request.head.size()},
                                {data, size, release, new Bytes(std::move(request.rest))}};
  return {slices, 2};
}

std::string BytesOf(grpc::ByteBuffer& buffer) {
  std::string bytes;
  bytes.reserve(buffer.Length());
  grpc::ProtoBufferReader reader(&buffer);
  const void* data = nullptr;
  int size = 0;
  while (reader.Next(&data, &size)) bytes.append(static_cast<const char*>(data), size);
  return bytes;
}

// It keeps itself alive until gRPC has returned every operation.
//
// With no answer owed, it does not read again until it has written. A read that starts sooner makes
// gRPC send the window update in a packet of its own, which costs both ends a wake-up every frame.
class GrpcCall : public std::enable_shared_from_this<GrpcCall> {
 public:
  enum class Op { kStart, kWrite, kRead, kFinish };
  struct Tag {
    std::shared_ptr<GrpcCall> call;
    Op op;
  };

  GrpcCall(std::weak_ptr<StreamListener> listener, uint64_t id)
      : listener_(std::move(listener)), id_(id) {}

  void Start(Method method, const std::shared_ptr<grpc::Channel>& channel, const std::string& token,
             grpc::CompletionQueue& queue) {
    const MutexLock lock(mutex_);
    if (!token.empty()) context_.AddMetadata("authorization", "Bearer " + token);
    stream_ = grpc::GenericStub(channel).PrepareCall(
        &context_,
        absl::StrCat("/hindsight.v1.CombatService/",
                     method == Method::kRunMatch ? "RunMatch" : "RunMatches"),
        &queue);
    stream_->StartCall(NewTag(Op::kStart));
  }

  // One with no `rest` ends the writes.
  void Write(Outgoing request) {
    {
      const MutexLock lock(mutex_);
      outbox_.push_back(std::move(request));
    }
    WriteNext();
  }

  void Close(bool gently) {
    {
      const MutexLock lock(mutex_);
      if (!gently) return context_.TryCancel();
      cancel_at_ = Clock::now() + kGracefulCloseTimeout;
    }
    Write({});
  }

  void Tick(Clock::time_point now) {
    const MutexLock lock(mutex_);
    if (now > cancel_at_) context_.TryCancel();
    if (now > read_at_) Read();
  }

  void Complete(Op op, bool ok) {
    if (op == Op::kFinish) return ReportEnd();
    if (op == Op::kRead && ok) return ReportResponse();
    Advance(op, ok);
    WriteNext();
  }

 private:
  Tag* NewTag(Op op) { return new Tag{shared_from_this(), op}; }

  void Advance(Op op, bool ok) {
    const MutexLock lock(mutex_);
    if (op != Op::kWrite && !ok) {
      finishing_ = true;
      stream_->Finish(&status_, NewTag(Op::kFinish));
    }
    can_write_ = ok && !finishing_;
    // With no read under way, nothing was owed, and this request never arrived.
    if (op == Op::kWrite && !ok && can_read_) ended_idle_ = true;
    if (op == Op::kStart) can_read_ = ok;
    read_at_ = Clock::now() + kMaxReadDelay;
    Read();
  }

  void Read() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!can_read_) return;
    can_read_ = false;
    stream_->Read(&inbox_, NewTag(Op::kRead));
  }

  // A write wakes the transport's thread, which must not then find the lock held.
  void WriteNext() {
    Outgoing request;
    {
      const MutexLock lock(mutex_);
      if (!can_write_ || outbox_.empty()) return;
      can_write_ = false;
      request = std::move(outbox_.front());
      outbox_.pop_front();
    }
    if (request.rest) {
      stream_->Write(ToBuffer(std::move(request)), NewTag(Op::kWrite));
    } else {
      stream_->WritesDone(NewTag(Op::kWrite));
    }
  }

  void ReportResponse() {
    const std::string response = BytesOf(inbox_);
    inbox_.Clear();
    const auto listener = listener_.lock();
    const bool expects_more = !listener || listener->OnResponse(id_, response);
    const MutexLock lock(mutex_);
    can_read_ = true;
    if (expects_more || Clock::now() > read_at_) Read();
  }

  bool EndedIdle() {
    const MutexLock lock(mutex_);
    return ended_idle_;
  }

  void ReportEnd() {
    if (const auto listener = listener_.lock()) {
      listener->OnEnd(
          id_, {static_cast<absl::StatusCode>(status_.error_code()), status_.error_message()},
          EndedIdle() || context_.GetServerTrailingMetadata().contains("hindsight-retry"));
    }
  }

  const std::weak_ptr<StreamListener> listener_;
  const uint64_t id_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer inbox_;
  grpc::Status status_;
  Mutex mutex_;
  std::deque<Outgoing> outbox_ ABSL_GUARDED_BY(mutex_);
  bool can_read_ ABSL_GUARDED_BY(mutex_) = false;
  bool can_write_ ABSL_GUARDED_BY(mutex_) = false;
  bool finishing_ ABSL_GUARDED_BY(mutex_) = false;
  bool ended_idle_ ABSL_GUARDED_BY(mutex_) = false;
  Clock::time_point read_at_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point cancel_at_ ABSL_GUARDED_BY(mutex_) = Clock::time_point::max();
};

class GrpcStream : public Stream {
 public:
  explicit GrpcStream(std::shared_ptr<GrpcCall> call) : call_(std::move(call)) {}
  ~GrpcStream() override { call_->Close(gently_); }

  void Write(Bytes request, bool as_refill) override {
    call_->Write(AsOutgoing(std::move(request), as_refill));
  }
  void WriteJoined(std::string head, Bytes tail) override {
    call_->Write({std::move(head), std::move(tail)});
  }
  void CloseGently() override { gently_ = true; }

 private:
  std::shared_ptr<GrpcCall> call_;
  bool gently_ = false;
};

std::shared_ptr<grpc::ChannelCredentials> Credentials(const v1::ClientOptions& options) {
  if (!options.has_tls()) return grpc::InsecureChannelCredentials();
  const v1::ClientOptions::Tls& tls = options.tls();
  if (tls.ca_file().empty() && tls.cert_file().empty()) return grpc::SslCredentials({});
  grpc::experimental::TlsChannelCredentialsOptions watched;
  watched.set_certificate_provider(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          tls.key_file(), tls.cert_file(), tls.ca_file(), /*refresh_interval_sec=*/1));
  if (!tls.ca_file().empty()) watched.watch_root_certs();
  if (!tls.cert_file().empty()) watched.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(watched);
}

class GrpcTransport : public Transport {
 public:
  explicit GrpcTransport(const v1::ClientOptions& options)
      : server_name_(options.tls().server_name()), credentials_(Credentials(options)) {
    arguments_.SetMaxReceiveMessageSize(kUnlimitedMessageSize);
    // Each stream gets a connection of its own. So a balancer can place it anew, and a dead replica
    // leaves no backoff behind.
    arguments_.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);

    arguments_.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    arguments_.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    // Keeps a quiet lobby's connection open through balancers.
    arguments_.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
    arguments_.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);

    thread_ = std::thread([this] { Run(); });
  }

  ~GrpcTransport() override {
    stopping_ = true;
    thread_.join();
  }

  void Watch(std::weak_ptr<StreamListener> listener) override {
    const MutexLock lock(mutex_);
    listeners_.push_back(std::move(listener));
  }

  std::unique_ptr<Stream> Connect(Method method, const Endpoint& endpoint, const std::string& token,
                                  std::weak_ptr<StreamListener> listener,
                                  uint64_t stream_id) override {
    auto call = std::make_shared<GrpcCall>(std::move(listener), stream_id);
    call->Start(method, ChannelTo(endpoint), token, queue_);
    const MutexLock lock(mutex_);
    calls_.push_back(call);
    return std::make_unique<GrpcStream>(std::move(call));
  }

 private:
  std::shared_ptr<grpc::Channel> ChannelTo(const Endpoint& endpoint) const {
    grpc::ChannelArguments arguments = arguments_;
    // Certificates and balancers go by the name, and not by the address that it stood for.
    if (!server_name_.empty()) {
      arguments.SetSslTargetNameOverride(server_name_);
    } else if (!endpoint.name.empty()) {
      arguments.SetSslTargetNameOverride(endpoint.name.substr(0, endpoint.name.rfind(':')));
      arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, endpoint.name);
    }
    return grpc::CreateCustomChannel(endpoint.address, credentials_, arguments);
  }

  void Run() {
    void* tag = nullptr;
    bool ok = false;
    Clock::time_point next_tick = Clock::now();
    while (true) {
      const gpr_timespec deadline = gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                                 gpr_time_from_millis(kTick.count(), GPR_TIMESPAN));
      if (queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
        const std::unique_ptr<GrpcCall::Tag> done(static_cast<GrpcCall::Tag*>(tag));
        done->call->Complete(done->op, ok);
      }
      const Clock::time_point now = Clock::now();
      if (now < next_tick) continue;
      next_tick = now + kTick;
      const bool stopping = stopping_;
      const bool has_calls = Tick(now);
      if (stopping && !has_calls) break;
    }
    queue_.Shutdown();
    while (queue_.Next(&tag, &ok)) {
    }
  }

  template <typename T>
  static std::vector<std::shared_ptr<T>> LockAndPrune(std::vector<std::weak_ptr<T>>& watched) {
    std::vector<std::shared_ptr<T>> living;
    std::erase_if(watched, [&](const std::weak_ptr<T>& weak) {
      if (auto held = weak.lock()) living.push_back(std::move(held));
      return weak.expired();
    });
    return living;
  }

  std::vector<std::shared_ptr<StreamListener>> LivingListeners() {
    const MutexLock lock(mutex_);
    return LockAndPrune(listeners_);
  }

  std::vector<std::shared_ptr<GrpcCall>> LivingCalls() {
    const MutexLock lock(mutex_);
    return LockAndPrune(calls_);
  }

  // False if no call is open.
  bool Tick(Clock::time_point now) {
    for (const auto& listener : LivingListeners()) listener->OnTick();
    const auto calls = LivingCalls();
    for (const auto& call : calls) call->Tick(now);
    return !calls.empty();
  }

  const std::string server_name_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  grpc::ChannelArguments arguments_;
  grpc::CompletionQueue queue_;
  Mutex mutex_;
  std::vector<std::weak_ptr<StreamListener>> listeners_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::weak_ptr<GrpcCall>> calls_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Backend>> MakeRemoteBackend(const v1::ClientOptions& options) {
  for (const std::string& file :
       {options.tls().ca_file(), options.tls().cert_file(), options.tls().key_file()}) {
    if (!file.empty() && !std::ifstream(file)) {
      return absl::InvalidArgumentError(absl::StrCat("cannot read ", file));
    }
  }
  if (!options.bearer_token_file().empty()) {
    RETURN_IF_ERROR(ReadTokenFile(options.bearer_token_file()).status());
  }
  return MakeFailoverBackend(options,
                             [options] { return std::make_unique<GrpcTransport>(options); });
}

}  // namespace hindsight::sdk
