// As engines do it: pick candidates by the bounds kept with history, pose their bodies, and test
// the ray. No collision world is updated or restored, which spares Bullet the largest cost that
// engines pay.
#include <btBulletCollisionCommon.h>

#include "tests/bench/contenders.h"

namespace hindsight {
namespace {

btVector3 ToBullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

btTransform Blended(const float* a, const float* b, btScalar blend) {
  const btQuaternion from(a[3], a[4], a[5], a[6]);
  const btQuaternion to(b[3], b[4], b[5], b[6]);
  // btTransform normalises the rotation.
  return btTransform(from * (1 - blend) + to * (from.dot(to) < 0 ? -blend : blend),
                     btVector3(a[0], a[1], a[2]).lerp({b[0], b[1], b[2]}, blend));
}

class BulletContender : public RayContender {
 public:
  explicit BulletContender(const Traces& traces)
      : traces_(traces),
        targets_(traces),
        actors_(traces.actor_count()),
        poses_(actors_ * kTicksKept),
        bounds_(actors_ * kTicksKept) {
    for (const Hitbox& given : traces.body->hitboxes()) {
      const auto& capsule = std::get<Capsule>(given.shape);
      const btVector3 spine = ToBullet(capsule.b - capsule.a);
      const auto radius = static_cast<btScalar>(capsule.radius);
      BulletHitbox& hitbox = hitboxes_.emplace_back();
      hitbox.bone = given.bone;
      hitbox.offset = btTransform(spine.isZero() ? btQuaternion::getIdentity()
                                                 : shortestArcQuat({0, 1, 0}, spine.normalized()),
                                  ToBullet(Lerp(capsule.a, capsule.b, 0.5)));
      if (spine.isZero()) {
        hitbox.shape = std::make_unique<btSphereShape>(radius);
      } else {
        hitbox.shape = std::make_unique<btCapsuleShape>(radius, spine.length());
      }
    }
  }

  void Ingest(int64_t tick) override {
    size_t index = tick % kTicksKept * actors_;
    for (const Traces::ActorPose& pose : traces_.ticks[tick].poses) {
      const auto& [position, rotation] = pose.root;
      const auto f = [](double value) { return static_cast<float>(value); };
      Pose& kept = poses_[index];
      kept = {{f(position.x), f(position.y), f(position.z), f(rotation.x), f(rotation.y),
               f(rotation.z), f(rotation.w)},
              pose.bones};
      btVector3 low(0, 0, 0);
      btVector3 high(0, 0, 0);
      for (size_t i = 0; i < pose.bones.size(); i += 7) {
        const btVector3 bone(pose.bones[i], pose.bones[i + 1], pose.bones[i + 2]);
        low.setMin(bone);
        high.setMax(bone);
      }
      btTransformAabb(
          low, high, static_cast<btScalar>(traces_.body->hitbox_reach()),
          btTransform({kept.root[3], kept.root[4], kept.root[5], kept.root[6]}, ToBullet(position)),
          bounds_[index].corners[0], bounds_[index].corners[1]);
      ++index;
    }
  }

  std::optional<uint32_t> Cast(const Traces::Shot& shot) override {
    const Ray& ray = shot.ball.path;
    const int64_t time_us = shot.ball.from_us;
    const uint8_t* const is_there = targets_.At(time_us);
    const size_t before = time_us / kTickUs % kTicksKept * actors_;
    const size_t after = (before + actors_) % poses_.size();
    const auto blend = static_cast<btScalar>(time_us % kTickUs) / kTickUs;
    const btTransform from(btMatrix3x3::getIdentity(), ToBullet(ray.origin));
    const btTransform to(btMatrix3x3::getIdentity(), ToBullet(ray.At(shot.ball.length)));
    const btVector3 inverse = btVector3(1, 1, 1) / (to.getOrigin() - from.getOrigin());
    const unsigned signs[3] = {inverse.x() < 0, inverse.y() < 0, inverse.z() < 0};
    btCollisionWorld::ClosestRayResultCallback nearest(from.getOrigin(), to.getOrigin());
    const auto crosses = [&](const Bounds& bounds) {
      btScalar entry = 0;
      return btRayAabb2(from.getOrigin(), inverse, signs, bounds.corners, entry, 0,
                        nearest.m_closestHitFraction);
    };
    std::optional<uint32_t> struck;
    for (uint32_t actor = 0; actor < actors_; ++actor) {
      Bounds bounds = bounds_[before + actor];
      bounds.corners[0].setMin(bounds_[after + actor].corners[0]);
      bounds.corners[1].setMax(bounds_[after + actor].corners[1]);
      if (!crosses(bounds) || actor == shot.shooter || is_there[actor] == 0) continue;
      const Pose& a = poses_[before + actor];
      const Pose& b = poses_[after + actor];
      const btTransform root = Blended(a.root.data(), b.root.data(), blend);
      for (const BulletHitbox& hitbox : hitboxes_) {
        const size_t bone = size_t{7} * hitbox.bone;
        const btTransform placed =
            root * Blended(&a.bones[bone], &b.bones[bone], blend) * hitbox.offset;
        hitbox.shape->getAabb(placed, bounds.corners[0], bounds.corners[1]);
        if (!crosses(bounds)) continue;
        const btScalar fraction = nearest.m_closestHitFraction;
        btCollisionWorld::rayTestSingle(from, to, &object_, hitbox.shape.get(), placed, nearest);
        if (nearest.m_closestHitFraction < fraction) struck = actor;
      }
    }
    return struck;
  }

 private:
  struct BulletHitbox {
    int32_t bone = 0;
    btTransform offset = btTransform::getIdentity();
    std::unique_ptr<btConvexShape> shape;
  };
  struct Pose {
    std::array<float, 7> root;
    HumanoidPose bones;
  };
  struct Bounds {
    btVector3 corners[2] = {{0, 0, 0}, {0, 0, 0}};
  };

  const Traces& traces_;
  const Targets targets_;
  const size_t actors_;
  std::vector<BulletHitbox> hitboxes_;
  std::vector<Pose> poses_;
  std::vector<Bounds> bounds_;
  btCollisionObject object_;
};

}  // namespace

std::unique_ptr<RayContender> MakeBulletContender(const Traces& traces) {
  return std::make_unique<BulletContender>(traces);
}

}  // namespace hindsight
