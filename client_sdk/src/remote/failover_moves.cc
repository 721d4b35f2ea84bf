// How a match gets from one stream to the next. It leaves a replica that still answers only
// when another has taken the match.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client_sdk/src/remote/failover.h"

namespace hindsight::sdk {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLongestUsualTickGap{100};
// A replica gets an extra millisecond for each this many bytes of level that it must build.
constexpr size_t kLevelBytesPerMs = 1024;
// A frame that brings down this many replicas is taken to be the cause, and is not sent again.
constexpr int kMaxReplicasBroken = 2;

// Retries are immediate for these rounds of the address list and a few attempts more, since a
// balancer may need several tries too. Then they back off linearly.
constexpr int kImmediateRounds = 2;
constexpr int kExtraAttempts = 2;
constexpr int kBackoffStepMs = 10;
constexpr int kMaxBackoffMs = 250;

// A level that is being written without end must not keep a match waiting for ever.
constexpr std::chrono::minutes kLongestHeartbeats{3};

// For a checkpoint, on a link that many matches share.
milliseconds TimeToCarry(uint64_t bytes) {
  constexpr uint64_t kBytesPerMs = 4096;
  return milliseconds(std::min<uint64_t>(bytes, INT32_MAX) / kBytesPerMs);
}

// Whether every replica would say the same of this setup or frame, so that moving cannot help.
bool IsFinal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsPermissionDenied(status) ||
         absl::IsUnimplemented(status) || absl::IsNotFound(status) ||
         absl::IsResourceExhausted(status);
}

std::string CauseOf(const absl::Status& end) {
  return end.ok() ? "it closed the stream" : std::string(end.message());
}

}  // namespace

void Failover::Advance() {
  if (!status_.ok()) return;
  if (attempt_ && attempt_->ready) {
    // Under another level it cannot catch up, but only differ.
    const bool has_caught_up = attempt_->next_result >= attempt_->caught_up_at ||
                               attempt_->level_step == LevelPlan::Step::kTakeOther;
    if (!current_ || has_caught_up) TakeOver();
  }
  FetchLevelIfWanted();
}

bool Failover::WantsAddresses() const {
  const bool must_move = !current_ || (current_->is_draining && journal_.CanResume());
  return status_.ok() && must_move && !attempt_ && now_ >= retry_at_;
}

void Failover::OnAddresses(const absl::StatusOr<std::vector<Endpoint>>& endpoints) {
  HINDSIGHT_ASSERT(WantsAddresses());
  if (!endpoints.ok()) {
    if (search_.attempts == 0) last_error_ = std::string(endpoints.status().message());
    return;
  }
  const Endpoint& endpoint = (*endpoints)[next_address_ % endpoints->size()];
  address_count_ = static_cast<int>(endpoints->size());
  ++next_address_;
  ++search_.attempts;
  ++last_stream_id_;
  if (!current_) stats_.set_address(endpoint.address);

  const LevelPlan::Step step =
      search_.level.Next(StateOfLevelCopy(), is_level_pinned_, endpoints->size());
  const v1::RunMatchRequest opening = OpeningFor(step);
  // A large level takes time to send, and a replica that is only slow needs more on each round.
  const std::shared_ptr<const std::string> level =
      step == LevelPlan::Step::kHandOver ? level_copy_->packed() : nullptr;
  const size_t level_bytes = setup_.level().ByteSizeLong() + (level ? level->size() : 0);
  const int rounds = 1 + search_.silent_attempts / address_count_;
  const v1::Checkpoint& checkpoint = opening.resume().checkpoint();
  actions_.emplace_back(action::Connect{last_stream_id_, endpoint});
  attempt_ = std::make_unique<Leg>(
      Leg{.id = last_stream_id_,
          .address = endpoint.address,
          .level_step = step,
          .next_result = checkpoint.next_frame_index(),
          .last_heard = now_,
          .silence_limit = milliseconds(options_.silence_timeout_ms()) * rounds +
                           milliseconds(level_bytes / kLevelBytesPerMs) +
                           TimeToCarry(checkpoint.state().size())});
  if (level) {
    actions_.emplace_back(action::WriteJoined{
        attempt_->id, opening.SerializeAsString() + JointForPackedLevel(level->size()), level});
  } else {
    actions_.emplace_back(action::Write{
        attempt_->id, std::make_shared<const std::string>(opening.SerializeAsString())});
  }
  for (uint64_t index = checkpoint.refill_frame_index(); index < journal_.end(); ++index) {
    WriteFrame(*attempt_, index);
  }
}

v1::RunMatchRequest Failover::OpeningFor(LevelPlan::Step step) const {
  v1::RunMatchRequest opening;
  if (!ready_) {
    *opening.mutable_setup() = setup_;
    return opening;
  }
  v1::Resume& resume = *opening.mutable_resume();
  *resume.mutable_setup() = setup_;
  resume.set_ruleset_name(ruleset_name_);
  if (const std::optional<v1::Checkpoint>& checkpoint = journal_.checkpoint()) {
    *resume.mutable_checkpoint() = *checkpoint;
  }
  resume.set_has_level_fallback(step == LevelPlan::Step::kAsk ||
                                step == LevelPlan::Step::kHandOver);
  if (step == LevelPlan::Step::kTakeOther) {
    resume.set_previous_level_hash(setup_.level_hash());
    resume.mutable_setup()->clear_level_hash();
  }
  return opening;
}

void Failover::TakeOver() {
  if (current_) {
    AddNotice(Severity::kInfo,
              absl::StrCat("the match is leaving ", current_->address, ": it is draining"));
    Drop(current_, /*gently=*/true);
  }
  current_ = std::move(attempt_);
  const v1::MatchReady ready = current_->ready.value_or(v1::MatchReady());
  stats_.set_address(current_->address);
  search_.level = {};
  if (!AwaitsAnswer()) search_ = {};
  if (ready_) return NoteResume(ready);

  stats_.set_engine_version(ready.engine_version());
  ruleset_name_ = setup_.ruleset_name();
  *setup_.mutable_ruleset() = ready.ruleset();
  *setup_.mutable_limits() = ready.limits();
  AdoptLevel(ready);
  ready_ = ready;
  ready_->clear_level();
}

void Failover::NoteResume(const v1::MatchReady& ready) {
  stats_.set_resumes(stats_.resumes() + 1);
  AddNotice(Severity::kInfo, absl::StrCat("the match has resumed on ", stats_.address()));
  if (ready.engine_version() != stats_.engine_version()) {
    stats_.set_engine_version_changes(stats_.engine_version_changes() + 1);
    AddNotice(
        Severity::kWarning,
        absl::StrCat("the match goes on under engine version ", ready.engine_version(), ", not ",
                     stats_.engine_version(), "; results may differ from an unbroken run's"));
    stats_.set_engine_version(ready.engine_version());
  }
  if (!setup_.has_level_name()) return;
  if (ready.level_hash() == setup_.level_hash()) return KeepSmallLevel(ready);
  stats_.set_level_changes(stats_.level_changes() + 1);
  AddNotice(Severity::kWarning,
            absl::StrCat("the match goes on under another version of its level, with the hash ",
                         absl::Hex(ready.level_hash(), absl::kZeroPad16),
                         ", since no replica has the one before and it could not be handed over"));
  first_comparable_frame_ = journal_.answered();
  AdoptLevel(ready);
}

void Failover::AdoptLevel(const v1::MatchReady& ready) {
  setup_.set_level_hash(ready.level_hash());
  if (setup_.has_level_name()) {
    level_copy_ = levels_.For(ready.level_hash());
    KeepSmallLevel(ready);
  }
  wants_level_ = false;
  actions_.emplace_back(action::BeginRecording{ready});
}

void Failover::WantLevel() {
  wants_level_ = true;
  Advance();
}

void Failover::KeepSmallLevel(const v1::MatchReady& ready) {
  if (ready.level().total_bytes() > 0) level_copy_->Keep(ready.level().data());
}

LevelPlan::Copy Failover::StateOfLevelCopy() const {
  if (level_copy_ && level_copy_->packed()) return LevelPlan::Copy::kInHand;
  const bool can_send = current_ && current_->ready && current_->ready->has_level();
  return level_copy_ && can_send ? LevelPlan::Copy::kStillToBeHad : LevelPlan::Copy::kOutOfReach;
}

void Failover::FetchLevelIfWanted() {
  // A replica that finds no taker may be the only one, and may come back with another level.
  const bool is_stranded = current_ && current_->is_draining && search_.attempts > address_count_;
  if (!wants_level_ && !search_.level.was_refused() && !is_stranded) return;
  const LevelPlan::Copy copy = StateOfLevelCopy();
  if (copy == LevelPlan::Copy::kInHand && wants_level_) {
    wants_level_ = false;
    actions_.emplace_back(action::StoreLevel{level_copy_->packed()});
  }
  if (copy != LevelPlan::Copy::kStillToBeHad) return;

  if (!current_->download) current_->download = LevelDownload::Start(level_copy_);
  if (!current_->download) return;
  const bool was_idle = !OwesAnswer(*current_);
  std::optional<std::string> request = current_->download->NextRequest(now_);
  if (!request) return;
  if (was_idle) current_->last_heard = now_;
  actions_.emplace_back(
      action::Write{current_->id, std::make_shared<const std::string>(*std::move(request))});
}

void Failover::OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere,
                     Clock::time_point now) {
  now_ = now;
  Leg* const leg = LegWithId(stream_id);
  if (leg == nullptr) return;
  if (leg == attempt_.get()) {
    OnAttemptEnded(status, try_elsewhere);
  } else if (!try_elsewhere && IsFinal(status)) {
    Fail(status.code(), status.message());
  } else {
    Leave(*leg, CauseOf(status), /*suspect=*/!try_elsewhere && !leg->is_draining);
  }
  Advance();
}

void Failover::OnAttemptEnded(const absl::Status& status, bool try_elsewhere) {
  if (!ready_ && !try_elsewhere) {
    // Replicas take up a new token one by one.
    if (absl::IsUnauthenticated(status)) ++search_.refused_tokens;
    if (IsFinal(status) || search_.refused_tokens >= address_count_ + kExtraAttempts) {
      return Fail(status.code(), status.message());
    }
  }
  const LevelPlan::Step step = attempt_->level_step;
  const bool lacks_level = absl::IsFailedPrecondition(status) || absl::IsNotFound(status);
  const bool cannot_take_level =
      step == LevelPlan::Step::kHandOver && !try_elsewhere && IsFinal(status);
  if (level_copy_ && (lacks_level || cannot_take_level)) search_.level.NoteRefusal(step);
  Leave(*attempt_, CauseOf(status), /*suspect=*/false);
}

void Failover::OnHeartbeat(Leg& leg, const v1::Heartbeat& heartbeat) {
  leg.time_for_next_message = TimeToCarry(heartbeat.next_message_bytes());
  if (!AwaitsAnswer()) return;
  const Clock::duration forgiven =
      std::min(leg.last_heard - awaiting_since_, kLongestHeartbeats - forgiven_for_heartbeats_);
  forgiven_for_heartbeats_ += forgiven;
  awaiting_since_ += forgiven;
}

bool Failover::IsSilent(const Leg& leg) const {
  return OwesAnswer(leg) && now_ - leg.last_heard > leg.silence_limit + leg.time_for_next_message;
}

void Failover::OnTick(Clock::time_point now) {
  now_ = now;
  if (!status_.ok()) return;
  // Time that this process spent stopped, as at a breakpoint, does not count against the replica.
  const Clock::duration stopped =
      std::max<Clock::duration>(now - last_tick_ - kLongestUsualTickGap, {});
  last_tick_ = now;
  awaiting_since_ = std::min(awaiting_since_ + stopped, now);
  for (Leg* leg : {current_.get(), attempt_.get()}) {
    if (leg != nullptr) leg->last_heard = std::min(leg->last_heard + stopped, now);
  }

  const milliseconds give_up(options_.give_up_ms());
  // The first attempt gets its whole silence limit, which for a large level may be the longer.
  Clock::duration wait_limit = give_up;
  if (const Leg* leg = current_ ? current_.get() : attempt_.get();
      leg != nullptr && search_.attempts <= 1) {
    wait_limit = std::max(wait_limit, leg->silence_limit);
  }
  if (AwaitsAnswer() && now - awaiting_since_ > wait_limit) {
    return Fail(
        absl::StatusCode::kUnavailable,
        absl::StrCat("no replica answered within ", give_up.count(), " ms; last, ", last_error_));
  }

  if (attempt_ && IsSilent(*attempt_)) {
    ++search_.silent_attempts;
    Leave(*attempt_, "it has gone silent", /*suspect=*/false);
  } else if (attempt_ && current_ &&
             attempt_->bytes_written >
                 journal_.bytes() + MibToBytes(options_.max_buffered_mib()) / 2) {
    // Its stream holds frames that the journal has let go of. A newer checkpoint needs none of
    // them.
    Leave(*attempt_, "it is taking too long to get ready", /*suspect=*/false);
  }
  if (current_ && IsSilent(*current_) && journal_.CanResume()) {
    Leave(*current_, "it has gone silent", /*suspect=*/true);
  }
  Advance();
}

void Failover::Leave(Leg& leg, const std::string& why, bool suspect) {
  last_error_ = absl::StrCat(leg.address, ": ", why);
  if (&leg == current_.get()) {
    AddNotice(Severity::kInfo, "the match is leaving " + last_error_);
    if (suspect && AwaitsAnswer() && leg.next_result == journal_.answered()) ++replicas_broken_;
    // Attempts have been slowing down all through the drain, and now the game is waiting.
    if (leg.is_draining) search_.attempts = 0;
    Drop(current_);
    if (!journal_.CanResume()) {
      return Fail(absl::StatusCode::kUnavailable, "failover is off, and " + last_error_);
    }
    if (replicas_broken_ == kMaxReplicasBroken) {
      return Fail(
          absl::StatusCode::kAborted,
          absl::StrCat("frame ", journal_.answered(), " broke two replicas; last, ", last_error_));
    }
  } else {
    Drop(attempt_);
  }
  const int slow_attempts = search_.attempts - kImmediateRounds * address_count_ - kExtraAttempts;
  retry_at_ = now_ + milliseconds(std::clamp(kBackoffStepMs * slow_attempts, 0, kMaxBackoffMs));
}

}  // namespace hindsight::sdk
