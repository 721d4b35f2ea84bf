#include <mutex>
#include <random>

#include "client_sdk/src/remote/remote_match.h"
#include "service/base/assert.h"

namespace hindsight::sdk {
namespace {

// The game's handle to a match. Ownership is shared, since the transport's thread may still be in
// a callback when the game closes it.
class RemoteLink : public Link {
 public:
  RemoteLink(std::shared_ptr<RemoteMatch> match, ClientRecorder& recorder)
      : match_(std::move(match)), recorder_(recorder) {
    match_->Open();
  }
  ~RemoteLink() override { match_->Close(); }

  absl::Status Send(const v1::Frame& frame, Clock::time_point submitted) override {
    return match_->Send(frame, submitted);
  }
  absl::StatusOr<bool> Receive(v1::FrameResult& result, Clock::duration& round_trip,
                               Clock::time_point deadline) override {
    return match_->Receive(result, round_trip, deadline);
  }
  absl::StatusOr<v1::MatchReady> WaitReady(Clock::time_point deadline) override {
    return match_->WaitReady(deadline);
  }
  absl::Status status() const override { return match_->status(); }
  v1::MatchStats stats() const override { return match_->stats(); }
  std::vector<Notice> TakeNotices() override {
    std::vector<Notice> notices = match_->TakeNotices();
    recorder_.TakeLosses(notices);
    return notices;
  }

 private:
  std::shared_ptr<RemoteMatch> match_;
  ClientRecorder& recorder_;
};

class FailoverBackend : public Backend {
 public:
  FailoverBackend(v1::ClientOptions options, TransportMaker make_transport, Resolver resolver)
      : options_(std::move(options)),
        addresses_({options_.addresses().begin(), options_.addresses().end()}, std::move(resolver)),
        make_transport_(std::move(make_transport)) {
    // So that there is a last good token, whatever becomes of the file.
    token_.Get();
  }

  std::unique_ptr<Link> Open(const v1::MatchSetup& setup) override {
    std::call_once(started_, [this] {
      transport_ = make_transport_();
      streams_ = std::make_unique<StreamPool>(*transport_, options_.matches_per_stream());
      // Most game servers open one match, and they must not all choose the first replica.
      next_address_ = std::random_device()();
    });
    const RemoteMatch::Services services{options_, *transport_, *streams_,      addresses_,
                                         token_,   levels_,     recorder_.get()};
    const size_t first_address = next_address_.fetch_add(1);
    return std::make_unique<RemoteLink>(
        std::make_shared<RemoteMatch>(services, setup, first_address), recorder_);
  }

  // gRPC's threads belong to the whole process, so even a new Client cannot use it after a fork.
  ProcessClaim* claim() override {
    static ProcessClaim of_process;
    return &of_process;
  }

  void SetBearerToken(const std::string& token) override { token_.Set(token); }

 private:
  const v1::ClientOptions options_;
  AddressBook addresses_;
  BearerToken token_{options_};
  LevelCopies levels_;
  ClientRecorder recorder_{options_};
  const TransportMaker make_transport_;
  std::once_flag started_;
  std::unique_ptr<Transport> transport_;
  std::unique_ptr<StreamPool> streams_;
  std::atomic<size_t> next_address_ = 0;
};

}  // namespace

std::shared_ptr<Backend> MakeFailoverBackend(const v1::ClientOptions& options,
                                             TransportMaker make_transport, Resolver resolver) {
  HINDSIGHT_ASSERT(!options.addresses().empty());
  return std::make_shared<FailoverBackend>(options, std::move(make_transport), std::move(resolver));
}

}  // namespace hindsight::sdk
