#include "tools/replay/rerun.h"

#include "service/engine/attacks/fairness.h"
#include "tools/replay/attacks.h"

namespace hindsight {
namespace {

// Notes the first hit of one attack that lands on an opponent.
class HitWatch : public TraceObserver {
 public:
  HitWatch(const Match& match, AttackKey key, Rerun& rerun)
      : match_(match), key_(std::move(key)), rerun_(rerun) {}

  void OnHit(const HitTrace& trace) override {
    if (KeyOf(trace.credit) != key_ || rerun_.ending == Rerun::Ending::kHit ||
        !IsOpponent(match_.rules(), trace.credit, match_.actors()[trace.target])) {
      return;
    }
    if (!WhatTurnedAside(*trace.hit).empty()) {
      rerun_.ending = Rerun::Ending::kTurnedAside;
      return;
    }
    rerun_.ending = Rerun::Ending::kHit;
    rerun_.target_id = trace.hit->target_id();
    if (trace.hit->cause() != v1::CAUSE_BLAST && trace.hit->cause() != v1::CAUSE_AREA) {
      rerun_.hitbox = trace.hit->hitbox();
    }
  }

 private:
  const Match& match_;
  const AttackKey key_;
  Rerun& rerun_;
};

// Gives the frame to play in place of a recorded one. It may make it in `spare`.
using FrameEdit =
    absl::FunctionRef<const v1::Frame&(uint64_t index, const v1::Frame& frame, v1::Frame& spare)>;

Rerun Follow(const RecentPast& past, Match& match, const CommandPlace& place, FrameEdit edit) {
  const AttackKey key = KeyOf(past.FrameAt(place.frame_index)->commands(place.index));
  Rerun rerun;
  HitWatch watch(match, key, rerun);
  v1::Frame spare;
  v1::FrameResult result;
  for (uint64_t index = match.clock().frame_index; past.FrameAt(index) != nullptr; ++index) {
    const bool has_begun = index >= place.frame_index;
    result.Clear();
    const absl::Status played =
        match.Step(edit(index, *past.FrameAt(index), spare), result, has_begun ? &watch : nullptr);
    HINDSIGHT_CHECK(played.ok());
    rerun.work += match.actors().present_count();
    if (index == place.frame_index) {
      const v1::Verdict& verdict = result.verdicts(place.index);
      rerun.rewind = verdict.rewind();
      if (verdict.outcome() != v1::OUTCOME_ACCEPTED) {
        return {.ending = Rerun::Ending::kRefused, .rewind = verdict.rewind(), .work = rerun.work};
      }
    }
    if (rerun.ending == Rerun::Ending::kHit) break;
    if (!has_begun || AttacksUnderWay(match).contains(key)) continue;
    if (rerun.ending == Rerun::Ending::kUnfinished) rerun.ending = Rerun::Ending::kMissed;
    break;
  }
  return rerun;
}

// Moves any delay past the limit into the round trip. Under rules that allow a longer delay, the
// command then still gets the time that it got.
void HoldDelayTo(int64_t limit_us, v1::Command& command) {
  const bool is_malformed = CheckTimes(command).has_value();
  if (is_malformed || command.latency().interp_delay_us() <= limit_us) return;
  v1::Latency& latency = *command.mutable_latency();
  latency.set_rtt_us(latency.rtt_us() + latency.interp_delay_us() - limit_us);
  latency.set_interp_delay_us(limit_us);
}

}  // namespace

Rerun RerunWithStamp(RecentPast& past, const CommandPlace& place, int64_t stamp_us,
                     int64_t more_tolerance_us) {
  const Match* before = past.Before(place.frame_index);
  if (before == nullptr || past.FrameAt(place.frame_index) == nullptr) return {};
  std::shared_ptr<const Rules> rules = before->config().rules;
  if (more_tolerance_us > 0) {
    auto lenient = std::make_shared<Rules>(*rules);
    lenient->fairness.tolerance_us += more_tolerance_us;
    rules = std::move(lenient);
  }
  const auto restamp = [&](uint64_t index, const v1::Frame& frame,
                           v1::Frame& spare) -> const v1::Frame& {
    if (index != place.frame_index) return frame;
    spare = frame;
    spare.mutable_commands(place.index)->set_client_time_us(stamp_us);
    return spare;
  };
  return Follow(past, *before->Fork(std::move(rules)), place, restamp);
}

std::optional<Rerun> RerunAsAsked(RecentPast& past, const CommandPlace& place, int64_t asked_us) {
  const v1::Frame* own_frame = past.FrameAt(place.frame_index);
  const Match* copy = past.CopyBefore(place.frame_index, asked_us);
  if (own_frame == nullptr || copy == nullptr) return std::nullopt;
  const int64_t depth_us = own_frame->time_us() - asked_us;
  if (depth_us < 0 || depth_us > RecentPast::kLookbackUs) return std::nullopt;

  // A command's window grows by its interpolation delay, so this one is given a long delay.
  const int64_t usual_delay_us = copy->rules().fairness.max_interp_delay_us;
  auto lenient = std::make_shared<Rules>(copy->rules());
  lenient->fairness.max_interp_delay_us = std::max(usual_delay_us, depth_us);
  const auto lift_limits = [&](uint64_t index, const v1::Frame& frame,
                               v1::Frame& spare) -> const v1::Frame& {
    if (frame.commands().empty()) return frame;
    spare = frame;
    for (v1::Command& command : *spare.mutable_commands()) HoldDelayTo(usual_delay_us, command);
    if (index != place.frame_index) return spare;
    v1::Command& own = *spare.mutable_commands(place.index);
    own.set_client_time_us(asked_us);
    own.mutable_latency()->set_interp_delay_us(depth_us);
    return spare;
  };
  Rerun rerun = Follow(past, *copy->Fork(std::move(lenient)), place, lift_limits);
  if (rerun.rewind.used_us() != asked_us) return std::nullopt;
  return rerun;
}

}  // namespace hindsight
