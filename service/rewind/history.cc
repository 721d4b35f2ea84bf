#include "service/rewind/history.h"

#include <algorithm>
#include <limits>

#include "service/geometry/packed_pose.h"
#include "service/rewind/posed_body.h"

namespace hindsight {
namespace {

constexpr float kNoSphere = std::numeric_limits<float>::quiet_NaN();
// Many times what rounding to floats can cost, as a part of the largest coordinate involved.
constexpr double kBroadMargin = 2e-6;
constexpr double kNarrowMargin = 1e-4;

FloatSegment ToFloats(const Ray& ray, double length, double radius) {
  const auto f = [](double value) { return static_cast<float>(value); };
  return {{f(ray.origin.x), f(ray.origin.y), f(ray.origin.z)},
          {f(ray.direction.x), f(ray.direction.y), f(ray.direction.z)},
          f(length),
          f(radius)};
}

// Whether a line in the root's space comes within `margin` of the box around both poses' bones.
// Bone positions blend in straight lines there, so they never leave it.
bool PassesBones(const FloatSegment& line, const Stretch& stretch, float margin) {
  const BoneBounds& a = stretch.from.sample->bounds;
  const BoneBounds& b = stretch.to.sample->bounds;
  float offset[3];
  float half[3];
  for (int i = 0; i < 3; ++i) {
    const float low = std::min(a.low[i], b.low[i]);
    const float high = std::max(a.high[i], b.high[i]);
    offset[i] = line.origin[i] - (low + high) / 2;
    half[i] = (high - low) / 2 + margin;
  }
  const float* d = line.direction;
  const auto overlaps = [&](int i, int j) {
    return std::abs(offset[i] * d[j] - offset[j] * d[i]) <=
           half[i] * std::abs(d[j]) + half[j] * std::abs(d[i]);
  };
  return overlaps(0, 1) && overlaps(1, 2) && overlaps(2, 0);
}

template <typename T>
void GrowTo(std::vector<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size);
}

}  // namespace

void History::Open(Slot slot, const Body* body) {
  GrowTo(tracks_, slot + size_t{1});
  while (bounds_.size() * kLanes < tracks_.size()) {
    std::fill_n(bounds_.emplace_back().radius, kLanes, kNoSphere);
  }
  GrowTo(near_slots_, bounds_.size() * kLanes);
  GrowTo(near_parts_, body->groups().size() * kLanes);
  for (auto& bones : unpacked_) GrowTo(bones, body->bone_count() * size_t{packed::kFloatsPerBone});
  tracks_[slot] = Track(body);
}

void History::Close(Slot slot) {
  free_bytes_ += tracks_[slot].bytes();
  tracks_[slot] = Track();
  bounds_[slot / kLanes].radius[slot % kLanes] = kNoSphere;
}

PoseFault History::Add(Slot slot, const PoseInput& pose, const IngestRules& rules) {
  Track& track = tracks_[slot];
  const PoseFault fault = track.Add(pose, rules, free_bytes_);
  if (fault != PoseFault::kFine) return fault;
  const Capsule bound = track.Bound();
  SphereGroup& group = bounds_[slot / kLanes];
  const size_t lane = slot % kLanes;
  group.center[0][lane] = static_cast<float>(bound.a.x);
  group.center[1][lane] = static_cast<float>(bound.a.y);
  group.center[2][lane] = static_cast<float>(bound.a.z);
  group.radius[lane] =
      static_cast<float>(bound.radius + (MaxAbs(bound.a) + bound.radius) * kBroadMargin);
  return PoseFault::kFine;
}

std::span<const Slot> History::Near(const Ray& ray, double length, double radius) const {
  const double margin = (MaxAbs(ray.origin) + radius) * kBroadMargin;
  const size_t count =
      CullSpheres(bounds_, ToFloats(ray, length, radius + margin), near_slots_.data());
  return {near_slots_.data(), count};
}

void History::Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                      std::vector<PartHit>& hits) const {
  for (const Slot slot : Near(ray, range, 0)) {
    if (tracks_[slot].Covers(time_us) && accept(slot)) RaycastBody(slot, ray, range, time_us, hits);
  }
}

void History::RaycastBody(Slot slot, const Ray& ray, double range, int64_t time_us,
                          std::vector<PartHit>& hits) const {
  const Track& track = tracks_[slot];
  const Body& body = track.body();
  const Stretch stretch = track.StretchAt(time_us);
  const double blend = stretch.BlendAt(time_us);
  const Sample& from = *stretch.from.sample;
  const Sample& to = *stretch.to.sample;
  const double reach = std::max(from.reach, to.reach);
  const Vec3 offset = ray.origin - Lerp(from.root.position, to.root.position, blend);
  const double approach = -Dot(offset, ray.direction);
  if (LengthSquared(offset + ray.direction * std::clamp(approach, 0.0, range)) > reach * reach) {
    return;
  }

  ++bodies_tested_;
  const PosedBody posed(body, stretch, blend);
  const Ray local = posed.root().ToLocal(ray);
  const FloatSegment line =
      ToFloats({local.At(approach), local.direction}, 0, reach * kNarrowMargin);
  if (!PassesBones(line, stretch, static_cast<float>(body.part_reach()) + line.radius)) return;
  const size_t count =
      CullParts(body, stretch.from.AsFloats(body.bone_count(), unpacked_[0].data()),
                stretch.to.AsFloats(body.bone_count(), unpacked_[1].data()),
                static_cast<float>(blend), line, near_parts_.data());
  for (const uint32_t index : std::span(near_parts_.data(), count)) {
    const BodyPart& part = body.parts()[index];
    const Transform bone = posed.BoneInRoot(part.bone);
    const std::optional<RayHit> hit = Cast(bone.ToLocal(local), 0, part.shape);
    if (!hit || hit->distance > range) continue;
    hits.push_back(
        {slot, index, hit->distance, Rotate(posed.root().rotation * bone.rotation, hit->normal)});
  }
}

void History::Sweep(const MovingBall& ball, SlotFilter accept, std::vector<PartHit>& hits) const {
  for (const Slot slot : Near(ball.path, ball.length, ball.radius)) {
    if (accept(slot)) SweepBody(slot, ball, hits);
  }
}

void History::SweepBody(Slot slot, const MovingBall& ball, std::vector<PartHit>& hits) const {
  const Track& track = tracks_[slot];
  const auto duration_us = static_cast<double>(std::max<int64_t>(ball.to_us - ball.from_us, 1));
  const auto distance_at = [&](int64_t time_us) {
    return ball.length * static_cast<double>(time_us - ball.from_us) / duration_us;
  };
  track.ForEachStretch(
      ball.from_us, ball.to_us, [&](const Stretch& stretch, int64_t from_us, int64_t to_us) {
        const PosedBody before(track.body(), stretch, stretch.BlendAt(from_us));
        const PosedBody after(track.body(), stretch, stretch.BlendAt(to_us));
        const double near = distance_at(from_us);
        const double far = distance_at(to_us);
        const Vec3 start = ball.path.At(near);
        const Vec3 end = ball.path.At(far);
        const Vec3 closest =
            NearestOnSegment(start - before.root().position, end - after.root().position, Vec3{});
        if (Length(closest) > before.reach() + ball.radius) return;

        ++bodies_tested_;
        for (uint32_t index = 0; index < track.body().parts().size(); ++index) {
          // Seen from the bone, the part stands still and the ball makes both of their moves.
          const BodyPart& part = track.body().parts()[index];
          const Transform bone = before.BoneInWorld(part.bone);
          const Vec3 local_start = bone.ToLocal(start);
          const Vec3 local_end = after.BoneInWorld(part.bone).ToLocal(end);
          const double length = Distance(local_start, local_end);
          const std::optional<RayHit> hit =
              Cast(RayThrough(local_start, local_end), ball.radius, part.shape);
          if (!hit || hit->distance > length) continue;
          const double part_way = hit->distance > 0 ? hit->distance / length : 0;
          hits.push_back(
              {slot, index, near + (far - near) * part_way,
               hit->distance > 0 ? Rotate(bone.rotation, hit->normal) : -ball.path.direction});
        }
      });
}

}  // namespace hindsight
