#include "client_sdk/src/core/backend.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client_sdk/src/core/packed_bones.h"
#include "service/base/status_macros.h"

namespace hindsight::sdk {
namespace {

constexpr char kDefaultAddress[] = "127.0.0.1:50051";
constexpr uint32_t kDefaultCheckpointIntervalMs = 500;
constexpr uint32_t kDefaultSilenceTimeoutMs = 1000;
constexpr uint32_t kDefaultGiveUpMs = 10'000;
constexpr uint32_t kDefaultMaxBufferedMib = 256;
constexpr uint32_t kDefaultRecordBudgetMib = 10'240;
constexpr uint32_t kDefaultMatchesPerStream = 256;

class FailedLink : public Link {
 public:
  explicit FailedLink(absl::Status cause) : cause_(std::move(cause)) {}

  absl::Status Send(const v1::Frame& /*frame*/, Clock::time_point /*submitted*/) override {
    return cause_;
  }
  absl::StatusOr<bool> Receive(v1::FrameResult& /*result*/, Clock::duration& /*round_trip*/,
                               Clock::time_point /*deadline*/) override {
    return cause_;
  }
  absl::StatusOr<v1::MatchReady> WaitReady(Clock::time_point /*deadline*/) override {
    return cause_;
  }
  absl::Status status() const override { return cause_; }
  v1::MatchStats stats() const override { return {}; }
  std::vector<Notice> TakeNotices() override { return {}; }

 private:
  const absl::Status cause_;
};

// Destroying it in a child of fork would wait for threads that are not there.
std::shared_ptr<Backend> LeakedIfInherited(const std::shared_ptr<Backend>& backend) {
  auto* const held = new std::shared_ptr<Backend>(backend);
  return {backend.get(), [held](Backend* last) {
            if (last->claim() == nullptr || !last->claim()->is_inherited()) delete held;
          }};
}

}  // namespace

std::unique_ptr<Link> MakeFailedLink(absl::Status cause) {
  return std::make_unique<FailedLink>(std::move(cause));
}

absl::Status CheckBearerToken(const std::string& token) {
  // gRPC aborts the process on an invalid header value.
  if (std::all_of(token.begin(), token.end(), absl::ascii_isprint)) return absl::OkStatus();
  return absl::InvalidArgumentError("bearer_token must be printable ASCII, with no line end");
}

absl::StatusOr<v1::ClientOptions> CompleteOptions(v1::ClientOptions options) {
  if (options.addresses().empty()) options.add_addresses(kDefaultAddress);
  if (!options.has_checkpoint_interval_ms()) {
    options.set_checkpoint_interval_ms(kDefaultCheckpointIntervalMs);
  }
  if (options.silence_timeout_ms() == 0) options.set_silence_timeout_ms(kDefaultSilenceTimeoutMs);
  if (options.give_up_ms() == 0) options.set_give_up_ms(kDefaultGiveUpMs);
  if (options.max_buffered_mib() == 0) options.set_max_buffered_mib(kDefaultMaxBufferedMib);
  if (options.record_budget_mib() == 0) options.set_record_budget_mib(kDefaultRecordBudgetMib);
  if (options.matches_per_stream() == 0) options.set_matches_per_stream(kDefaultMatchesPerStream);
  const double units = options.pack_poses_units_per_meter();
  if (units != 0 && !IsPackableUnit(units)) {
    return absl::InvalidArgumentError("pack_poses_units_per_meter must be 0, or from 1e-6 to 1e6");
  }
  RETURN_IF_ERROR(CheckBearerToken(options.bearer_token()));
  if (!options.bearer_token().empty() && !options.bearer_token_file().empty()) {
    return absl::InvalidArgumentError("give bearer_token or bearer_token_file, but not both");
  }
  if (options.tls().cert_file().empty() != options.tls().key_file().empty()) {
    return absl::InvalidArgumentError("mutual TLS needs both cert_file and key_file");
  }
  return options;
}

absl::StatusOr<Client> CreateClient(BackendMaker make, const v1::ClientOptions& options,
                                    LogHook log) {
  ASSIGN_OR_RETURN(v1::ClientOptions complete, CompleteOptions(options));
  try {
    ASSIGN_OR_RETURN(const std::shared_ptr<Backend> backend, make(complete));
    return Client(LeakedIfInherited(backend), std::move(complete), std::move(log));
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());  // for example, a thread could not be started
  }
}

std::string UnresolvedNote(uint64_t resolved, uint64_t submitted) {
  if (resolved == submitted) return "";
  if (resolved + 1 == submitted) return absl::StrCat(" (frame ", resolved, " is unresolved)");
  return absl::StrCat(" (frames ", resolved, " to ", submitted - 1, " are unresolved)");
}

ClientRecorder::ClientRecorder(const v1::ClientOptions& options) {
  if (options.record_folder().empty()) return;
  const auto on_loss = [this](RecordingLoss, const std::string& message) {
    const MutexLock lock(mutex_);
    losses_.push_back({Severity::kWarning, message});
  };
  recorder_ = std::make_unique<Recorder>(
      Recorder::Options{options.record_folder(), MibToBytes(options.record_budget_mib()), on_loss});
}

void ClientRecorder::TakeLosses(std::vector<Notice>& notices) {
  if (!recorder_) return;
  const MutexLock lock(mutex_);
  notices.insert(notices.end(), losses_.begin(), losses_.end());
  losses_.clear();
}

}  // namespace hindsight::sdk
