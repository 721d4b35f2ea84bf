#pragma once

#include <chrono>
#include "absl/container/flat_hash_set.h"
#include "service/server/telemetry/metrics.h"
#include "service/session/session.h"

namespace hindsight {

// Counts one match's results, and takes its share off the gauges when it is destroyed.
class MatchMeter {
 public:
  // The session must be open.
  MatchMeter(Metrics& metrics, const Session& session);
  MatchMeter(const MatchMeter&) = delete;
  MatchMeter& operator=(const MatchMeter&) = delete;
  ~MatchMeter();

  void Count(const MatchUsage& usage, const v1::FrameResult& result);
  // Counts each actor at most once a second, however many commands it sends. So one cheat weighs no
  // more than one player.
  void CountPlayers(const v1::Frame& frame, const v1::FrameResult& result,
                    std::chrono::steady_clock::time_point now);

 private:
  // This match's part of a gauge that all matches add to.
  struct Share {
    prometheus::Gauge* gauge;
    size_t value = 0;

    void Set(size_t now) {
      gauge->Increment(static_cast<double>(now) - static_cast<double>(value));
      value = now;
    }
  };

  Metrics& metrics_;
  std::shared_ptr<const RulesetSeries> series_;
  Share actors_;
  Share projectiles_;
  Share history_bytes_;
  std::vector<Share> pool_sizes_;
  std::vector<Share> pool_use_;
  uint64_t thinnings_ = 0;
  // The ids of those counted in the second that ends then.
  std::chrono::steady_clock::time_point second_ends_;
  absl::flat_hash_set<uint32_t> players_;
  absl::flat_hash_set<uint32_t> refused_players_;
};

}  // namespace hindsight
