#pragma once

#include <deque>

#include "tests/bench/carriers.h"
#include "tools/load/open_loop.h"

namespace hindsight {

struct PacedRound {
  // From the send.
  Latencies round_trips;
  // From when the frame was due, so that a stall counts against every frame that it delayed.
  Latencies due_trips;
  Latencies sends;
  // Taking one answer that has come.
  Latencies collects;
  double server_us_per_frame = 0;
};

// Sends each match's frames in real time, staggered across the tick, and never waits for an answer
// first.
class Pacer {
 public:
  // Starts with as many ticks as fill history, untimed. The server gets cores of its own, if that
  // leaves any.
  Pacer(std::unique_ptr<Carrier> carrier, size_t matches, int64_t tick_us, size_t server_cores = 1);

  PacedRound Play(double seconds);
  const Process& server() const { return carrier_->server(); }

 private:
  void Send(size_t match, Clock::time_point due, PacedRound& round);
  // True if the match is owed nothing.
  bool Collect(size_t match, PacedRound& round);
  void Finish(PacedRound& round);

  std::unique_ptr<Carrier> carrier_;
  const int64_t tick_us_;
  int64_t tick_ = 0;
  // For each match, how late its unanswered frames went.
  std::vector<std::deque<Clock::duration>> lateness_;
  std::vector<Clock::duration> answers_;
};

double Median(std::vector<double> values);

}  // namespace hindsight
