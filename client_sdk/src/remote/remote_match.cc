#include "client_sdk/src/remote/remote_match.h"

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/formats/recording_format.h"

namespace hindsight::sdk {
namespace {

using std::chrono::milliseconds;

constexpr std::chrono::milliseconds kLongestUsualTickGap{100};
constexpr size_t kMaxNotices = 64;
// A replica gets an extra millisecond for each this many bytes of level that it must build.
constexpr size_t kLevelBytesPerMs = 1024;
// A frame that brings down this many replicas is taken to be the cause, and is not sent again.
constexpr int kMaxReplicasBroken = 2;
// Retries are immediate for these rounds of the address list and a few attempts more, since a
// balancer may need several tries too. Then they back off linearly.
constexpr int kImmediateRounds = 2;
constexpr int kExtraImmediateAttempts = 2;
constexpr int kBackoffStepMs = 10;
constexpr int kMaxBackoffMs = 250;

// Whether every replica would give the same error, so that failing over cannot help.
bool IsFinal(const absl::Status& status, bool opening_a_resume) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnimplemented:
      return true;
    // Another replica may still have the level, or higher limits.
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kResourceExhausted:
      return !opening_a_resume;
    default:
      return false;
  }
}

}  // namespace

void RemoteMatch::Open() {
  {
    const MutexLock lock(mutex_);
    awaiting_since_ = Clock::now();
    Connect();
  }
  // Only now, since an earlier tick would find an answer owed since the clock began, and give up.
  services_.transport.Watch(weak_from_this());
}

void RemoteMatch::Close() {
  const MutexLock lock(mutex_);
  if (stream_ && !AwaitsAnswer()) stream_->CloseGently();
  status_ = absl::CancelledError("the match is closed");
  stream_.reset();
  recording_.reset();
}

absl::Status RemoteMatch::Send(const v1::Frame& frame, Clock::time_point submitted) {
  std::string bytes = AsField(v1::RunMatchRequest::kFrameFieldNumber, frame);
  const MutexLock lock(mutex_);
  if (!status_.ok()) return status_;
  const size_t max_bytes = MibToBytes(services_.options.max_buffered_mib());
  if (journal_.unanswered_bytes() + delivery_bytes_ + bytes.size() > max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(journal_.end() - journal_.answered(),
                                                     " unanswered frames and ", deliveries_.size(),
                                                     " unread results fill max_buffered_mib"));
  }
  // The answered frames may be dropped to make room, but not during a failover, which needs them.
  if (journal_.bytes() + delivery_bytes_ + bytes.size() > max_bytes) {
    if (!stream_ || next_result_ < journal_.answered()) {
      return absl::ResourceExhaustedError("the frames kept for a resume fill max_buffered_mib");
    }
    if (journal_.CanResume()) {
      AddNotice(Severity::kWarning, "max_buffered_mib is too small for failover, which is paused");
    }
    journal_.ForgetAnswered();
  }
  if (!AwaitsAnswer()) {
    last_heard_ = Clock::now();
    awaiting_since_ = last_heard_;
  }
  journal_.Add(std::move(bytes), submitted);
  if (stream_) stream_->Write(journal_.at(journal_.end() - 1).bytes, /*as_refill=*/false);
  return absl::OkStatus();
}

void RemoteMatch::SpinUntilChanged(Clock::time_point deadline) const {
  uint64_t seen = 0;
  {
    const MutexLock lock(mutex_);
    if (HasResultOrError()) return;
    seen = changes_;
  }
  const auto until =
      std::min(deadline, Clock::now() + std::chrono::microseconds(services_.options.spin_us()));
  while (changes_ == seen && Clock::now() < until) {
  }
}

absl::StatusOr<std::optional<RemoteMatch::Delivery>> RemoteMatch::TakeDelivery(
    Clock::time_point deadline) {
  MutexLock lock(mutex_);
  while (!HasResultOrError()) {
    if (!lock.WaitUntil(changed_, deadline)) return std::nullopt;
  }
  if (deliveries_.empty()) return status_;
  Delivery delivery = std::move(deliveries_.front());
  deliveries_.pop_front();
  delivery_bytes_ -= delivery.bytes();
  return delivery;
}

absl::StatusOr<bool> RemoteMatch::Receive(v1::FrameResult& result, Clock::duration& round_trip,
                                          Clock::time_point deadline) {
  if (services_.options.spin_us() > 0) SpinUntilChanged(deadline);
  ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, TakeDelivery(deadline));
  if (!delivery) return false;
  if (delivery->result.Read(result)) {
    round_trip = delivery->round_trip;
    return true;
  }
  const MutexLock lock(mutex_);
  // Later results must not be delivered in its place.
  deliveries_.clear();
  delivery_bytes_ = 0;
  unreadable_frame_ = delivery->result.frame_index();
  Fail(absl::StatusCode::kInternal,
       absl::StrCat("the result of frame ", delivery->result.frame_index(), " cannot be read"));
  return status_;
}

absl::StatusOr<v1::MatchReady> RemoteMatch::WaitReady(Clock::time_point deadline) {
  MutexLock lock(mutex_);
  while (!ready_ && status_.ok()) {
    if (!lock.WaitUntil(changed_, deadline)) break;
  }
  if (ready_) return *ready_;
  return status_.ok() ? absl::DeadlineExceededError("no replica has answered yet: " + last_error_)
                      : status_;
}

absl::Status RemoteMatch::status() const {
  const MutexLock lock(mutex_);
  return status_;
}

v1::MatchStats RemoteMatch::stats() const {
  const MutexLock lock(mutex_);
  v1::MatchStats stats = stats_;
  stats.set_frames_submitted(journal_.end());
  stats.set_frames_resolved(FramesResolved());
  stats.set_results_waiting(deliveries_.size());
  stats.set_buffered_bytes(journal_.bytes() + delivery_bytes_);
  return stats;
}

std::vector<Notice> RemoteMatch::TakeNotices() {
  const MutexLock lock(mutex_);
  std::vector<Notice> taken;
  taken.swap(notices_);
  return taken;
}

void RemoteMatch::Connect() {
  const auto& addresses = services_.options.addresses();
  stats_.set_address(addresses[static_cast<int>(next_address_ % addresses.size())]);
  ++next_address_;
  v1::RunMatchRequest opening;
  const std::optional<v1::Checkpoint>& checkpoint = journal_.checkpoint();
  if (ready_) {
    *opening.mutable_resume()->mutable_setup() = setup_;
    opening.mutable_resume()->set_ruleset_name(ruleset_name_);
    if (checkpoint) *opening.mutable_resume()->mutable_checkpoint() = *checkpoint;
  } else {
    *opening.mutable_setup() = setup_;
  }
  const auto bytes = std::make_shared<const std::string>(opening.SerializeAsString());
  // A large level takes time to build, and a replica that is only slow needs more on each round.
  silence_limit_ =
      milliseconds(services_.options.silence_timeout_ms()) * (1 + attempts_ / addresses.size()) +
      milliseconds(setup_.level().ByteSizeLong() / kLevelBytesPerMs);
  ++attempts_;
  last_heard_ = Clock::now();
  stream_ready_ = false;
  stream_draining_ = false;
  next_result_ = checkpoint ? checkpoint->next_frame_index() : 0;
  ++stream_id_;
  stream_ = services_.transport.Connect(stats_.address(), weak_from_this(), stream_id_);
  stream_->Write(bytes, /*as_refill=*/false);
  for (uint64_t i = checkpoint ? checkpoint->refill_frame_index() : 0; i < journal_.end(); ++i) {
    stream_->Write(journal_.at(i).bytes, /*as_refill=*/i < next_result_);
  }
}

bool RemoteMatch::OnResponse(uint64_t stream_id, const std::string& response) {
  const bool expects_more = HandleResponse(stream_id, response);
  // With the mutex free, so that the waiter does not wake only to wait for it.
  ++changes_;
  changed_.notify_all();
  return expects_more;
}

bool RemoteMatch::HandleResponse(uint64_t stream_id, const std::string& response) {
  std::optional<UnreadResult> result = UnreadResult::Find(response);
  const MutexLock lock(mutex_);
  if (!stream_ || stream_id != stream_id_) return true;
  last_heard_ = Clock::now();
  const bool is_result = result.has_value();
  if (is_result) {
    OnResult(std::move(*result));
  } else {
    OnOtherResponse(response);
  }
  // Leaving just after a result gives the resume the whole gap before the next frame.
  if (stream_ && stream_draining_ && (is_result || !AwaitsAnswer()) && journal_.CanResume()) {
    stream_->CloseGently();
    FailOver("it is draining", /*suspect=*/false);
  }
  return stream_id != stream_id_ || !stream_ready_ || next_result_ < journal_.end();
}

void RemoteMatch::OnOtherResponse(const std::string& bytes) {
  v1::RunMatchResponse response;
  if (!response.ParseFromString(bytes) || response.has_result()) {
    FailOver("its answer cannot be read", /*suspect=*/true);
  } else if (response.has_ready()) {
    OnReady(*response.mutable_ready());
  } else if (response.has_checkpoint()) {
    journal_.Keep(std::move(*response.mutable_checkpoint()));
  } else if (response.has_draining()) {
    stream_draining_ = true;
  }
}

void RemoteMatch::OnReady(v1::MatchReady& ready) {
  stream_ready_ = true;
  silence_limit_ = milliseconds(services_.options.silence_timeout_ms()) * (1 + replicas_broken_);
  if (!AwaitsAnswer()) attempts_ = 0;
  if (ready_) {
    stats_.set_resumes(stats_.resumes() + 1);
    AddNotice(Severity::kInfo, absl::StrCat("the match has resumed on ", stats_.address()));
    if (ready.engine_version() != stats_.engine_version()) {
      stats_.set_engine_version_changes(stats_.engine_version_changes() + 1);
      AddNotice(
          Severity::kWarning,
          absl::StrCat("the match goes on under engine version ", ready.engine_version(), ", not ",
                       stats_.engine_version(), "; results may differ from an unbroken run's"));
    }
    stats_.set_engine_version(ready.engine_version());
    return;
  }
  stats_.set_engine_version(ready.engine_version());
  ruleset_name_ = setup_.ruleset_name();
  *setup_.mutable_ruleset() = ready.ruleset();
  *setup_.mutable_limits() = ready.limits();
  setup_.set_level_hash(ready.level_hash());
  if (services_.recorder != nullptr) {
    v1::RecordingHeader header;
    header.set_engine_version(ready.engine_version());
    header.set_ruleset_name(ruleset_name_);
    *header.mutable_setup() = setup_;
    recording_ = services_.recorder->Begin(std::move(header));
  }
  ready_ = std::move(ready);
}

void RemoteMatch::OnResult(UnreadResult result) {
  const uint64_t index = next_result_;
  ++next_result_;
  if (result.frame_index() != index || index >= journal_.end() || index < journal_.first()) {
    return Fail(
        absl::StatusCode::kInternal,
        absl::StrCat("the result of frame ", result.frame_index(), " came in place of ", index));
  }
  const Journal::Entry& entry = journal_.at(index);
  if (index < journal_.answered()) {
    if (result.state_digest() == entry.state_digest) return;
    stats_.set_divergences(stats_.divergences() + 1);
    return AddNotice(Severity::kError, absl::StrCat("the match has diverged: frame ", index,
                                                    " gave another state on ", stats_.address(),
                                                    " than it did the first time"));
  }
  if (v1::FrameResult whole; recording_ && result.Read(whole)) {
    std::string recorded = *entry.bytes;
    AppendDigest(whole, recorded);
    recording_->Add(std::move(recorded));
  } else {
    recording_.reset();
  }
  journal_.Answer(result.state_digest());
  deliveries_.push_back({std::move(result), last_heard_ - entry.submitted});
  delivery_bytes_ += deliveries_.back().bytes();
  if (setup_.checkpoint_interval_ms() == 0) journal_.ForgetAnswered();
  attempts_ = 0;
  replicas_broken_ = 0;
  silence_limit_ = milliseconds(services_.options.silence_timeout_ms());
  awaiting_since_ = last_heard_;
}

void RemoteMatch::OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere) {
  const MutexLock lock(mutex_);
  if (!stream_ || stream_id != stream_id_) return;
  if (!try_elsewhere && IsFinal(status, ready_ && !stream_ready_)) {
    return Fail(status.code(), status.message());
  }
  FailOver(status.ok() ? "it closed the stream" : std::string(status.message()),
           /*suspect=*/!try_elsewhere);
}

void RemoteMatch::OnTick() {
  const MutexLock lock(mutex_);
  if (!status_.ok()) return;
  const Clock::time_point now = Clock::now();
  // Time that this process spent stopped, as at a breakpoint, does not count against the replica.
  const Clock::duration stopped = now - last_tick_ - kLongestUsualTickGap;
  last_tick_ = now;
  if (stopped > Clock::duration::zero()) {
    awaiting_since_ = std::min(awaiting_since_ + stopped, now);
    last_heard_ = std::min(last_heard_ + stopped, now);
  }
  const milliseconds give_up(services_.options.give_up_ms());
  // The first attempt gets its whole silence limit, which for a large level may be the longer.
  Clock::duration wait_limit = give_up;
  if (attempts_ <= 1) wait_limit = std::max(wait_limit, silence_limit_);
  if (AwaitsAnswer() && now - awaiting_since_ > wait_limit) {
    Fail(absl::StatusCode::kUnavailable,
         absl::StrCat("no replica answered within ", give_up.count(), " ms; last, ", last_error_));
  } else if (!stream_) {
    if (now >= retry_at_) Connect();
  } else if ((AwaitsAnswer() || !stream_ready_) && now - last_heard_ > silence_limit_ &&
             journal_.CanResume()) {
    FailOver("it has gone silent", /*suspect=*/true);
  }
}

void RemoteMatch::FailOver(const std::string& why, bool suspect) {
  last_error_ = absl::StrCat(stats_.address(), ": ", why);
  if (stream_ready_) AddNotice(Severity::kInfo, "the match is leaving " + last_error_);
  if (!journal_.CanResume()) {
    return Fail(absl::StatusCode::kUnavailable, "failover is off, and " + last_error_);
  }
  const bool was_on_new_frame =
      stream_ready_ && AwaitsAnswer() && next_result_ == journal_.answered();
  if (suspect && was_on_new_frame) ++replicas_broken_;
  if (replicas_broken_ == kMaxReplicasBroken) {
    return Fail(
        absl::StatusCode::kAborted,
        absl::StrCat("frame ", journal_.answered(), " broke two replicas; last, ", last_error_));
  }
  stream_.reset();
  const int slow_attempts =
      attempts_ - kImmediateRounds * services_.options.addresses_size() - kExtraImmediateAttempts;
  retry_at_ =
      Clock::now() + milliseconds(std::clamp(kBackoffStepMs * slow_attempts, 0, kMaxBackoffMs));
  if (slow_attempts <= 0) Connect();
}

void RemoteMatch::Fail(absl::StatusCode code, absl::string_view why) {
  status_ = {code, absl::StrCat(why, UnresolvedNote(FramesResolved(), journal_.end()))};
  stream_.reset();
  recording_.reset();
  ++changes_;
  changed_.notify_all();
}

void RemoteMatch::AddNotice(Severity severity, std::string message) {
  if (notices_.size() < kMaxNotices) notices_.push_back({severity, std::move(message)});
}

}  // namespace hindsight::sdk
