#pragma once

#include <deque>
#include <memory>

#include "service/engine/match/match.h"
#include "service/session/session.h"

namespace hindsight {

// Plays a match as a client that changes server would: each Hop goes through a checkpoint and the
// frames that it asks for, and nothing else.
class HoppingSession {
 public:
  explicit HoppingSession(const SessionHost& host) : host_(host) {}

  absl::Status Open(v1::MatchSetup setup);
  absl::Status Step(const v1::Frame& frame, v1::FrameResult& result);
  absl::Status Hop();

  const Match& match() const { return session_->match(); }

 private:
  const SessionHost& host_;
  v1::Resume resume_;
  std::unique_ptr<Session> session_;
  std::deque<v1::Frame> frames_;
};

}  // namespace hindsight
