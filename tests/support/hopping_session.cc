#include "tests/support/hopping_session.h"

#include "service/base/status_macros.h"

namespace hindsight {

absl::Status HoppingSession::Open(v1::MatchSetup setup) {
  setup.set_checkpoint_interval_ms(1000);
  session_ = std::make_unique<Session>(host_);
  v1::MatchReady ready;
  RETURN_IF_ERROR(session_->Open(setup, ready));
  *setup.mutable_ruleset() = ready.ruleset();
  *resume_.mutable_setup() = std::move(setup);
  return absl::OkStatus();
}

absl::Status HoppingSession::Step(const v1::Frame& frame, v1::FrameResult& result) {
  frames_.push_back(frame);
  RETURN_IF_ERROR(session_->Step(frame, result));
  match().Validate();
  return absl::OkStatus();
}

absl::Status HoppingSession::Hop() {
  v1::Checkpoint& checkpoint = *resume_.mutable_checkpoint();
  session_->TakeCheckpoint(checkpoint);
  while (frames_.size() > checkpoint.next_frame_index() - checkpoint.refill_frame_index()) {
    frames_.pop_front();
  }
  // The old one goes last, so that an inline level is shared and not built again.
  auto next = std::make_unique<Session>(host_);
  v1::MatchReady ready;
  RETURN_IF_ERROR(next->Resume(resume_, ready));
  for (const v1::Frame& frame : frames_) RETURN_IF_ERROR(next->Refill(frame));
  session_ = std::move(next);
  match().Validate();
  return absl::OkStatus();
}

}  // namespace hindsight
