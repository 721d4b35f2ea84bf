#include "service/engine/attacks/targets.h"

namespace hindsight {

std::optional<NearestHitbox> NearestWithin(const PosedBody& pose, const Vec3& point, double radius,
                                           WorkBudget& budget) {
  if (Distance(pose.root().position, point) > pose.reach() + radius) return std::nullopt;
  if (pose.LeastDistanceTo(point) > radius) return std::nullopt;
  if (!budget.Charge(PosedBodyCost(pose.effort()))) return std::nullopt;
  return pose.NearestTo(point, radius);
}

}  // namespace hindsight
