#include "service/server/telemetry/match_meter.h"

#include "service/base/assert.h"
#include "service/base/time.h"

namespace hindsight {

MatchMeter::MatchMeter(Metrics& metrics, const Session& session)
    : metrics_(metrics),
      series_(metrics.SeriesFor(session.ruleset_name())),
      actors_{&metrics.actors},
      projectiles_{&metrics.projectiles},
      history_bytes_{&metrics.history_bytes} {
  HINDSIGHT_ASSERT(session.is_open());
  metrics.matches_started.Increment();
  const Catalog<PoolRules>& pools = session.rules().pools;
  for (Index i = 0; i < pools.size(); ++i) {
    const auto named = series_->pools.find(pools.names[i]);
    const RulesetSeries::Pool& pool =
        named != series_->pools.end() ? named->second : series_->other_pools;
    pool_sizes_.push_back({pool.size});
    pool_sizes_.back().Set(pools[i].size);
    pool_use_.push_back({pool.used});
  }
}

MatchMeter::~MatchMeter() {
  for (Share* share : {&actors_, &projectiles_, &history_bytes_}) share->Set(0);
  for (Share& share : pool_sizes_) share.Set(0);
  for (Share& share : pool_use_) share.Set(0);
}

void MatchMeter::Count(const MatchUsage& usage, const v1::FrameResult& result) {
  metrics_.frames.Increment();
  for (const v1::Verdict& verdict : result.verdicts()) {
    metrics_.commands[verdict.outcome()]->Increment();
    const v1::Rewind& rewind = verdict.rewind();
    if (rewind.limit() != v1::Rewind::LIMIT_UNSPECIFIED) {
      metrics_.clamps[rewind.limit()]->Increment();
    }
    if (verdict.outcome() == v1::OUTCOME_OVER_LIMIT ||
        verdict.outcome() == v1::OUTCOME_POOL_EMPTY ||
        verdict.outcome() == v1::OUTCOME_TOO_MANY_EFFECTS) {
      metrics_.CountLimit(verdict.detail());
    } else if (verdict.outcome() == v1::OUTCOME_ACCEPTED && verdict.has_rewind() &&
               !verdict.has_query()) {
      const auto depth_us = static_cast<double>(result.time_us() - rewind.used_us());
      metrics_.rewind_seconds.Observe(depth_us / kUsPerSecond);
    }
  }
  for (const v1::Hit& hit : result.hits()) {
    const RulesetSeries::Hits& series = series_->For(hit);
    series.count->Increment();
    series.damage->Increment(hit.damage());
  }
  for (const v1::Damage& damage : result.damages()) {
    if (damage.fatal()) series_->kills->Increment();
  }
  for (const v1::Problem& problem : result.problems()) {
    metrics_.skipped[problem.kind()]->Increment();
    metrics_.CountLimit(problem.detail());
  }
  if (usage.thinnings > thinnings_) metrics_.thinnings.Increment();
  thinnings_ = usage.thinnings;
  actors_.Set(usage.actors);
  projectiles_.Set(usage.projectiles);
  history_bytes_.Set(usage.memory_bytes);
  for (size_t i = 0; i < pool_use_.size(); ++i) pool_use_[i].Set(usage.pool_use[i]);
}

void MatchMeter::CountPlayers(const v1::Frame& frame, const v1::FrameResult& result,
                              std::chrono::steady_clock::time_point now) {
  HINDSIGHT_ASSERT(frame.commands_size() == result.verdicts_size());
  if (now >= second_ends_) {
    second_ends_ = now + std::chrono::seconds(1);
    players_.clear();
    refused_players_.clear();
  }
  for (int i = 0; i < frame.commands_size(); ++i) {
    const uint32_t actor_id = frame.commands(i).actor_id();
    // A command that was judged at no time is the game's own, or found no actor.
    if (actor_id == 0 || !result.verdicts(i).has_rewind()) continue;
    const bool is_new = players_.insert(actor_id).second;
    if (is_new) metrics_.player_seconds.Increment();
    const v1::Outcome outcome = result.verdicts(i).outcome();
    if (outcome != v1::OUTCOME_TOO_FAST && outcome != v1::OUTCOME_BAD_ORIGIN &&
        outcome != v1::OUTCOME_TOO_LATE) {
      continue;
    }
    const bool is_newly_refused = refused_players_.insert(actor_id).second;
    if (is_newly_refused) metrics_.refused_player_seconds.Increment();
  }
}

}  // namespace hindsight
