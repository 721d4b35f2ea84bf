#pragma once

#include <deque>

#include "tests/bench/carriers.h"
#include "tools/load/open_loop.h"

namespace hindsight {

struct PacedRound {
  // From when the frame was due, so that a stall counts against every frame that it delayed.
  Latencies round_trips;
  Latencies sends;
  double server_us_per_frame = 0;
};

// Sends each match's frames in real time, staggered across the tick, and never waits for an answer
// first.
class Pacer {
 public:
  // Starts with the warm ticks, untimed. The server gets a core of its own, if there are two.
  Pacer(std::unique_ptr<Carrier> carrier, size_t matches);

  PacedRound Play(int ticks);
  const Process& server() const { return carrier_->server(); }

 private:
  void Send(size_t match, Clock::time_point due, PacedRound& round);
  // True if the match is owed nothing.
  bool Collect(size_t match, PacedRound& round);
  void Finish(PacedRound& round);

  std::unique_ptr<Carrier> carrier_;
  int64_t tick_ = 0;
  // For each match, how late its unanswered frames went.
  std::vector<std::deque<Clock::duration>> lateness_;
  std::vector<Clock::duration> answers_;
};

}  // namespace hindsight
