#include "client_sdk/src/core/backend.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"

namespace hindsight::sdk {

absl::StatusOr<v1::ClientOptions> CompleteOptions(v1::ClientOptions options) {
  if (options.addresses().empty()) options.add_addresses("127.0.0.1:50051");
  if (!options.has_checkpoint_interval_ms()) options.set_checkpoint_interval_ms(500);
  if (options.silence_timeout_ms() == 0) options.set_silence_timeout_ms(1000);
  if (options.give_up_ms() == 0) options.set_give_up_ms(10'000);
  if (options.max_buffered_mib() == 0) options.set_max_buffered_mib(256);
  if (options.record_budget_mib() == 0) options.set_record_budget_mib(10'240);
  const double units = options.pack_poses_units_per_meter();
  if (units != 0 && !(units >= 1e-6 && units <= 1e6)) {
    return absl::InvalidArgumentError("pack_poses_units_per_meter must be 0, or from 1e-6 to 1e6");
  }
  // gRPC aborts the process on a header that it does not like.
  if (!std::all_of(options.bearer_token().begin(), options.bearer_token().end(),
                   absl::ascii_isprint)) {
    return absl::InvalidArgumentError("bearer_token must be printable ASCII, with no line end");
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
    ASSIGN_OR_RETURN(std::shared_ptr<Backend> backend, make(complete));
    return Client(std::move(backend), std::move(complete), std::move(log));
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());  // such as no thread to be had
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
  recorder_ = std::make_unique<Recorder>(Recorder::Options{
      options.record_folder(), uint64_t{options.record_budget_mib()} << 20, on_loss});
}

void ClientRecorder::TakeLosses(std::vector<Notice>& notices) {
  if (!recorder_) return;
  const MutexLock lock(mutex_);
  notices.insert(notices.end(), losses_.begin(), losses_.end());
  losses_.clear();
}

}  // namespace hindsight::sdk
