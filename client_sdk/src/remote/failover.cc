#include "client_sdk/src/remote/failover.h"

#include "absl/strings/str_cat.h"

namespace hindsight::sdk {

Failover::Failover(const v1::ClientOptions& options, LevelCopies& levels, v1::MatchSetup setup,
                   size_t first_address, Clock::time_point now)
    : options_(options),
      levels_(levels),
      is_level_pinned_(setup.level_hash() != 0),
      now_(now),
      last_tick_(now),
      setup_(std::move(setup)),
      next_address_(first_address),
      awaiting_since_(now),
      retry_at_(now) {
  setup_.set_return_level(true);
  setup_.set_return_characters(true);
  setup_.set_heartbeats(true);
}

void Failover::Close() {
  Drop(current_, /*gently=*/!AwaitsAnswer());
  Drop(attempt_);
  status_ = absl::CancelledError("the match is closed");
}

absl::Status Failover::Submit(std::string request, Clock::time_point submitted, Unread unread,
                              Clock::time_point now) {
  now_ = now;
  if (!status_.ok()) return status_;
  const size_t max_bytes = MibToBytes(options_.max_buffered_mib());
  if (journal_.unanswered_bytes() + unread.bytes + request.size() > max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(journal_.end() - journal_.answered(),
                                                     " unanswered frames and ", unread.count,
                                                     " unread results fill max_buffered_mib"));
  }
  // The answered frames may be dropped to make room, but not during a failover, which needs them.
  if (journal_.bytes() + unread.bytes + request.size() > max_bytes) {
    if (!current_ || current_->next_result < journal_.answered()) {
      return absl::ResourceExhaustedError("the frames kept for a resume fill max_buffered_mib");
    }
    if (journal_.CanResume()) {
      AddNotice(Severity::kWarning, "max_buffered_mib is too small for failover, which is paused");
    }
    journal_.ForgetAnswered();
    Drop(attempt_);
  }

  if (!AwaitsAnswer()) awaiting_since_ = now;
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr && !OwesAnswer(*leg)) leg->last_heard = now;
  }
  journal_.Add(std::move(request), submitted);
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr) WriteFrame(*leg, journal_.end() - 1);
  }
  return absl::OkStatus();
}

void Failover::WriteFrame(Leg& leg, uint64_t index) {
  const std::shared_ptr<const std::string>& bytes = journal_.at(index).bytes;
  leg.bytes_written += bytes->size();
  actions_.emplace_back(action::Write{leg.id, bytes, /*as_refill=*/index < leg.next_result});
}

void Failover::Drop(std::unique_ptr<Leg>& leg, bool gently) {
  if (leg) actions_.emplace_back(action::Close{leg->id, gently});
  leg.reset();
}

v1::MatchStats Failover::stats() const {
  v1::MatchStats stats = stats_;
  stats.set_frames_submitted(journal_.end());
  stats.set_frames_resolved(FramesResolved());
  stats.set_buffered_bytes(journal_.bytes());
  return stats;
}

Failover::Leg* Failover::LegWithId(uint64_t id) {
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr && leg->id == id) return leg;
  }
  return nullptr;
}

bool Failover::ExpectsMoreOn(uint64_t stream_id) {
  const Leg* leg = LegWithId(stream_id);
  return leg == nullptr || OwesAnswer(*leg);
}

void Failover::OnResponse(uint64_t stream_id, const std::string& response, Clock::time_point now) {
  now_ = now;
  Leg* leg = LegWithId(stream_id);
  if (leg == nullptr) return;
  leg->last_heard = now;
  leg->time_for_next_message = {};
  if (std::optional<UnreadResult> result = UnreadResult::Find(response)) {
    OnResult(*leg, std::move(*result));
  } else {
    OnOtherResponse(*leg, response);
  }
  Advance();
}

void Failover::OnOtherResponse(Leg& leg, const std::string& bytes) {
  v1::RunMatchResponse response;
  if (!response.ParseFromString(bytes) || response.has_result()) {
    Leave(leg, "its answer cannot be read", /*suspect=*/true);
  } else if (response.has_ready() && !leg.ready) {
    leg.ready = std::move(*response.mutable_ready());
    leg.caught_up_at = journal_.answered();
    leg.silence_limit =
        std::chrono::milliseconds(options_.silence_timeout_ms()) * (1 + replicas_broken_);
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
    const bool is_whole = leg.download->Add(response.level_part(), now_);
    if (is_whole) leg.download.reset();
  }
}

void Failover::OnResult(Leg& leg, UnreadResult result) {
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

  const Journal::Entry& entry = journal_.at(index);
  if (index < journal_.answered()) {
    const bool agrees =
        index < first_comparable_frame_ || result.state_digest() == entry.state_digest;
    if (is_current) actions_.emplace_back(action::Replayed{std::move(result), entry.bytes});
    if (agrees) return;
    stats_.set_divergences(stats_.divergences() + 1);
    return AddNotice(Severity::kError, absl::StrCat("the match has diverged: frame ", index,
                                                    " gave another state on ", leg.address,
                                                    " than it did the first time"));
  }

  journal_.Answer(result.state_digest());
  actions_.emplace_back(action::Deliver{std::move(result), entry.bytes, now_ - entry.submitted});
  if (setup_.checkpoint_interval_ms() == 0) journal_.ForgetAnswered();
  if (!leg.is_draining) search_ = {};
  replicas_broken_ = 0;
  forgiven_for_heartbeats_ = {};
  leg.silence_limit = std::chrono::milliseconds(options_.silence_timeout_ms());
  awaiting_since_ = leg.last_heard;
}

void Failover::OnUnreadableResult(uint64_t frame_index) {
  unreadable_frame_ = frame_index;
  Fail(absl::StatusCode::kInternal,
       absl::StrCat("the result of frame ", frame_index, " cannot be read"));
}

void Failover::Fail(absl::StatusCode code, absl::string_view why) {
  status_ = {code, absl::StrCat(why, UnresolvedNote(FramesResolved(), journal_.end()))};
  Drop(current_);
  Drop(attempt_);
}

}  // namespace hindsight::sdk
