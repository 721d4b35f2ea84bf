#include "tools/import/rest_shape.h"

namespace hindsight {

void Patch::Add(const Patch& other) {
  area += other.area;
  moment = moment + other.moment;
  low = Min(low, other.low);
  high = Max(high, other.high);
}

absl::StatusOr<RestShape> RestShape::Of(const SkinnedModel& model) {
  const SkeletonPose pose = model.PoseAt({});
  const std::vector<Vec3> points = model.Skin(pose);
  if (!std::ranges::all_of(points, [](const Vec3& point) { return InRange(point); })) {
    return absl::InvalidArgumentError("a vertex or a weight is not finite, or is beyond 1e9");
  }
  RestShape shape{.bones = pose.bones};
  shape.own.resize(model.joints().size());
  for (size_t i = 0; i < model.triangles().size(); ++i) {
    const std::array<uint32_t, 3>& corners = model.triangles()[i];
    const auto& [a, b, c] = std::tie(points[corners[0]], points[corners[1]], points[corners[2]]);
    const double area = Length(Cross(b - a, c - a)) / 2;
    if (area == 0) continue;
    const Patch triangle{area, (a + b + c) * (area / 3), Min(a, Min(b, c)), Max(a, Max(b, c))};
    shape.own[model.JointOfTriangle(i)].Add(triangle);
    shape.whole.Add(triangle);
  }
  if (shape.whole.area == 0) return absl::InvalidArgumentError("at rest, its meshes have no area");
  for (const Joint& joint : model.joints()) shape.parents.push_back(joint.parent);
  shape.below = shape.own;
  for (int32_t joint = shape.joint_count(); joint-- > 0;) {
    if (shape.parents[joint] != Joint::kNoParent) {
      shape.below[shape.parents[joint]].Add(shape.below[joint]);
    }
  }
  return shape;
}

bool RestShape::IsAtOrBelow(int32_t joint, int32_t ancestor) const {
  while (joint > ancestor) joint = parents[joint];
  return joint == ancestor;
}

}  // namespace hindsight
