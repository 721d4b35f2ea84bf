#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <map>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hindsight/v1/results.pb.h"
#include "service/base/mutex.h"
#include "service/engine/rules/rules.h"
#include "service/server/telemetry/log.h"

namespace hindsight {

// The labelled series of one ruleset in the content folder, or of all inline ones together.
struct RulesetSeries {
  struct Hits {
    prometheus::Counter* count = nullptr;
    prometheus::Counter* damage = nullptr;
  };
  struct Pool {
    prometheus::Gauge* size = nullptr;
    prometheus::Gauge* used = nullptr;
  };

  const Hits& For(const v1::Hit& hit) const;

  // By weapon, then zone.
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, Hits>> hits;
  Hits other_hits;
  absl::flat_hash_map<std::string, Pool> pools;
  Pool other_pools;
  prometheus::Counter* kills = nullptr;
};

// The stock grpc_server_* series of one method.
struct MethodSeries {
  prometheus::Counter* started = nullptr;
  prometheus::Counter* received = nullptr;
  prometheus::Counter* sent = nullptr;
  // By status code.
  std::vector<prometheus::Counter*> handled;
  prometheus::Histogram* seconds = nullptr;
};

// Every metric of one server. Matches hold handles, so a frame looks nothing up in the registry.
// Labels come from the server's own files, never from a client.
class Metrics : public prometheus::Collectable {
  // First, since the handles below are made in it.
  prometheus::Registry registry_;

 public:
  // It counts the lines that `log` drops. That may be null, and must otherwise outlive it.
  explicit Metrics(const Log* log = nullptr);

  std::vector<prometheus::MetricFamily> Collect() const override;

  // Makes the series for a ruleset that has been loaded, or loaded again.
  void Declare(const std::string& ruleset_name, const Rules& rules);
  // The inline series, for a name that has not been declared.
  std::shared_ptr<const RulesetSeries> SeriesFor(const std::string& ruleset_name) const;

  // Counts a refusal by the flag that its message names, if it names one.
  void CountLimit(absl::string_view message);

  prometheus::Gauge& workers;
  prometheus::Gauge& matches;
  prometheus::Gauge& matches_limit;
  prometheus::Gauge& actors;
  prometheus::Gauge& projectiles;
  prometheus::Gauge& history_bytes;
  prometheus::Gauge& draining;
  prometheus::Gauge& broken_files;
  prometheus::Gauge& loading_files;
  prometheus::Counter& matches_started;
  prometheus::Counter& frames;
  prometheus::Counter& resumes;
  prometheus::Counter& checkpoints;
  prometheus::Counter& drained_matches;
  prometheus::Counter& level_handovers;
  prometheus::Counter& level_changes;
  prometheus::Counter& thinnings;
  prometheus::Counter& overruns;
  prometheus::Counter& player_seconds;
  prometheus::Counter& refused_player_seconds;
  using CountersByLabel = std::map<std::string, prometheus::Counter*, std::less<>>;
  const CountersByLabel reloads;
  const CountersByLabel recording_losses;
  // By the enum's number.
  using CountersByEnum = std::vector<prometheus::Counter*>;
  const CountersByEnum commands;
  const CountersByEnum clamps;
  const CountersByEnum skipped;
  prometheus::Histogram& frame_seconds;
  prometheus::Histogram& rewind_seconds;
  // A lane of RunMatches counts as a RunMatch call, so that one series has every match.
  MethodSeries run_match;
  MethodSeries run_matches;
  MethodSeries simulate;

 private:
  prometheus::Counter& NewCounter(const std::string& name, const std::string& help,
                                  const prometheus::Labels& labels = {});
  prometheus::Gauge& NewGauge(const std::string& name, const std::string& help,
                              const prometheus::Labels& labels = {});
  prometheus::Histogram& NewHistogram(const std::string& name, const std::string& help,
                                      const prometheus::Histogram::BucketBoundaries& bounds,
                                      const prometheus::Labels& labels = {});
  CountersByLabel NewCounters(const std::string& name, const std::string& help,
                              const std::string& label, const std::vector<std::string>& values);
  // With no series for 0, which is unspecified.
  CountersByEnum NewCounters(const std::string& name, const std::string& help,
                             const std::string& label,
                             const google::protobuf::EnumDescriptor& values);
  void DeclareMethod(const std::string& method, const std::string& type, MethodSeries& series);
  RulesetSeries::Hits HitSeries(const std::string& ruleset, const std::string& weapon,
                                const std::string& zone);
  RulesetSeries::Pool PoolSeries(const std::string& ruleset, const std::string& pool);
  std::shared_ptr<RulesetSeries> BaseSeries(const std::string& ruleset);

  const Log* const log_;
  const CountersByLabel limits_;
  mutable Mutex mutex_;
  std::map<std::string, std::shared_ptr<const RulesetSeries>> rulesets_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const RulesetSeries> inline_;
};

}  // namespace hindsight
