#include "tests/chaos/chaos.h"

#include <csignal>
#include <deque>
#include <thread>

#include "client_sdk/src/core/backend.h"
#include "tests/chaos/fleet.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/sdk_play.h"
#include "tools/bots/bot_match.h"

namespace hindsight {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kTick{15'625};
constexpr std::array kSignals = {SIGKILL, SIGSTOP, SIGTERM};

// The bots react to the unbroken engine, so the input does not depend on when remote results come.
struct WatchedMatch {
  absl::Status Tick() {
    v1::Frame frame;
    bots.NextFrame(frame);
    RETURN_IF_ERROR(remote->Submit(frame));
    RETURN_IF_ERROR(unbroken->Submit(frame));
    RETURN_IF_ERROR(unbroken->Poll(expected.emplace_back()).status());
    bots.Observe(expected.back());
    return absl::OkStatus();
  }

  absl::Status Collect(std::chrono::microseconds timeout) {
    for (v1::FrameResult result; !expected.empty(); expected.pop_front()) {
      ASSIGN_OR_RETURN(const bool arrived, remote->Wait(result, timeout));
      if (!arrived) break;
      if (result.SerializeAsString() != expected.front().SerializeAsString()) {
        return absl::DataLossError(
            absl::StrCat("frame ", expected.front().frame_index(), " has another result"));
      }
      longest_wait = std::max(longest_wait, remote->last_round_trip());
    }
    return remote->stats().divergences() == 0 ? absl::OkStatus()
                                              : absl::DataLossError("a replay diverged");
  }

  std::unique_ptr<sdk::Match> remote;
  std::unique_ptr<sdk::Match> unbroken;
  BotMatch bots;
  std::deque<v1::FrameResult> expected;
  std::chrono::nanoseconds longest_wait = {};
};

class Storm {
 public:
  explicit Storm(const ChaosPlan& plan) : plan_(plan), random_(plan.seed) {}

  absl::StatusOr<ChaosReport> Run() {
    RETURN_IF_ERROR(OpenMatches());
    for (int fault = 0; fault < plan_.faults; ++fault) {
      RETURN_IF_ERROR(Strike(fault % kSignals.size()));
    }
    for (; report_.rollouts < plan_.rollouts; ++report_.rollouts) {
      // Either may be the first that a client has to fetch the level for.
      const bool rolls_first = random_.Chance(0.5);
      RETURN_IF_ERROR(rolls_first ? RollOut() : DrainToTheLast());
      RETURN_IF_ERROR(rolls_first ? DrainToTheLast() : RollOut());
    }
    for (const WatchedMatch& match : matches_) {
      if (match.remote->stats().level_changes() > 0) {
        return absl::DataLossError("a match lost its level");
      }
      report_.frames += match.remote->stats().frames_resolved();
    }
    return report_;
  }

 private:
  // They have one client, and so share a stream whenever they may.
  absl::Status OpenMatches() {
    v1::ClientOptions options;
    options.add_addresses(fleet_.address());
    options.set_content_folder(fleet_.content());
    options.set_bearer_token_file(fleet_.token_file());
    options.set_silence_timeout_ms(plan_.silence_timeout_ms);
    options.set_give_up_ms(60'000);
    const sdk::LogHook quiet = [](sdk::Severity, const std::string&) {};
    ASSIGN_OR_RETURN(const sdk::Client remote,
                     sdk::CreateClient(sdk::MakeRemoteBackend, options, quiet));
    ASSIGN_OR_RETURN(const sdk::Client local,
                     sdk::CreateClient(sdk::MakeEmbeddedBackend, options, quiet));
    RETURN_IF_ERROR(Open("shooter", remote, local));
    return Open("rpg", remote, local);
  }

  absl::Status Open(const std::string& rules, const sdk::Client& remote, const sdk::Client& local) {
    const auto setup = FromYaml<v1::MatchSetup>(
        absl::StrCat("{level_name: arena, seed: ", plan_.seed, ", ruleset_name: ", rules, "}"));
    std::unique_ptr<sdk::Match> match = remote.Open(setup);
    ASSIGN_OR_RETURN(const v1::MatchReady ready, match->WaitReady(kPatience));
    ASSIGN_OR_RETURN(BotMatch bots, BotMatch::Create(Must(CompileRules(ready.ruleset())),
                                                     {.bots = plan_.players, .seed = plan_.seed}));
    matches_.push_back({std::move(match), local.Open(setup), std::move(bots)});
    return absl::OkStatus();
  }

  // Ticks until `done`, and then until every frame has its result.
  absl::Status PlayUntil(const std::function<bool()>& done) {
    const Clock::time_point give_up = Clock::now() + kPatience;
    for (Clock::time_point due = Clock::now(); !done(); due += kTick) {
      if (due > give_up) return absl::DeadlineExceededError("a match never moved");
      std::this_thread::sleep_until(due);
      for (WatchedMatch& match : matches_) {
        RETURN_IF_ERROR(match.Collect({}));
        RETURN_IF_ERROR(match.Tick());
      }
    }
    for (WatchedMatch& match : matches_) {
      RETURN_IF_ERROR(match.Collect(kPatience));
      if (!match.expected.empty()) return absl::DataLossError("a result never came");
    }
    return absl::OkStatus();
  }

  absl::Status PlayTicks(uint32_t count) {
    return PlayUntil([&, ticks = 0U]() mutable { return ++ticks > count; });
  }

  bool HasStopped(size_t server) const {
    return absl::StrContains(fleet_.server(server).output(), "event=stopped");
  }

  absl::Status Drain(size_t server) {
    fleet_.server(server).Signal(SIGTERM);
    RETURN_IF_ERROR(PlayUntil([&] { return HasStopped(server); }));
    return fleet_.AwaitExit(server, /*matches_cut_off=*/0);
  }

  absl::Status RollOut() {
    fleet_.Ship();
    for (size_t server = 0; server < Fleet::kServers; ++server) {
      RETURN_IF_ERROR(Drain(server));
      fleet_.Restart(server);
    }
    return absl::OkStatus();
  }

  // The last replica must keep its matches for as long as it runs. The fleet comes back changed.
  absl::Status DrainToTheLast() {
    constexpr size_t kLast = Fleet::kServers - 1;
    for (size_t server = 0; server < kLast; ++server) RETURN_IF_ERROR(Drain(server));
    fleet_.server(kLast).Signal(SIGTERM);
    constexpr uint32_t kTicksOfDrain = 128;
    RETURN_IF_ERROR(PlayTicks(kTicksOfDrain));
    fleet_.Ship();
    // A second signal stands for the drain's deadline.
    fleet_.server(kLast).Signal(SIGTERM);
    RETURN_IF_ERROR(fleet_.AwaitExit(kLast, matches_.size()));
    for (size_t server = 0; server < Fleet::kServers; ++server) fleet_.Restart(server);
    return PlayTicks(1);
  }

  absl::Status Strike(size_t kind) {
    size_t victim = random_.Below(3);
    RETURN_IF_ERROR(PlayTicks(3 + random_.Below(30)));
    while (fleet_.server(victim).Metric("hindsight_matches") == 0) victim = (victim + 1) % 3;

    std::vector<uint32_t> resumes_before;
    for (WatchedMatch& match : matches_) {
      resumes_before.push_back(match.remote->stats().resumes());
      match.longest_wait = {};
      // So that the fault finds a frame on its way.
      RETURN_IF_ERROR(match.Tick());
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random_.Below(400)));
    fleet_.server(victim).Signal(kSignals[kind]);
    const auto moved = [&](size_t i) {
      return matches_[i].remote->stats().resumes() > resumes_before[i];
    };
    // It is over once later frames have their results, and a rolled server has emptied.
    const uint64_t later = matches_.front().remote->stats().frames_submitted() + 2;
    RETURN_IF_ERROR(PlayUntil([&] {
      const auto is_past = [&](const WatchedMatch& match) {
        return match.remote->stats().frames_resolved() > later;
      };
      return std::all_of(matches_.begin(), matches_.end(), is_past) &&
             (kSignals[kind] != SIGTERM || HasStopped(victim));
    }));
    RETURN_IF_ERROR(PlayTicks(2));
    for (size_t i = 0; i < matches_.size(); ++i) {
      if (moved(i)) {
        report_.pauses_ms[kind].push_back(
            std::chrono::duration<double, std::milli>(matches_[i].longest_wait).count());
      }
    }
    if (kSignals[kind] == SIGTERM) RETURN_IF_ERROR(fleet_.AwaitExit(victim, /*matches_cut_off=*/0));
    fleet_.Restart(victim);
    return absl::OkStatus();
  }

  const ChaosPlan plan_;
  Random random_;
  Fleet fleet_;
  std::vector<WatchedMatch> matches_;
  ChaosReport report_;
};

}  // namespace

absl::StatusOr<ChaosReport> RunChaos(const ChaosPlan& plan) { return Storm(plan).Run(); }

}  // namespace hindsight
