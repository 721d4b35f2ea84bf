#include "tools/doctor/doctor.h"

#include "absl/strings/str_format.h"
#include "service/base/status_macros.h"
#include "tools/doctor/body_checks.h"
#include "tools/doctor/clamps.h"
#include "tools/report/text_table.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

// A smaller error moves a running body by under 3 cm.
constexpr double kNotableErrorMs = 5;
// About four standard errors, so that a sound match is next to never blamed.
constexpr double kMarginsToBeSure = 2;
constexpr double kWidestUsefulMarginMs = 15;
// A fit that loose may have taken a habit of aim for an error, and its own margin is then too
// small.
constexpr double kWideMarginsToBeSure = 4;

bool IsFault(const StampError& error) {
  const double margins =
      error.margin_ms > kWidestUsefulMarginMs ? kWideMarginsToBeSure : kMarginsToBeSure;
  return std::abs(error.ms) >= std::max(kNotableErrorMs, margins * error.margin_ms);
}

std::optional<StampError> BestEstimate(const AimLog& aims) {
  const std::optional<StampError> direct = EstimateStampError(aims.direct());
  // A player's lead is one more thing to guess, so projectiles count only where the rest say
  // little.
  if (direct && direct->margin_ms <= kNotableErrorMs) return direct;
  std::vector<AimedAttack> attacks = aims.direct();
  attacks.insert(attacks.end(), aims.led().begin(), aims.led().end());
  const std::optional<StampError> of_all = EstimateStampError(attacks);
  return !direct || (of_all && of_all->margin_ms < direct->margin_ms) ? of_all : direct;
}

Remark DescribeStamps(const std::optional<StampError>& error, const Tally& shifted) {
  if (!error || (!IsFault(*error) && error->margin_ms > kWidestUsefulMarginMs)) {
    return {
        Remark::Kind::kUnknown,
        "Timestamps cannot be checked: too few attacks were aimed closely at moving opponents."};
  }
  const std::string basis =
      absl::StrFormat("with 95%% confidence, from %s", Counted(error->attacks, "aimed attack"));
  if (!IsFault(*error)) {
    return {Remark::Kind::kSound,
            absl::StrFormat("Timestamps are right to within %.0f ms, %s.",
                            std::ceil(std::abs(error->ms) + error->margin_ms), basis)};
  }
  std::string text = absl::StrFormat("Timestamps are %.0f ms %s", std::abs(error->ms),
                                     error->ms > 0 ? "early" : "late");
  const auto share = [](uint64_t part, uint64_t whole) {
    return Percent(static_cast<double>(part), static_cast<double>(whole));
  };
  if (shifted.misses > 0) {
    absl::StrAppend(&text, "; correcting them would turn ",
                    share(shifted.misses_that_hit, shifted.misses), " of misses into hits");
  }
  if (shifted.misses > 0 && shifted.hits > 0) {
    absl::StrAppend(&text, ", and ", share(shifted.hits_that_miss, shifted.hits),
                    " of hits into misses");
  }
  absl::StrAppendFormat(&text, ". The error is good to %.1f ms, %s. %s were run again.",
                        std::max(error->margin_ms, 0.1), basis,
                        Counted(shifted.misses + shifted.hits, "attack"));
  return {Remark::Kind::kFault, std::move(text)};
}

}  // namespace

absl::StatusOr<Diagnosis> Diagnose(const Replay::Options& recording, ReplayPlayer play) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Replay> replay, Replay::Open(recording));
  Diagnosis diagnosis{.match_id = replay->header().setup().match_id()};
  AimLog aims;
  ClampLog clamps;
  BodyChecks bodies;
  RETURN_IF_ERROR(play(*replay, [&] {
    const Match& match = replay->match();
    aims.Add(match, replay->frame(), replay->result());
    bodies.Add(match);
    for (int i = 0; i < replay->frame().commands_size(); ++i) {
      const v1::Command& command = replay->frame().commands(i);
      const v1::Verdict& verdict = replay->result().verdicts(i);
      if (!verdict.has_rewind() || !NameOfAttack(match, command, verdict)) continue;
      ++diagnosis.attacks;
      clamps.Add(command.actor_id(), verdict, match.clock().now_us);
    }
    return absl::OkStatus();
  }));
  diagnosis.notes = replay->notes();
  if (replay->differing_frames() > 0) diagnosis.notes.push_back(replay->DescribeDifference());
  diagnosis.stamp_error = BestEstimate(aims);

  const std::optional<StampError>& error = diagnosis.stamp_error;
  const int64_t shift_us = error && IsFault(*error) ? std::llround(error->ms * 1000) : 0;
  ASSIGN_OR_RETURN(const std::unique_ptr<Replay> again, Replay::Open(recording));
  Corrections corrections(again->match(), {shift_us, diagnosis.attacks,
                                           [&](uint32_t id) { return clamps.IsOftenClamped(id); }});
  if (shift_us != 0 || clamps.IsAnyOftenClamped()) {
    RETURN_IF_ERROR(play(*again, [&] {
      corrections.Add(again->match(), again->frame(), again->result());
      return absl::OkStatus();
    }));
    corrections.Finish();
  }
  diagnosis.remarks = {DescribeStamps(error, corrections.shifted())};
  std::ranges::move(clamps.Describe(corrections.lifted()), std::back_inserter(diagnosis.remarks));
  std::ranges::move(bodies.Describe(replay->match()), std::back_inserter(diagnosis.remarks));
  return diagnosis;
}

}  // namespace hindsight
