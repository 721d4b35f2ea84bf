#include "absl/strings/str_replace.h"
#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/core/default_float_mode.h"
#include "service/session/session.h"

namespace hindsight::sdk {
namespace {

// The game is its own operator here, so its setup may raise a limit as well as lower it.
SessionHost HostFor(const v1::MatchSetup& setup, SessionHost host) {
  for (const MatchLimit& limit : kMatchLimits) {
    (host.limits.*limit.set)(std::max(limit.default_value, (setup.limits().*limit.get)()));
  }
  host.max_inline_level = UINT32_MAX;
  return host;
}

// The embedded build has no flags, so a message that names one names the setup's field instead.
absl::Status InEmbeddedTerms(const absl::Status& status, absl::string_view note = "") {
  std::string message(status.message());
  for (const MatchLimit& limit : kMatchLimits) {
    const std::string field = absl::StrReplaceAll(limit.flag, {{"-", "_"}});
    absl::StrReplaceAll({{absl::StrCat("--", limit.flag), "MatchSetup.limits." + field}}, &message);
  }
  return {status.code(), absl::StrCat(message, note)};
}

class EmbeddedLink : public Link {
 public:
  EmbeddedLink(const SessionHost& host, ClientRecorder& recorder, size_t max_bytes,
               const v1::MatchSetup& setup)
      : recorder_(recorder), max_bytes_(max_bytes), host_(HostFor(setup, host)) {
    const DefaultFloatMode mode;
    status_ = InEmbeddedTerms(session_.Open(setup, ready_));
    stats_.set_engine_version(ready_.engine_version());
  }

  absl::Status Send(const v1::Frame& frame, Clock::time_point submitted) override {
    if (!status_.ok()) return status_;
    if (stats_.buffered_bytes() > max_bytes_) {
      return absl::ResourceExhaustedError("results are not being read, and fill max_buffered_mib");
    }
    const DefaultFloatMode mode;
    Delivery delivery{std::move(spare_)};
    delivery.result.Clear();
    stats_.set_frames_submitted(stats_.frames_submitted() + 1);
    // As in the remote build, a frame that ends the match is accepted, and Poll reports why.
    if (const absl::Status status = session_.Step(frame, delivery.result); !status.ok()) {
      status_ = InEmbeddedTerms(
          status, UnresolvedNote(stats_.frames_resolved(), stats_.frames_submitted()));
      return absl::OkStatus();
    }
    delivery.round_trip = Clock::now() - submitted;
    delivery.bytes = sizeof(Delivery) + delivery.result.ByteSizeLong();
    stats_.set_frames_resolved(stats_.frames_submitted());
    stats_.set_buffered_bytes(stats_.buffered_bytes() + delivery.bytes);
    deliveries_.push_back(std::move(delivery));
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Receive(v1::FrameResult& result, Clock::duration& round_trip,
                               Clock::time_point) override {
    if (deliveries_.empty()) {
      if (!status_.ok()) return status_;
      return false;
    }
    Delivery& delivery = deliveries_.front();
    result.Swap(&delivery.result);
    round_trip = delivery.round_trip;
    stats_.set_buffered_bytes(stats_.buffered_bytes() - delivery.bytes);
    spare_ = std::move(delivery.result);
    deliveries_.pop_front();
    return true;
  }

  absl::StatusOr<v1::MatchReady> WaitReady(Clock::time_point) override {
    if (!session_.is_open()) return status_;
    return ready_;
  }

  absl::Status status() const override { return status_; }

  v1::MatchStats stats() const override {
    v1::MatchStats stats = stats_;
    stats.set_results_waiting(deliveries_.size());
    return stats;
  }

  std::vector<Notice> TakeNotices() override {
    std::vector<Notice> notices;
    recorder_.TakeLosses(notices);
    return notices;
  }

 private:
  struct Delivery {
    v1::FrameResult result;
    Clock::duration round_trip = {};
    size_t bytes = 0;
  };

  ClientRecorder& recorder_;
  const size_t max_bytes_;
  const SessionHost host_;
  Session session_{host_};
  v1::MatchReady ready_;
  absl::Status status_;
  v1::MatchStats stats_;
  std::deque<Delivery> deliveries_;
  // The result that the game last gave back. Filling it again spares most allocations.
  v1::FrameResult spare_;
};

class EmbeddedBackend : public Backend {
 public:
  explicit EmbeddedBackend(const v1::ClientOptions& options)
      : max_bytes_(MibToBytes(options.max_buffered_mib())),
        content_(options.content_folder()),
        recorder_(options) {}

  std::unique_ptr<Link> Open(const v1::MatchSetup& setup) override {
    // So a new match gets the files as they stand, as it would from a server.
    const DefaultFloatMode mode;
    content_.Reload();
    return std::make_unique<EmbeddedLink>(host_, recorder_, max_bytes_, setup);
  }

  ProcessClaim* claim() override { return recorder_.get() != nullptr ? &claim_ : nullptr; }

 private:
  const size_t max_bytes_;
  ContentCache content_;
  ClientRecorder recorder_;
  ProcessClaim claim_;
  const SessionHost host_{.content = &content_, .recorder = recorder_.get()};
};

}  // namespace

absl::StatusOr<std::shared_ptr<Backend>> MakeEmbeddedBackend(const v1::ClientOptions& options) {
  const std::string& folder = options.content_folder();
  if (std::error_code ignored; !folder.empty() && !std::filesystem::is_directory(folder, ignored)) {
    return absl::InvalidArgumentError(absl::StrCat("content_folder ", folder, " is not a folder"));
  }
  return std::shared_ptr<Backend>(std::make_shared<EmbeddedBackend>(options));
}

}  // namespace hindsight::sdk
