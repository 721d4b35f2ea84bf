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
  FailoverBackend(v1::ClientOptions options, std::unique_ptr<Transport> transport)
      : options_(std::move(options)), recorder_(options_), transport_(std::move(transport)) {}

  std::unique_ptr<Link> Open(const v1::MatchSetup& setup) override {
    const RemoteMatch::Services services{options_, *transport_, recorder_.get()};
    const size_t first_address = next_address_.fetch_add(1);
    return std::make_unique<RemoteLink>(
        std::make_shared<RemoteMatch>(services, setup, first_address), recorder_);
  }

 private:
  const v1::ClientOptions options_;
  ClientRecorder recorder_;
  const std::unique_ptr<Transport> transport_;
  // Most game servers open one match, and they must not all choose the first replica.
  std::atomic<size_t> next_address_ = std::random_device()();
};

}  // namespace

std::shared_ptr<Backend> MakeFailoverBackend(const v1::ClientOptions& options,
                                             std::unique_ptr<Transport> transport) {
  HINDSIGHT_ASSERT(!options.addresses().empty());
  return std::make_shared<FailoverBackend>(options, std::move(transport));
}

}  // namespace hindsight::sdk
