// The ways of keeping a second of poses, and tracing into it, that the benchmark compares.
#pragma once

#include <memory>
#include <optional>

#include "tests/bench/traces.h"

namespace hindsight {

// Every tick of a second, and the one that the oldest blends from.
inline constexpr int kTicksKept = kTicksPerSecond + 1;

// Who can be hit. Every contender asks this, so all pay the same for it.
class Targets {
 public:
  explicit Targets(const Traces& traces) : actor_count_(traces.actor_count()) {
    for (size_t tick = 0; tick < traces.ticks.size(); ++tick) {
      const Traces::Tick& next = traces.ticks[std::min(tick + 1, traces.ticks.size() - 1)];
      for (uint32_t actor = 0; actor < actor_count_; ++actor) {
        const bool stays = traces.ticks[tick].poses[actor].is_alive && next.poses[actor].is_alive;
        is_there_.push_back(stays ? 1 : 0);
      }
    }
  }

  // By actor, all through the tick that a time is in.
  const uint8_t* At(int64_t time_us) const { return &is_there_[time_us / kTickUs * actor_count_]; }

 private:
  size_t actor_count_;
  std::vector<uint8_t> is_there_;
};

class RayContender {
 public:
  virtual ~RayContender() = default;
  // Ticks come in order, from 0.
  virtual void Ingest(int64_t tick) = 0;
  // The actor that it meets first. Times are within the last second.
  virtual std::optional<uint32_t> Cast(const Traces::Shot& ray) = 0;
};

class Contender : public RayContender {
 public:
  virtual std::optional<uint32_t> Sweep(const Traces::Shot& step) = 0;
  // These two add every actor that is reached.
  virtual void Swing(const Traces::Swing& swing, std::vector<uint32_t>& struck) = 0;
  virtual void Blast(const Traces::Blast& blast, std::vector<uint32_t>& struck) = 0;
};

// The traces must outlive each.
std::unique_ptr<Contender> MakeHistoryContender(const Traces& traces);
std::unique_ptr<Contender> MakeRingContender(const Traces& traces);
std::unique_ptr<RayContender> MakeEmbreeContender(const Traces& traces);
std::unique_ptr<RayContender> MakeBulletContender(const Traces& traces);

}  // namespace hindsight
