#include "service/engine/state/threshold_levels.h"

#include "service/engine/state/vitals.h"

namespace hindsight {
namespace {

double LevelOf(const ThresholdRules& threshold, double maximum) {
  return threshold.at + threshold.at_share * maximum;
}

// A value that rounding has left this short of the level has reached it.
double SlackAt(double level) {
  constexpr double kRelativeEpsilon = 1e-9;
  return kRelativeEpsilon * std::max(level, 1.0);
}

}  // namespace

bool IsReached(const Rules& rules, const Actor& actor, const ThresholdRules& threshold,
               int64_t time_us) {
  const double maximum = MaximumOf(rules, actor, threshold.vital);
  if (maximum == 0) return false;
  const double level = LevelOf(threshold, maximum);
  const double value = ValueAt(rules, actor, threshold.vital, time_us);
  return threshold.rising ? value >= level - SlackAt(level) : value <= level + SlackAt(level);
}

int64_t NextCrossingUs(const Rules& rules, const Actor& actor, const ThresholdRules& threshold) {
  const AttributeState& state = actor.attributes[threshold.vital];
  const bool is_rising = state.drain_per_second == 0;
  const double per_second =
      is_rising ? RegenerationPerSecond(rules, actor, threshold.vital) : state.drain_per_second;
  const bool is_reached = IsReached(rules, actor, threshold, state.since_us);
  const bool is_heading_in = is_rising == threshold.rising;
  if (per_second == 0 || is_reached == is_heading_in) return kForeverUs;

  const double maximum = MaximumOf(rules, actor, threshold.vital);
  const double level = LevelOf(threshold, maximum);
  const double way_out = is_reached ? 2 * SlackAt(level) : 0;
  const double goal = is_rising ? level + way_out : level - way_out;
  if (maximum == 0 || goal < 0 || goal > maximum) return kForeverUs;
  const int64_t from_us =
      is_rising ? std::max(state.since_us, state.regenerates_from_us) : state.since_us;
  // Time must pass, or a timer that rounding has left short would fire for ever.
  return std::max(TimeToCover(from_us, std::abs(goal - state.value), per_second), from_us + 1);
}

}  // namespace hindsight
