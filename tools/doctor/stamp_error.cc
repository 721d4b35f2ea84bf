#include "tools/doctor/stamp_error.h"

#include <limits>

namespace hindsight {
namespace {

constexpr size_t kMinAttacks = 20;
// An aim this many metres off is taken to have been at nobody.
constexpr double kWildMeters = 0.6;
// A player judges a speed over this long.
constexpr double kSpeedSpanMs = 30;
constexpr double kWidestMs = AimedAttack::kStepMs * AimedAttack::kStepsEachWay;
// The best fit must cost no more than this share of a typical one.
constexpr double kSharpEnough = 0.7;
constexpr double kStandardErrorsIn95Percent = 1.96;

struct Guess {
  double ms = 0;
  double lead_share = 0;
};

double OffsetAt(const AimedAttack::Offsets& offsets, double ms) {
  const auto last = static_cast<double>(offsets.size() - 1);
  const double place = std::clamp((ms + kWidestMs) / AimedAttack::kStepMs, 0.0, last);
  const auto before = static_cast<size_t>(std::min(place, last - 1));
  return std::lerp(offsets[before], offsets[before + 1], place - static_cast<double>(before));
}

// How far an aim is from what a guess expects, and how that changes with each part of the guess.
struct Residual {
  double meters = kWildMeters;
  double per_ms = 0;
  double per_lead_share = 0;
};

Residual ResidualOf(const AimedAttack& attack, const Guess& guess) {
  Residual best;
  for (size_t i = 0; i < attack.opponents.size(); ++i) {
    const double offset = OffsetAt(attack.opponents[i], guess.ms);
    const double per_ms =
        (offset - OffsetAt(attack.opponents[i], guess.ms - kSpeedSpanMs)) / kSpeedSpanMs;
    const double full_lead = per_ms * 1000 * attack.lead_seconds[i];
    const double meters = offset + guess.lead_share * full_lead;
    if (std::abs(meters) < std::abs(best.meters)) best = {meters, per_ms, full_lead};
  }
  return best;
}

double CostOf(std::span<const AimedAttack> attacks, const Guess& guess) {
  double cost = 0;
  for (const AimedAttack& attack : attacks) cost += std::pow(ResidualOf(attack, guess).meters, 2);
  return cost;
}

// The best of a grid. Nothing if it is not clearly better than the rest.
std::optional<Guess> RoughGuess(std::span<const AimedAttack> attacks, bool may_lead) {
  constexpr int kLeadSteps = 8;
  Guess best;
  double best_cost = std::numeric_limits<double>::infinity();
  std::vector<double> costs;
  for (int step = -AimedAttack::kStepsEachWay; step <= AimedAttack::kStepsEachWay; ++step) {
    for (int lead = 0; lead <= (may_lead ? kLeadSteps : 0); ++lead) {
      const Guess guess{1.0 * step * AimedAttack::kStepMs, 1.0 * lead / kLeadSteps};
      costs.push_back(CostOf(attacks, guess));
      if (costs.back() >= best_cost) continue;
      best = guess;
      best_cost = costs.back();
    }
  }
  std::ranges::nth_element(costs, costs.begin() + std::ssize(costs) / 2);
  if (best_cost >= kSharpEnough * costs[costs.size() / 2]) return std::nullopt;
  return best;
}

// The least squares around one guess, over the attacks that are not wild.
class LinearFit {
 public:
  LinearFit(std::span<const AimedAttack> attacks, const Guess& guess) {
    for (const AimedAttack& attack : attacks) {
      const Residual residual = ResidualOf(attack, guess);
      if (residual.meters == kWildMeters) continue;
      residuals_.emplace_back(attack.player_id, residual);
      lead_squares_ += residual.per_lead_share * residual.per_lead_share;
      overlap_ += residual.per_lead_share * residual.per_ms;
    }
    for (const auto& [player, residual] : residuals_) information_ += std::pow(Slope(residual), 2);
  }

  size_t count() const { return residuals_.size(); }
  bool is_solvable() const { return count() >= kMinAttacks && information_ > 0; }

  Guess Improved(const Guess& guess) const {
    double ms_step = 0;
    for (const auto& [player, residual] : residuals_) {
      ms_step -= residual.meters * Slope(residual) / information_;
    }
    double lead_step = 0;
    for (const auto& [player, residual] : residuals_) {
      if (lead_squares_ == 0) break;
      lead_step -=
          (residual.meters + ms_step * residual.per_ms) * residual.per_lead_share / lead_squares_;
    }
    return {guess.ms + ms_step, guess.lead_share + lead_step};
  }

  // Each player has habits of their own, so the players' disagreement counts where it is the
  // larger.
  double StandardErrorMs() const {
    double by_attack = 0;
    std::map<uint32_t, double> pulls;
    for (const auto& [player, residual] : residuals_) {
      const double pull = residual.meters * Slope(residual);
      by_attack += pull * pull;
      pulls[player] += pull;
    }
    double by_player = 0;
    for (const auto& [player, pull] : pulls) by_player += pull * pull;
    return std::sqrt(std::max(by_attack, by_player)) / information_;
  }

 private:
  // The part of `per_ms` that no change of lead could stand in for.
  double Slope(const Residual& residual) const {
    if (lead_squares_ == 0) return residual.per_ms;
    return residual.per_ms - residual.per_lead_share * overlap_ / lead_squares_;
  }

  std::vector<std::pair<uint32_t, Residual>> residuals_;
  double lead_squares_ = 0;
  double overlap_ = 0;
  double information_ = 0;
};

}  // namespace

std::optional<StampError> EstimateStampError(std::span<const AimedAttack> attacks) {
  constexpr int kRefinements = 8;
  if (attacks.size() < kMinAttacks) return std::nullopt;
  const bool may_lead = std::ranges::any_of(
      attacks, [](const AimedAttack& attack) { return attack.lead_seconds.front() > 0; });
  std::optional<Guess> guess = RoughGuess(attacks, may_lead);
  for (int round = 0; guess; ++round) {
    const LinearFit fit(attacks, *guess);
    if (!fit.is_solvable() || std::abs(guess->ms) >= kWidestMs) break;
    if (round == kRefinements) {
      return StampError{guess->ms, kStandardErrorsIn95Percent * fit.StandardErrorMs(), fit.count()};
    }
    guess = fit.Improved(*guess);
  }
  return std::nullopt;
}

}  // namespace hindsight
