// The ways of carrying frames to a server and back that the benchmarks compare. Each starts its own
// server process on loopback.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "tests/bench/recorded_match.h"
#include "tests/support/process.h"

namespace hindsight {

using Clock = std::chrono::steady_clock;

class Carrier {
 public:
  virtual ~Carrier() = default;
  // Does not wait for the answer. Each match's ticks come in order, from 0.
  virtual void Send(size_t match, int64_t tick) = 0;
  // Adds the round trips of the answers that have come, in order, and forgets them.
  virtual void Collect(size_t match, std::vector<Clock::duration>& round_trips) = 0;
  virtual const Process& server() const = 0;
};

struct ServicePlan {
  // Its ticks are those that each match can be sent.
  MatchPlan match;
  size_t matches = 50;
  // As in ClientOptions.
  uint32_t matches_per_stream = 0;
};

// `hindsight serve` with one worker, and the SDK with its defaults: metrics and checkpoints are on.
// The matches are in the sample arena, and play a few recordings between them.
std::unique_ptr<Carrier> MakeServiceCarrier(const ServicePlan& plan);

struct EchoPlan {
  size_t matches = 50;
  size_t request_bytes = 0;
  size_t response_bytes = 0;
};

// Each match has a connection of its own, and neither end parses or serialises anything.
std::unique_ptr<Carrier> MakeGrpcEchoCarrier(const EchoPlan& plan);
std::unique_ptr<Carrier> MakeSocketEchoCarrier(const EchoPlan& plan);
// Their servers, which run until they are killed.
void ServeGrpcEcho(const std::string& address, const EchoPlan& plan);
void ServeSocketEcho(const std::string& address, const EchoPlan& plan);

// This program again, as the server of an echo. Returns once it listens.
std::unique_ptr<Process> StartEcho(const std::string& kind, const std::string& address,
                                   const EchoPlan& plan);

// Times one connection's frames, between the thread that sends and the thread that reads.
class RoundTripLog {
 public:
  void Sent() {
    const std::lock_guard lock(mutex_);
    sent_.push_back(Clock::now());
  }
  void Answered() {
    const std::lock_guard lock(mutex_);
    answered_.push_back(Clock::now() - sent_.front());
    sent_.erase(sent_.begin());
  }
  void Collect(std::vector<Clock::duration>& round_trips) {
    const std::lock_guard lock(mutex_);
    round_trips.insert(round_trips.end(), answered_.begin(), answered_.end());
    answered_.clear();
  }

 private:
  std::mutex mutex_;
  std::vector<Clock::time_point> sent_;
  std::vector<Clock::duration> answered_;
};

}  // namespace hindsight
