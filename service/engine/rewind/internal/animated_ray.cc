#include "service/engine/rewind/internal/animated_ray.h"

#include <cfloat>

#include "service/engine/rewind/internal/hitbox_layout.h"

namespace hindsight {
namespace {

// Many times what rounding to floats can cost, as a share of the lengths involved.
constexpr float kCullingMargin = 1e-3F;

float Dot3(Quad a, Quad b) {
  const Quad products = a * b;
  return products[0] + products[1] + products[2];
}

// Seen along the line, it is a point.
Quad AcrossLine(Quad v, const LineInRoot& line) {
  return v - line.direction * Dot3(v, line.direction);
}

bool MayTouch(const HitboxCapsule& capsule, Quad rotation, Quad joint_across,
              const LineInRoot& line, float margin) {
  const auto turned = [&](const float* v) {
    return AcrossLine(QuadRotate(rotation, Quad{v[0], v[1], v[2], 0}), line);
  };
  const Quad start = joint_across + turned(capsule.start);
  const Quad span = turned(capsule.span);
  const float along = std::clamp(-Dot3(start, span) / (Dot3(span, span) + FLT_MIN), 0.0F, 1.0F);
  const Quad gap = start + span * along;
  const float grown = capsule.radius + margin;
  return Dot3(gap, gap) <= grown * grown;
}

}  // namespace

HitboxIndices HitboxesNear(const Body& body, const LineInRoot& line, Poser& poser) {
  const HitboxLayout& layout = body.layout();
  HitboxIndices near(layout.hitboxes_on_root.begin(), layout.hitboxes_on_root.end());
  const float margin = kCullingMargin * (std::sqrt(Dot3(line.point, line.point)) +
                                         static_cast<float>(body.hitbox_reach()));
  std::array<bool, kMaxJoints> is_in_reach;
  for (size_t place = 0; place < layout.joints.size(); ++place) {
    const JointHitboxes& joint = layout.joints[place];
    is_in_reach[place] = false;
    if (joint.parent >= 0 && !is_in_reach[joint.parent]) continue;
    const Poser::Placement& placement = poser.PlacementOf(joint.joint);
    const Quad across = AcrossLine(placement.position - line.point, line);
    const float squared_distance = Dot3(across, across);
    const auto is_within = [&](float reach) {
      return squared_distance <= (reach + margin) * (reach + margin);
    };
    is_in_reach[place] = is_within(joint.reach_below + line.stretch);
    if (!is_within(joint.own_reach)) continue;
    for (const uint32_t hitbox : joint.hitboxes) {
      if (MayTouch(layout.capsules[hitbox], placement.rotation, across, line, margin)) {
        near.push_back(hitbox);
      }
    }
  }
  return near;
}

}  // namespace hindsight
