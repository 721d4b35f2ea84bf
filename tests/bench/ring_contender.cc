// What an engine programmer writes: a ring of poses, a bounding sphere for each body, and analytic
// capsule tests in floats. A body holds still during a projectile's step, and a blade is tried
// every 4 ms, so it can miss what a continuous sweep finds.
#include <cstring>

#include "tests/bench/contenders.h"
#include "tests/bench/float_geometry.h"

namespace hindsight::floats {
namespace {

constexpr int64_t kBladeStepUs = 4000;

class RingContender : public Contender {
 public:
  explicit RingContender(const Traces& traces)
      : traces_(traces),
        targets_(traces),
        actor_count_(traces.actor_count()),
        centers_(size_t{actor_count_} * kTicksKept),
        poses_(centers_.size()) {
    for (const Hitbox& hitbox : traces.body->hitboxes()) {
      const auto& [a, b, radius] = std::get<Capsule>(hitbox.shape);
      hitboxes_.push_back(
          {hitbox.bone, {Narrowed(a), Narrowed(b - a)}, static_cast<float>(radius)});
    }
    FitSphere();
  }

  void Ingest(int64_t tick) override {
    size_t place = tick % kTicksKept * actor_count_;
    for (const auto& [root, bones, is_alive] : traces_.ticks[tick].poses) {
      if (is_alive) {
        const Quat& q = root.rotation;
        Pose& pose = poses_[place];
        pose.root = {Narrowed(root.position), Narrowed({q.x, q.y, q.z}), static_cast<float>(q.w)};
        std::memcpy(static_cast<void*>(pose.bones.data()), bones.data(), sizeof bones);
        centers_[place] = pose.root.position + kSphereCenter;
      }
      ++place;
    }
  }

  std::optional<uint32_t> Cast(const Traces::Shot& ray) override { return Sweep(ray); }

  std::optional<uint32_t> Sweep(const Traces::Shot& step) override {
    const Moment moment = MomentAt((step.ball.from_us + step.ball.to_us) / 2);
    const uint8_t* const is_there = targets_.At(step.ball.to_us);
    const Vector origin = Narrowed(step.ball.path.origin);
    const Vector direction = Narrowed(step.ball.path.direction);
    const auto radius = static_cast<float>(step.ball.radius);
    auto nearest = static_cast<float>(step.ball.length);
    std::optional<uint32_t> struck;
    for (uint32_t actor = 0; actor < actor_count_; ++actor) {
      const float entry =
          CastAtSphere(origin, direction, CenterOf(actor, moment), sphere_radius_ + radius);
      if (entry > nearest || actor == step.shooter || is_there[actor] == 0) continue;
      const Placement root = RootOf(actor, moment);
      const Vector origin_in_root = root.ToLocal(origin);
      const Vector direction_in_root = root.Unrotated(direction);
      for (const FloatHitbox& hitbox : hitboxes_) {
        const float distance =
            CastAtCapsule(origin_in_root, direction_in_root, SpineOf(hitbox, actor, moment),
                          hitbox.radius + radius);
        if (distance > nearest) continue;
        nearest = distance;
        struck = actor;
      }
    }
    return struck;
  }

  void Swing(const Traces::Swing& swing, std::vector<uint32_t>& struck) override {
    // What the blade's tip and a body can close by in half a tick.
    constexpr float kSlack = 0.25F;
    const auto& [a, b, radius] = swing.blade.shape;
    const FloatHitbox blade{
        swing.blade.bone, {Narrowed(a), Narrowed(b - a)}, static_cast<float>(radius)};
    const auto blade_at = [&](int64_t time_us) {
      const Moment moment = MomentAt(time_us);
      const Placement root = RootOf(swing.attacker, moment);
      const Segment in_root = SpineOf(blade, swing.attacker, moment);
      return Segment{root.ToParent(in_root.start), root.Rotated(in_root.span)};
    };
    const int64_t middle_us = (swing.from_us + swing.to_us) / 2;
    ListNear(blade_at(middle_us), blade.radius + kSlack, MomentAt(middle_us - swing.lag_us));
    const uint8_t* const is_there = targets_.At(swing.to_us - swing.lag_us);
    std::erase_if(near_, [&](uint32_t actor) {
      return actor == swing.attacker || is_there[actor] == 0 ||
             std::ranges::count(swing.victims, actor) > 0;
    });
    for (int64_t time_us = swing.to_us; time_us > swing.from_us && !near_.empty();
         time_us -= kBladeStepUs) {
      const Segment spine = blade_at(time_us);
      const Moment moment = MomentAt(time_us - swing.lag_us);
      std::erase_if(near_, [&](uint32_t actor) {
        const bool is_struck = Overlaps(spine, blade.radius, actor, moment);
        if (is_struck) struck.push_back(actor);
        return is_struck;
      });
    }
  }

  void Blast(const Traces::Blast& blast, std::vector<uint32_t>& struck) override {
    const Moment moment = MomentAt(blast.time_us);
    const uint8_t* const is_there = targets_.At(blast.time_us);
    const auto radius = static_cast<float>(blast.radius);
    ListNear({Narrowed(blast.center)}, radius, moment);
    for (const uint32_t actor : near_) {
      if (is_there[actor] == 0) continue;
      const Vector center = RootOf(actor, moment).ToLocal(Narrowed(blast.center));
      // Falloff needs the nearest.
      float nearest = kMiss;
      for (const FloatHitbox& hitbox : hitboxes_) {
        const float to_spine = std::sqrt(SquaredDistance(SpineOf(hitbox, actor, moment), center));
        nearest = std::min(nearest, to_spine - hitbox.radius);
      }
      if (nearest <= radius) struck.push_back(actor);
    }
  }

 private:
  static constexpr Vector kSphereCenter = {0, 0, 0.9F};

  struct FloatHitbox {
    int32_t bone;
    Segment spine;
    float radius;
  };
  struct Pose {
    Placement root;
    std::array<Placement, kHumanoidBones> bones;
  };
  // The places in the ring of the ticks around a time.
  struct Moment {
    size_t before;
    size_t after;
    float blend;
  };

  // The smallest that holds every pose of the match.
  void FitSphere() {
    for (size_t tick = 0; tick < traces_.ticks.size(); ++tick) {
      Ingest(static_cast<int64_t>(tick));
      const size_t place = tick % kTicksKept * actor_count_;
      for (uint32_t actor = 0; actor < std::min(actor_count_, 16U); ++actor) {
        if (!traces_.ticks[tick].poses[actor].is_alive) continue;
        for (const FloatHitbox& hitbox : hitboxes_) {
          const auto [start, span] = SpineOf(hitbox, actor, {place, place, 0});
          for (const Vector end : {start - kSphereCenter, start + span - kSphereCenter}) {
            sphere_radius_ = std::max(sphere_radius_, std::sqrt(Dot(end, end)) + hitbox.radius);
          }
        }
      }
    }
  }

  Moment MomentAt(int64_t time_us) const {
    const size_t before = time_us / kTickUs % kTicksKept * actor_count_;
    const auto blend = static_cast<float>(time_us % kTickUs) / kTickUs;
    return {before, (before + actor_count_) % poses_.size(), blend};
  }

  Vector CenterOf(uint32_t actor, const Moment& moment) const {
    const Vector before = centers_[moment.before + actor];
    return before + (centers_[moment.after + actor] - before) * moment.blend;
  }

  Placement RootOf(uint32_t actor, const Moment& moment) const {
    return Blended(poses_[moment.before + actor].root, poses_[moment.after + actor].root,
                   moment.blend);
  }

  // In the root's space.
  Segment SpineOf(const FloatHitbox& hitbox, uint32_t actor, const Moment& moment) const {
    const Placement bone = Blended(poses_[moment.before + actor].bones[hitbox.bone],
                                   poses_[moment.after + actor].bones[hitbox.bone], moment.blend);
    return {bone.ToParent(hitbox.spine.start), bone.Rotated(hitbox.spine.span)};
  }

  bool IsNear(const Segment& spine, float radius, uint32_t actor, const Moment& moment) const {
    const float reach = sphere_radius_ + radius;
    return SquaredDistance(spine, CenterOf(actor, moment)) <= reach * reach;
  }

  void ListNear(const Segment& spine, float radius, const Moment& moment) {
    near_.clear();
    for (uint32_t actor = 0; actor < actor_count_; ++actor) {
      if (IsNear(spine, radius, actor, moment)) near_.push_back(actor);
    }
  }

  bool Overlaps(const Segment& spine, float radius, uint32_t actor, const Moment& moment) const {
    if (!IsNear(spine, radius, actor, moment)) return false;
    const Placement root = RootOf(actor, moment);
    const Segment in_root{root.ToLocal(spine.start), root.Unrotated(spine.span)};
    return std::ranges::any_of(hitboxes_, [&](const FloatHitbox& hitbox) {
      const float reach = radius + hitbox.radius;
      return SquaredDistance(in_root, SpineOf(hitbox, actor, moment)) <= reach * reach;
    });
  }

  const Traces& traces_;
  const Targets targets_;
  const uint32_t actor_count_;
  std::vector<FloatHitbox> hitboxes_;
  float sphere_radius_ = 0;
  // Apart from the poses, so that a scan of the spheres stays in the cache.
  std::vector<Vector> centers_;
  std::vector<Pose> poses_;
  std::vector<uint32_t> near_;
};

}  // namespace
}  // namespace hindsight::floats

std::unique_ptr<hindsight::Contender> hindsight::MakeRingContender(const Traces& traces) {
  return std::make_unique<floats::RingContender>(traces);
}
