#include "service/engine/animation/blend_space.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

constexpr double kFullTurnDegrees = 360;
constexpr double kWidestBlendDegrees = 180;
constexpr double kFadeOutDegrees = 90;

// From 0 up to a full turn.
double WrappedDegrees(double degrees) {
  const double wrapped = std::fmod(degrees, kFullTurnDegrees);
  return wrapped < 0 ? std::fmod(wrapped + kFullTurnDegrees, kFullTurnDegrees) : wrapped;
}

void AddWeight(int32_t clip, double weight, BlendSpace::Weights& weights) {
  if (weight <= 0) return;
  const auto same = std::ranges::find(weights, clip, &BlendSpace::WeightedClip::clip);
  if (same == weights.end()) {
    weights.push_back({clip, weight});
  } else {
    same->weight += weight;
  }
}

}  // namespace

absl::StatusOr<BlendSpace> BlendSpace::Of(std::vector<Entry> entries) {
  if (entries.empty() || entries.size() > kMaxEntries) {
    return absl::InvalidArgumentError(absl::StrCat("needs from 1 to ", kMaxEntries, " clips"));
  }
  for (Entry& entry : entries) {
    if (entry.direction_degrees) entry.direction_degrees = WrappedDegrees(*entry.direction_degrees);
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tuple(entry.speed, entry.direction_degrees);
  });
  BlendSpace space;
  for (const Entry& entry : entries) {
    if (space.rings_.empty() || space.rings_.back().back().speed != entry.speed) {
      space.rings_.push_back({entry});
      continue;
    }
    const Entry& last = space.rings_.back().back();
    if (!last.direction_degrees || last.direction_degrees == entry.direction_degrees) {
      return absl::InvalidArgumentError(absl::StrCat("two clips at the speed ", entry.speed,
                                                     " serve one direction; give each its own"));
    }
    space.rings_.back().push_back(entry);
  }
  return space;
}

double BlendSpace::Share(size_t ring, double direction_degrees, double weight,
                         Weights& weights) const {
  const Ring& entries = rings_[ring];
  const auto degrees_of = [](const Entry& entry) { return entry.direction_degrees.value_or(0); };
  if (entries.size() == 1 && (ring == 0 || !entries.front().direction_degrees)) {
    AddWeight(entries.front().clip, weight, weights);
    return 0;
  }
  const auto later = std::ranges::upper_bound(entries, direction_degrees, {}, degrees_of);
  const Entry& before = later == entries.begin() ? entries.back() : *(later - 1);
  const Entry& after = later == entries.end() ? entries.front() : *later;
  const double past = WrappedDegrees(direction_degrees - degrees_of(before));
  const double gap = entries.size() == 1 ? kFullTurnDegrees
                                         : WrappedDegrees(degrees_of(after) - degrees_of(before));
  const bool blends = ring == 0 || gap <= kWidestBlendDegrees;
  const double width = blends ? gap : kFadeOutDegrees;
  const double of_before = std::max(1 - past / width, 0.0);
  const double of_after = blends ? 1 - of_before : std::max(1 - (gap - past) / width, 0.0);
  AddWeight(before.clip, weight * of_before, weights);
  AddWeight(after.clip, weight * of_after, weights);
  return blends ? 0 : weight * (1 - of_before - of_after);
}

BlendSpace::Weights BlendSpace::At(double direction_degrees, double speed) const {
  const auto speed_of = [&](size_t ring) { return rings_[ring].front().speed; };
  size_t ring = 0;
  while (ring + 1 < rings_.size() && speed_of(ring) < speed) ++ring;
  double of_slower = 0;
  if (ring > 0 && speed < speed_of(ring)) {
    of_slower = (speed_of(ring) - speed) / (speed_of(ring) - speed_of(ring - 1));
  }
  const double direction = WrappedDegrees(direction_degrees);
  Weights weights;
  double left = of_slower + Share(ring, direction, 1 - of_slower, weights);
  while (left > 0 && ring > 0) {
    --ring;
    left = Share(ring, direction, left, weights);
  }
  return weights;
}

}  // namespace hindsight
