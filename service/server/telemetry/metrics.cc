#include "service/server/telemetry/metrics.h"

#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "service/content/message_reader.h"
#include "service/engine/match/version.h"
#include "service/engine/state/limits.h"
#include "service/server/telemetry/process.h"

namespace hindsight {
namespace {

// Past this, one ruleset's remaining weapons count as "other".
constexpr size_t kMaxHitSeries = 2000;

constexpr std::array kGrpcCodes = {
    "OK",       "Canceled",       "Unknown",          "InvalidArgument",   "DeadlineExceeded",
    "NotFound", "AlreadyExists",  "PermissionDenied", "ResourceExhausted", "FailedPrecondition",
    "Aborted",  "OutOfRange",     "Unimplemented",    "Internal",          "Unavailable",
    "DataLoss", "Unauthenticated"};

std::vector<std::string> LimitFlags() {
  std::vector<std::string> flags = {"max-matches",           "max-message-mib",
                                    "max-inline-level",      "max-simulate-frames",
                                    "setup-timeout-seconds", "idle-timeout-seconds"};
  for (const MatchLimit& limit : kMatchLimits) flags.emplace_back(limit.flag);
  return flags;
}

std::set<std::string> ZonesOf(const Rules& rules) {
  std::set<std::string> zones = {""};
  for (const auto& rig : rules.rigs.rows) {
    for (const HitboxRules& hitbox : rig->hitboxes) {
      if (!hitbox.tags.empty()) zones.insert(rules.tags.names()[hitbox.tags.front()]);
    }
  }
  return zones;
}

prometheus::MetricFamily DroppedLinesOf(const Log& log) {
  prometheus::MetricFamily family{"hindsight_log_lines_dropped_total",
                                  "Lines that the log left out.", prometheus::MetricType::Counter};
  for (const auto& [reason, lines] :
       {std::pair("rate", log.dropped_for_rate()), std::pair("blocked", log.dropped_by_sink())}) {
    prometheus::ClientMetric& series = family.metric.emplace_back();
    series.label.push_back({"reason", reason});
    series.counter.value = static_cast<double>(lines);
  }
  return family;
}

}  // namespace

const RulesetSeries::Hits& RulesetSeries::For(const v1::Hit& hit) const {
  const auto weapon = hits.find(hit.weapon());
  if (weapon == hits.end()) return other_hits;
  const auto zone = weapon->second.find(hit.zone());
  return zone == weapon->second.end() ? other_hits : zone->second;
}

Metrics::Metrics(const Log* log)
    : workers(NewGauge("hindsight_workers", "Threads that serve frames.")),
      matches(NewGauge("hindsight_matches", "Open matches and running Simulate calls.")),
      matches_limit(NewGauge("hindsight_matches_limit", "The value of --max-matches.")),
      actors(NewGauge("hindsight_actors", "Actors in all matches.")),
      projectiles(NewGauge("hindsight_projectiles", "Live projectiles in all matches.")),
      history_bytes(NewGauge(
          "hindsight_history_bytes",
          "Memory for poses and lives in all matches, with packed poses counted as floats.")),
      draining(NewGauge("hindsight_draining", "1 while the server is shutting down.")),
      broken_files(
          NewGauge("hindsight_content_broken_files",
                   "Rulesets, levels, and token or TLS files that do not load as they stand.")),
      loading_files(
          NewGauge("hindsight_content_loading_files",
                   "Rulesets and levels that are still changing, or have still to be read.")),
      matches_started(
          NewCounter("hindsight_matches_started_total", "Matches set up or resumed here.")),
      frames(NewCounter("hindsight_frames_total", "Frames resolved.")),
      resumes(NewCounter("hindsight_resumes_total", "Matches that came here from another stream.")),
      checkpoints(NewCounter("hindsight_checkpoints_total", "Checkpoints handed to clients.")),
      drained_matches(
          NewCounter("hindsight_drained_matches_total", "Matches told to move in a drain.")),
      level_handovers(
          NewCounter("hindsight_level_handovers_total", "Resumes that brought their own level.")),
      level_changes(NewCounter("hindsight_level_changes_total",
                               "Resumes that went on under another version of their level.")),
      thinnings(NewCounter("hindsight_history_thinnings_total",
                           "Times that a match's history was thinned.")),
      overruns(NewCounter("hindsight_overruns_total",
                          "Times that a fresh thread took over from a worker that was held up.")),
      player_seconds(NewCounter("hindsight_player_seconds_total",
                                "For each second of each match, the actors that sent a command.")),
      refused_player_seconds(NewCounter("hindsight_refused_player_seconds_total",
                                        "Those of them that broke a fairness rule.")),
      reloads(NewCounters("hindsight_content_reloads_total",
                          "Loads of a ruleset or level from its files.", "result",
                          {"success", "failure"})),
      recording_losses(NewCounters("hindsight_recording_losses_total",
                                   "Recordings that stopped early.", "reason",
                                   {"over_budget", "write_failed", "fell_behind"})),
      commands(NewCounters("hindsight_commands_total", "Commands by their verdict.", "outcome",
                           *v1::Outcome_descriptor())),
      clamps(NewCounters("hindsight_rewind_clamps_total",
                         "Commands whose time was moved, by what moved it.", "limit",
                         *v1::Rewind::Limit_descriptor())),
      skipped(NewCounters("hindsight_skipped_total",
                          "Parts of frames that were skipped, held or cut short.", "kind",
                          *v1::Problem::Kind_descriptor())),
      frame_seconds(NewHistogram(
          "hindsight_frame_processing_seconds", "From a frame's bytes to its result's.",
          {10e-6, 25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2.5e-3, 5e-3, 10e-3, 25e-3, 0.1, 1})),
      rewind_seconds(
          NewHistogram("hindsight_rewind_depth_seconds", "How far back accepted commands looked.",
                       {0, 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 1})),
      log_(log),
      limits_(NewCounters("hindsight_limits_reached_total",
                          "Refusals by the flag that sets the limit.", "limit", LimitFlags())),
      inline_(BaseSeries("inline")) {
  NewGauge("hindsight_build_info", "Always 1.",
           {{"version", HINDSIGHT_VERSION}, {"engine_version", std::to_string(kEngineVersion)}})
      .Set(1);
  DeclareMethod("RunMatch", "bidi_stream", run_match);
  DeclareMethod("RunMatches", "bidi_stream", run_matches);
  DeclareMethod("Simulate", "unary", simulate);
}

prometheus::Counter& Metrics::NewCounter(const std::string& name, const std::string& help,
                                         const prometheus::Labels& labels) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry_).Add(labels);
}

prometheus::Gauge& Metrics::NewGauge(const std::string& name, const std::string& help,
                                     const prometheus::Labels& labels) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry_).Add(labels);
}

prometheus::Histogram& Metrics::NewHistogram(const std::string& name, const std::string& help,
                                             const prometheus::Histogram::BucketBoundaries& bounds,
                                             const prometheus::Labels& labels) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry_).Add(labels, bounds);
}

Metrics::CountersByLabel Metrics::NewCounters(const std::string& name, const std::string& help,
                                              const std::string& label,
                                              const std::vector<std::string>& values) {
  CountersByLabel counters;
  for (const std::string& value : values) {
    counters[value] = &NewCounter(name, help, {{label, value}});
  }
  return counters;
}

Metrics::CountersByEnum Metrics::NewCounters(const std::string& name, const std::string& help,
                                             const std::string& label,
                                             const google::protobuf::EnumDescriptor& values) {
  CountersByEnum counters(values.value_count());
  for (int number = 1; number < values.value_count(); ++number) {
    const std::string value = absl::AsciiStrToLower(ShortName(*values.FindValueByNumber(number)));
    counters[number] = &NewCounter(name, help, {{label, value}});
  }
  return counters;
}

void Metrics::DeclareMethod(const std::string& method, const std::string& type,
                            MethodSeries& series) {
  prometheus::Labels labels = {
      {"grpc_service", "hindsight.v1.CombatService"}, {"grpc_method", method}, {"grpc_type", type}};
  series.seconds = &NewHistogram("grpc_server_handling_seconds", "How long calls lasted.",
                                 {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}, labels);
  series.started = &NewCounter("grpc_server_started_total", "Calls started.", labels);
  series.received = &NewCounter("grpc_server_msg_received_total", "Messages received.", labels);
  series.sent = &NewCounter("grpc_server_msg_sent_total", "Messages sent.", labels);
  for (const char* code : kGrpcCodes) {
    labels["grpc_code"] = code;
    series.handled.push_back(
        &NewCounter("grpc_server_handled_total", "Calls ended, by status.", labels));
  }
}

RulesetSeries::Hits Metrics::HitSeries(const std::string& ruleset, const std::string& weapon,
                                       const std::string& zone) {
  const prometheus::Labels labels = {{"ruleset", ruleset},
                                     {"weapon", weapon.empty() ? "none" : weapon},
                                     {"zone", zone.empty() ? "none" : zone}};
  return {&NewCounter("hindsight_hits_total", "Strikes on actors.", labels),
          &NewCounter("hindsight_damage_total", "Damage dealt, in the ruleset's points.", labels)};
}

RulesetSeries::Pool Metrics::PoolSeries(const std::string& ruleset, const std::string& pool) {
  const prometheus::Labels labels = {{"ruleset", ruleset}, {"pool", pool}};
  return {
      &NewGauge("hindsight_pool_slots", "Projectile slots in the pools of all matches.", labels),
      &NewGauge("hindsight_pool_slots_used", "Those of them that are in use.", labels)};
}

std::shared_ptr<RulesetSeries> Metrics::BaseSeries(const std::string& ruleset) {
  return std::make_shared<RulesetSeries>(RulesetSeries{
      .other_hits = HitSeries(ruleset, "other", "other"),
      .other_pools = PoolSeries(ruleset, "other"),
      .kills =
          &NewCounter("hindsight_kills_total", "Lives ended by damage.", {{"ruleset", ruleset}})});
}

void Metrics::Declare(const std::string& ruleset_name, const Rules& rules) {
  std::shared_ptr<RulesetSeries> series = BaseSeries(ruleset_name);
  const std::set<std::string> zones = ZonesOf(rules);
  size_t count = 0;
  const auto declare = [&](const std::string& weapon, const std::string& zone) {
    if (count == kMaxHitSeries) return;
    ++count;
    series->hits[weapon][zone] = HitSeries(ruleset_name, weapon, zone);
  };
  declare("", "");
  for (Index i = 0; i < rules.effects.size(); ++i) {
    if (rules.effects[i].damage > 0) declare(rules.effects.names[i], "");
  }
  for (Index i = 0; i < rules.items.size(); ++i) {
    if (rules.items[i].weapon() == nullptr) continue;
    for (const std::string& zone : zones) declare(rules.items.names[i], zone);
  }
  for (const std::string& pool : rules.pools.names.all()) {
    series->pools[pool] = PoolSeries(ruleset_name, pool);
  }
  const MutexLock lock(mutex_);
  rulesets_[ruleset_name] = std::move(series);
}

std::shared_ptr<const RulesetSeries> Metrics::SeriesFor(const std::string& ruleset_name) const {
  const MutexLock lock(mutex_);
  const auto found = rulesets_.find(ruleset_name);
  return found != rulesets_.end() ? found->second : inline_;
}

void Metrics::CountLimit(absl::string_view message) {
  // Such a message ends with " --FLAG)".
  constexpr absl::string_view kFlagPrefix = " --";
  const size_t prefix_at = message.rfind(kFlagPrefix);
  if (prefix_at == absl::string_view::npos || !absl::EndsWith(message, ")")) return;
  absl::string_view flag = message.substr(prefix_at + kFlagPrefix.size());
  flag.remove_suffix(1);
  const auto found = limits_.find(std::string_view(flag.data(), flag.size()));
  if (found != limits_.end()) found->second->Increment();
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  for (prometheus::MetricFamily& family : CollectProcessMetrics()) {
    families.push_back(std::move(family));
  }
  if (log_ != nullptr) families.push_back(DroppedLinesOf(*log_));
  return families;
}

}  // namespace hindsight
