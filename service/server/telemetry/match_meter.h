#pragma once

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
};

}  // namespace hindsight
