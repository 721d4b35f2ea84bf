#include "service/engine/attacks/fairness.h"

namespace hindsight {
namespace {

constexpr int64_t kMaxLatencyUs = 60'000'000;

// Further than a straight line between two snapshots is from any path but a glitch's.
constexpr double kMaxStrayMeters = 2;

int64_t WindowUs(const FairnessRules& fairness, const v1::Command& command) {
  return fairness.max_rewind_us +
         std::min(command.latency().interp_delay_us(), fairness.max_interp_delay_us);
}

// Time that the game server lost counts as waited, so a queue of honest shots keeps its spacing. It
// has to be time that has passed, so there are no more rounds than there would have been.
TwoClocks CountsFrom(const MatchClock& clock, const v1::Command& command, int64_t asked_us) {
  TwoClocks from{asked_us, clock.now_us};
  const bool is_estimated = !command.has_client_time_us() && command.has_latency();
  if (is_estimated) from.asked_us -= clock.now_us - clock.queued_since_us;
  from.frame_us = std::max(from.asked_us, clock.queued_since_us);
  return from;
}

// In a long hitch a client runs out of snapshots, and goes on showing the last. Its stamps then say
// nothing of when it acted.
bool HasFrozenStamp(const MatchClock& clock, const v1::Command& command) {
  constexpr int64_t kLongestBufferUs = 250'000;
  const int64_t last_snapshot_us = clock.queued_since_us - kLongestTickUs;
  return clock.now_us - last_snapshot_us > kLongestBufferUs && command.has_client_time_us() &&
         command.client_time_us() == last_snapshot_us;
}

// `oldest_us` is the oldest time that the command could have got.
bool IsDrawnSpanBelieved(const FairnessRules& fairness, int64_t now_us, int64_t oldest_us,
                         const v1::Command& command, const RewindTime& rewind) {
  const int64_t from_us = command.drawn_between().from_us();
  const int64_t to_us = command.drawn_between().to_us();
  if (!command.has_drawn_between() || !command.has_client_time_us()) return false;
  if (rewind.limit != v1::Rewind::LIMIT_UNSPECIFIED) return false;
  if (from_us > rewind.used_us || to_us < rewind.used_us) return false;
  if (from_us < now_us - WindowUs(fairness, command) || to_us > now_us) return false;
  // A client holds others back for at least as long as its snapshots are apart.
  const int64_t delay_us = command.latency().interp_delay_us();
  if (delay_us > 0 && to_us - from_us > delay_us + fairness.tolerance_us) return false;
  if (from_us == to_us || to_us - from_us > fairness.max_pose_gap_us) return false;
  // The line shows one who ran until the claimed time, and then stopped, as of this much earlier.
  const double behind_us = static_cast<double>(rewind.used_us - from_us) *
                           static_cast<double>(to_us - rewind.used_us) /
                           static_cast<double>(to_us - from_us);
  return behind_us <= static_cast<double>(rewind.used_us - oldest_us);
}

}  // namespace

std::optional<Refusal> CheckTimes(const v1::Command& command) {
  if (!IsValidTime(command.client_time_us())) {
    return Refuse(v1::OUTCOME_MALFORMED, "client_time_us is ", command.client_time_us(),
                  ", which is beyond 2^53");
  }
  for (const int64_t span_us : {command.latency().rtt_us(), command.latency().interp_delay_us()}) {
    if (span_us < 0 || span_us > kMaxLatencyUs) {
      return Refuse(v1::OUTCOME_MALFORMED, "a latency of ", span_us, " us is outside 0 to 60 s");
    }
  }
  return std::nullopt;
}

RewindTime ChooseRewind(const FairnessRules& fairness, const MatchClock& clock,
                        const v1::Command& command, const Actor* actor, bool is_attack) {
  const int64_t now_us = clock.now_us;
  const int64_t honest_us =
      now_us - command.latency().rtt_us() - command.latency().interp_delay_us();
  RewindTime rewind{.asked_us =
                        command.has_client_time_us() ? command.client_time_us() : honest_us};
  rewind.used_us = std::min(rewind.asked_us, now_us);
  rewind.clocks = {HasFrozenStamp(clock, command) ? now_us : rewind.used_us, now_us};
  rewind.counts_from = CountsFrom(clock, command, rewind.used_us);
  if (rewind.asked_us > now_us) rewind.limit = v1::Rewind::LIMIT_FUTURE;

  bool late = false;
  int64_t oldest_us = kNeverUs;
  const auto raise_to = [&](int64_t floor_us, v1::Rewind::Limit limit) {
    oldest_us = std::max(oldest_us, floor_us);
    if (floor_us <= rewind.used_us) return;
    rewind.used_us = floor_us;
    rewind.limit = limit;
    late = limit != v1::Rewind::LIMIT_MATCH_START;
  };
  raise_to(now_us - WindowUs(fairness, command), v1::Rewind::LIMIT_WINDOW);
  if (command.has_latency()) raise_to(honest_us - fairness.tolerance_us, v1::Rewind::LIMIT_LATENCY);
  if (actor != nullptr) {
    raise_to(actor->latest_client_us - fairness.tolerance_us, v1::Rewind::LIMIT_BACKTRACK);
  }
  raise_to(clock.start_us, v1::Rewind::LIMIT_MATCH_START);

  if (late && is_attack) {
    rewind.too_late = fairness.late_policy == v1::Fairness::LATE_POLICY_REJECT;
    if (fairness.late_policy == v1::Fairness::LATE_POLICY_PRESENT) rewind.used_us = now_us;
  }
  if (IsDrawnSpanBelieved(fairness, now_us, oldest_us, command, rewind)) {
    rewind.drawn_from_us = command.drawn_between().from_us();
    rewind.drawn_to_us = command.drawn_between().to_us();
  }
  return rewind;
}

DrawnSpan DrawnSpanOf(const FrameContext& context, int64_t from_us, int64_t to_us) {
  if (from_us == to_us || from_us <= context.clock.horizon_us) return {};
  return {from_us, to_us, kMaxStrayMeters * context.rules.units_per_meter};
}

bool IsTrade(const FairnessRules& fairness, int64_t now_us, const Actor& actor,
             const RewindTime& rewind) {
  const int64_t window_us = fairness.trade_window_us;
  return window_us > 0 && now_us - actor.ended_us <= window_us && rewind.used_us <= actor.ended_us;
}

int64_t TooSoonByUs(const Rules& rules, const TwoClocks& clocks, const TwoClocks& ready) {
  const FairnessRules& fairness = rules.fairness;
  const int64_t by_claim_us = ready.asked_us - clocks.asked_us;
  const int64_t by_frame_us = ready.frame_us - clocks.frame_us - fairness.max_rewind_us;
  return std::max<int64_t>(std::max(by_claim_us, by_frame_us) - fairness.tolerance_us, 0);
}

}  // namespace hindsight
