#include "service/engine/attacks/neighbours.h"

#include <algorithm>

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

constexpr double kFirstLookMeters = 3;
constexpr double kWideningOfLook = 1.7;
// The look after this takes in the whole radius, so that no search has many.
constexpr double kLongestShortLookMeters = 50;

}  // namespace

bool Neighbours::ComesAfter(const Candidate& a, const Candidate& b) const {
  const auto order = [&](const Candidate& candidate) {
    const auto& [slot, nearest] = candidate.neighbour;
    return std::tuple(nearest.distance, candidate.is_measured,
                      TieOrder(view_.scene().actors()[slot]));
  };
  const double first = a.neighbour.nearest.distance;
  const double second = b.neighbour.nearest.distance;
  return first != second ? first > second : order(a) > order(b);
}

void Neighbours::Add(const Candidate& candidate) {
  candidates_.push_back(candidate);
  std::ranges::push_heap(candidates_, std::bind_front(&Neighbours::ComesAfter, this));
}

Neighbours::Candidate Neighbours::TakeFirst() {
  std::ranges::pop_heap(candidates_, std::bind_front(&Neighbours::ComesAfter, this));
  const Candidate first = candidates_.back();
  candidates_.pop_back();
  return first;
}

void Neighbours::LookFurther() {
  const Scene& scene = view_.scene();
  const double meter = scene.rules().units_per_meter;
  const double wider = std::max(searched_ * kWideningOfLook, kFirstLookMeters * meter);
  const double look =
      searched_ > kLongestShortLookMeters * meter ? radius_ : std::min(wider, radius_);
  for (const Slot slot : view_.LivesNearInAnyOrder(center_, center_, look)) {
    const Actor& actor = scene.actors()[slot];
    const std::optional<PosedBody> pose = admits_(actor) ? view_.PoseOf(actor) : std::nullopt;
    if (!pose) continue;
    // LivesNear surely lists those whose reach from the root comes this near. Which others it lists
    // differs between CPUs, and the second term leaves them all out.
    const double least = std::max(pose->LeastDistanceTo(center_),
                                  Distance(pose->root().position, center_) - pose->reach());
    if (least > look) continue;
    budget_.Charge(kNeighbourCost);
    if (least > searched_) Add({{slot, {.distance = least}}});
  }
  searched_ = look;
}

std::optional<Neighbour> Neighbours::Next() {
  while (budget_.ok()) {
    if (candidates_.empty() || candidates_.front().neighbour.nearest.distance > searched_) {
      if (searched_ >= radius_) break;
      LookFurther();
      continue;
    }
    const auto [neighbour, is_measured] = TakeFirst();
    if (is_measured) return neighbour;
    const std::optional<PosedBody> pose = view_.PoseOf(view_.scene().actors()[neighbour.slot]);
    const auto nearest = pose ? NearestWithin(*pose, center_, radius_, budget_) : std::nullopt;
    if (nearest) Add({{neighbour.slot, *nearest}, /*is_measured=*/true});
  }
  return std::nullopt;
}

}  // namespace hindsight
