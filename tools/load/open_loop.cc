#include "tools/load/open_loop.h"

#include <sys/prctl.h>

#include <cmath>
#include <deque>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"

namespace hindsight {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kBucketRatio = 1.01;
constexpr double kNsPerMs = 1e6;
// The SDK gives up on a silent service well before this.
constexpr std::chrono::minutes kLongestWait{5};

struct LiveMatch {
  std::unique_ptr<sdk::Match> match;
  BotMatch bots;
  // For each unanswered frame, how long after its due time it was sent.
  std::deque<Clock::duration> lateness;
  uint64_t frames_overdue = 0;
};

absl::StatusOr<std::vector<LiveMatch>> OpenAll(const sdk::Client& client, const LoadPlan& plan) {
  std::vector<LiveMatch> live;
  live.reserve(plan.matches);
  std::shared_ptr<const Rules> rules;
  for (uint32_t i = 0; i < plan.matches; ++i) {
    v1::MatchSetup setup = plan.setup;
    BotMatch::Options options = plan.bots;
    options.seed += i;
    setup.set_seed(options.seed);
    if (plan.matches > 1) setup.set_match_id(absl::StrCat(setup.match_id(), "-", i + 1));
    std::unique_ptr<sdk::Match> match = client.Open(setup);
    ASSIGN_OR_RETURN(const v1::MatchReady ready, match->WaitReady(kLongestWait));
    if (!rules) {
      ASSIGN_OR_RETURN(rules, CompileRules(ready.ruleset()));
    }
    ASSIGN_OR_RETURN(BotMatch bots, BotMatch::Create(rules, options));
    live.push_back({std::move(match), std::move(bots)});
  }
  return live;
}

absl::Status Collect(LiveMatch& live, std::chrono::microseconds timeout, const LoadPlan& plan,
                     LoadTotals& totals) {
  v1::FrameResult result;
  while (!live.lateness.empty()) {
    ASSIGN_OR_RETURN(const bool arrived, live.match->Wait(result, timeout));
    if (!arrived) break;
    totals.round_trips.Add(live.lateness.front() + live.match->last_round_trip());
    live.lateness.pop_front();
    totals.commands += result.verdicts_size();
    totals.hits += result.hits_size();
    for (const v1::Verdict& verdict : result.verdicts()) {
      if (verdict.outcome() != v1::OUTCOME_ACCEPTED) ++totals.refusals;
    }
    live.bots.Observe(result);
    if (plan.on_result) plan.on_result(live.bots, result);
  }
  // The newest frame has not had a whole tick.
  const uint64_t overdue = std::max<size_t>(live.lateness.size(), 1) - 1;
  totals.frames_overdue += overdue - live.frames_overdue;
  live.frames_overdue = overdue;
  return absl::OkStatus();
}

}  // namespace

void Latencies::Add(std::chrono::nanoseconds latency) {
  const auto bucket = static_cast<size_t>(
      std::log(std::max(static_cast<double>(latency.count()), 1.0)) / std::log(kBucketRatio));
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
}

double Latencies::PercentileMs(double percent) const {
  double left = std::max(std::ceil(static_cast<double>(count_) * percent / 100), 1.0);
  for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    left -= static_cast<double>(buckets_[bucket]);
    if (left <= 0) return std::pow(kBucketRatio, static_cast<double>(bucket) + 0.5) / kNsPerMs;
  }
  return 0;
}

absl::StatusOr<LoadTotals> RunOpenLoop(const sdk::Client& client, const LoadPlan& plan) {
  ASSIGN_OR_RETURN(std::vector<LiveMatch> matches, OpenAll(client, plan));
  // Linux would otherwise oversleep by 50 microseconds, and that would count as latency.
  prctl(PR_SET_TIMERSLACK, 1UL);
  LoadTotals totals;
  v1::Frame frame;
  const Clock::time_point start = Clock::now();
  const auto frames =
      static_cast<uint64_t>(std::ceil(plan.seconds * plan.bots.tick_rate)) * matches.size();
  for (uint64_t i = 0; i < frames; ++i) {
    LiveMatch& live = matches[i % matches.size()];
    RETURN_IF_ERROR(Collect(live, {}, plan, totals));
    live.bots.NextFrame(frame);
    const double due_seconds = static_cast<double>(i + 1) / (plan.bots.tick_rate * plan.matches);
    const auto due = start + std::chrono::duration_cast<Clock::duration>(
                                 std::chrono::duration<double>(due_seconds));
    std::this_thread::sleep_until(due);
    const Clock::time_point sent = Clock::now();
    live.lateness.push_back(sent - due);
    RETURN_IF_ERROR(live.match->Submit(frame));
    totals.submit_costs.Add(Clock::now() - sent);
    ++totals.frames_sent;
    const bool new_second = std::floor(due_seconds) > std::floor(totals.seconds);
    totals.seconds = due_seconds;
    if (new_second && plan.on_progress) plan.on_progress(totals);
  }
  for (LiveMatch& live : matches) {
    RETURN_IF_ERROR(Collect(live, kLongestWait, plan, totals));
    totals.resumes += live.match->stats().resumes();
  }
  totals.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return totals;
}

}  // namespace hindsight
