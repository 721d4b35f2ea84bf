#include "client_sdk/src/remote/remote_match.h"

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/formats/recording_format.h"

namespace hindsight::sdk {
namespace {

constexpr size_t kMaxNotices = 64;
}  // namespace

RemoteMatch::RemoteMatch(const Services& services, v1::MatchSetup setup, size_t first_address)
    : services_(services),
      is_level_pinned_(setup.level_hash() != 0),
      setup_(std::move(setup)),
      recording_(services.recorder),
      next_address_(first_address) {
  setup_.set_return_level(true);
  setup_.set_return_characters(true);
  setup_.set_heartbeats(true);
}

void RemoteMatch::Open() {
  {
    const MutexLock lock(mutex_);
    awaiting_since_ = Clock::now();
    Advance();
  }
  // Only now, since an earlier tick would find an answer owed since the clock began, and give up.
  services_.transport.Watch(weak_from_this());
}

void RemoteMatch::Close() {
  const MutexLock lock(mutex_);
  if (current_ && !AwaitsAnswer()) current_->stream->CloseGently();
  status_ = absl::CancelledError("the match is closed");
  current_.reset();
  attempt_.reset();
  recording_.Close();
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
    if (!current_ || current_->next_result < journal_.answered()) {
      return absl::ResourceExhaustedError("the frames kept for a resume fill max_buffered_mib");
    }
    if (journal_.CanResume()) {
      AddNotice(Severity::kWarning, "max_buffered_mib is too small for failover, which is paused");
    }
    journal_.ForgetAnswered();
    attempt_.reset();
  }

  const Clock::time_point now = Clock::now();
  if (!AwaitsAnswer()) awaiting_since_ = now;
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr && !OwesAnswer(*leg)) leg->last_heard = now;
  }
  journal_.Add(std::move(bytes), submitted);
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr) WriteFrame(*leg, journal_.end() - 1);
  }
  return absl::OkStatus();
}

void RemoteMatch::WriteFrame(Leg& leg, uint64_t index) {
  const std::shared_ptr<const std::string>& bytes = journal_.at(index).bytes;
  leg.bytes_written += bytes->size();
  leg.stream->Write(bytes, /*as_refill=*/index < leg.next_result);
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

RemoteMatch::Leg* RemoteMatch::LegWithId(uint64_t id) {
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr && leg->id == id) return leg;
  }
  return nullptr;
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
  Leg* leg = LegWithId(stream_id);
  if (leg == nullptr) return true;
  leg->last_heard = Clock::now();
  leg->time_for_next_message = {};
  if (result) {
    OnResult(*leg, std::move(*result));
  } else {
    OnOtherResponse(*leg, response);
  }
  Advance();
  leg = LegWithId(stream_id);
  return leg == nullptr || OwesAnswer(*leg);
}

void RemoteMatch::OnOtherResponse(Leg& leg, const std::string& bytes) {
  v1::RunMatchResponse response;
  if (!response.ParseFromString(bytes) || response.has_result()) {
    Leave(leg, "its answer cannot be read", /*suspect=*/true);
  } else if (response.has_ready() && !leg.ready) {
    leg.ready = std::move(*response.mutable_ready());
    leg.caught_up_at = journal_.answered();
    leg.silence_limit =
        std::chrono::milliseconds(services_.options.silence_timeout_ms()) * (1 + replicas_broken_);
  } else if (response.has_checkpoint()) {
    // A recording under another level would begin at the checkpoint that the attempt began at.
    const bool is_held = attempt_ && attempt_->level_step == LevelPlan::Step::kTakeOther;
    if (&leg == current_.get() && !is_held) {
      journal_.Keep(std::move(*response.mutable_checkpoint()));
    }
  } else if (response.has_draining()) {
    leg.is_draining = true;
  } else if (response.has_heartbeat()) {
    OnHeartbeat(leg, response.heartbeat());
  } else if (response.has_level_part() && leg.download) {
    const bool is_whole = leg.download->Add(response.level_part());
    if (is_whole) leg.download.reset();
  }
}

void RemoteMatch::OnResult(Leg& leg, UnreadResult result) {
  const bool is_current = &leg == current_.get();
  const uint64_t index = leg.next_result;
  ++leg.next_result;
  // An attempt takes over before it gets to a frame that has no result.
  if (result.frame_index() != index ||
      index >= (is_current ? journal_.end() : journal_.answered())) {
    return Fail(
        absl::StatusCode::kInternal,
        absl::StrCat("the result of frame ", result.frame_index(), " came in place of ", index));
  }
  // The replica that is draining has gone on meanwhile, and its checkpoints with it.
  if (index < journal_.first()) return;
  if (is_current) recording_.Add(result, journal_);

  const Journal::Entry& entry = journal_.at(index);
  if (index < journal_.answered()) {
    if (index < first_comparable_frame_ || result.state_digest() == entry.state_digest) return;
    stats_.set_divergences(stats_.divergences() + 1);
    return AddNotice(Severity::kError, absl::StrCat("the match has diverged: frame ", index,
                                                    " gave another state on ", leg.address,
                                                    " than it did the first time"));
  }

  journal_.Answer(result.state_digest());
  deliveries_.push_back({std::move(result), leg.last_heard - entry.submitted});
  delivery_bytes_ += deliveries_.back().bytes();
  if (setup_.checkpoint_interval_ms() == 0) journal_.ForgetAnswered();
  if (!leg.is_draining) search_ = {};
  replicas_broken_ = 0;
  forgiven_for_heartbeats_ = {};
  leg.silence_limit = std::chrono::milliseconds(services_.options.silence_timeout_ms());
  awaiting_since_ = leg.last_heard;
}

void RemoteMatch::Fail(absl::StatusCode code, absl::string_view why) {
  status_ = {code, absl::StrCat(why, UnresolvedNote(FramesResolved(), journal_.end()))};
  current_.reset();
  attempt_.reset();
  recording_.Fail(status_, journal_);
  ++changes_;
  changed_.notify_all();
}

void RemoteMatch::AddNotice(Severity severity, std::string message) {
  if (notices_.size() < kMaxNotices) notices_.push_back({severity, std::move(message)});
}

}  // namespace hindsight::sdk
