#include "tools/doctor/corrections.h"

#include "tools/replay/attacks.h"

namespace hindsight {
namespace {

constexpr uint64_t kMaxShifted = 1000;
constexpr uint64_t kMaxLiftedPerPlayer = 50;

bool HasEnded(const Rerun& rerun) {
  return rerun.ending != Rerun::Ending::kRefused && rerun.ending != Rerun::Ending::kUnfinished;
}

void Count(const Rerun& recorded, const Rerun& mended, Tally& tally) {
  if (!HasEnded(recorded) || !HasEnded(mended)) return;
  const bool hits = mended.ending == Rerun::Ending::kHit;
  if (recorded.ending == Rerun::Ending::kHit) {
    ++tally.hits;
    if (!hits) ++tally.hits_that_miss;
  } else {
    ++tally.misses;
    if (hits) ++tally.misses_that_hit;
  }
}

}  // namespace

void Corrections::Add(const Match& match, const v1::Frame& frame, const v1::FrameResult& result) {
  if (!past_.IsFollowedBy(match)) {
    Finish();
    past_ = RecentPast(match);
    return;
  }
  past_.Add(match, frame);
  const uint64_t stride = plan_.attack_count / kMaxShifted + 1;
  for (int i = 0; i < frame.commands_size(); ++i) {
    const v1::Command& command = frame.commands(i);
    const v1::Verdict& verdict = result.verdicts(i);
    if (verdict.outcome() != v1::OUTCOME_ACCEPTED || !NameOfAttack(match, command, verdict)) {
      continue;
    }
    Trial trial{{result.frame_index(), i}, command.actor_id(), verdict.rewind().asked_us()};
    trial.shifts = plan_.shift_us != 0 && attacks_seen_ % stride == 0;
    ++attacks_seen_;
    trial.lifts = WasClamped(verdict.rewind()) && plan_.lifts_limits(trial.player_id) &&
                  lifts_by_player_[trial.player_id] < kMaxLiftedPerPlayer;
    if (trial.lifts) ++lifts_by_player_[trial.player_id];
    if (trial.shifts || trial.lifts) trials_.push_back(trial);
  }
  RunDue(/*is_at_end=*/false);
}

void Corrections::RunDue(bool is_at_end) {
  while (!trials_.empty() && (is_at_end || past_.HasAllAfter(trials_.front().place.frame_index))) {
    const auto [place, player_id, stamp_us, shifts, lifts] = trials_.front();
    trials_.pop_front();
    const Rerun recorded = RerunWithStamp(past_, place, stamp_us);
    if (shifts) {
      // The player's other stamps would move too, so this one must not seem early against them.
      const int64_t more_tolerance_us = std::max<int64_t>(-plan_.shift_us, 0);
      Count(recorded, RerunWithStamp(past_, place, stamp_us + plan_.shift_us, more_tolerance_us),
            shifted_);
    }
    const std::optional<Rerun> as_asked =
        lifts ? RerunAsAsked(past_, place, stamp_us) : std::nullopt;
    if (as_asked) Count(recorded, *as_asked, lifted_[player_id]);
  }
}

}  // namespace hindsight
