#include "service/rewind/history.h"

#include <algorithm>

#include "service/rewind/posed_body.h"

namespace hindsight {
namespace {

// Many times what rounding to floats can cost, as a part of a body's reach.
constexpr double kNarrowMargin = 1e-4;
// Poses mostly come in order of slot, and this many cover a trip to memory.
constexpr Slot kPrefetchAhead = 2;

// Whether a line in the root's space comes within `margin` of the box around both poses' bones.
// Bone positions blend in straight lines there, so they never leave it.
bool PassesBones(const FloatSegment& line, const Stretch& stretch, float margin) {
  const BoneBounds& a = stretch.from.sample->bounds;
  const BoneBounds& b = stretch.to.sample->bounds;
  float offset[3];
  float half[3];
#pragma GCC unroll 3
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
  GrowTo(near_parts_, body->parts().size() + kLanes);
  GrowTo(candidates_, tracks_.size());
  broad_phase_.Reserve(tracks_.size());
  tracks_[slot] = Track(body);
}

void History::Close(Slot slot) {
  free_bytes_ += tracks_[slot].bytes();
  tracks_[slot] = Track();
  broad_phase_.Remove(slot);
}

[[gnu::flatten]] PoseFault History::Add(Slot slot, const PoseInput& pose,
                                        const IngestRules& rules) {
  if (slot + kPrefetchAhead < tracks_.size()) tracks_[slot + kPrefetchAhead].PrefetchForAdd();
  Track& track = tracks_[slot];
  const PoseFault fault = track.Add(pose, rules, free_bytes_);
  if (fault != PoseFault::kFine) return fault;
  newest_us_ = std::max(newest_us_, pose.time_us);
  broad_phase_.Set(slot, track.envelope());
  return PoseFault::kFine;
}

// Each test is made of every candidate before the next begins, and with no branch on its answer.
// So their cache misses and long sums overlap.
[[gnu::flatten]] void History::Raycast(const Ray& ray, double range, int64_t time_us,
                                       SlotFilter accept, std::vector<PartHit>& hits) const {
  size_t covered = 0;
  for (const Slot slot : Near(ray, range, 0, time_us)) {
    if (!tracks_[slot].Covers(time_us)) continue;
    candidates_[covered].slot = slot;
    candidates_[covered++].guess = tracks_[slot].PrefetchGuess(time_us);
  }

  size_t in_reach = 0;
  for (size_t i = 0; i < covered; ++i) {
    Candidate& c = candidates_[in_reach];
    c.slot = candidates_[i].slot;
    c.stretch = tracks_[c.slot].StretchAt(time_us, candidates_[i].guess);
    c.blend = c.stretch.BlendAt(time_us);
    const Sample& from = *c.stretch.from.sample;
    const Sample& to = *c.stretch.to.sample;
    const double reach = std::max(from.reach, to.reach);
    const Vec3 offset = ray.origin - Lerp(from.root.position, to.root.position, c.blend);
    c.approach = -Dot(offset, ray.direction);
    const double along = std::min(std::max(c.approach, 0.0), range);
    in_reach += LengthSquared(offset + ray.direction * along) <= reach * reach ? 1 : 0;
  }
  bodies_tested_ += in_reach;

  for (Candidate& c : std::span(candidates_.data(), in_reach)) {
    const Track& track = tracks_[c.slot];
    const PosedBody posed(track.body(), c.stretch, c.blend);
    c.root_rotation = posed.root().rotation;
    c.local = posed.root().ToLocal(ray);
    c.line =
        ToFloats({c.local.At(c.approach), c.local.direction}, 0, posed.reach() * kNarrowMargin);
    track.PrefetchBones(c.stretch.from);
    track.PrefetchBones(c.stretch.to);
  }
  for (const Candidate& c : std::span(candidates_.data(), in_reach)) {
    const Body& body = tracks_[c.slot].body();
    if (PassesBones(c.line, c.stretch, static_cast<float>(body.part_reach()) + c.line.radius)) {
      RaycastParts(c, range, accept, hits);
    }
  }
}

void History::RaycastParts(const Candidate& c, double range, SlotFilter accept,
                           std::vector<PartHit>& hits) const {
  const Body& body = tracks_[c.slot].body();
  const size_t count = CullParts(body, c.stretch.from.bones(), c.stretch.to.bones(),
                                 static_cast<float>(c.blend), c.line, near_parts_.data());
  if (count == 0 || !accept(c.slot)) return;
  for (const uint32_t index : std::span(near_parts_.data(), count)) {
    const BodyPart& part = body.parts()[index];
    const Transform bone = c.stretch.BoneAt(part.bone, c.blend);
    const std::optional<RayHit> hit = Cast(bone.ToLocal(c.local), 0, part.shape);
    if (!hit || hit->distance > range) continue;
    hits.push_back(
        {c.slot, index, hit->distance, Rotate(c.root_rotation * bone.rotation, hit->normal)});
  }
}

void History::Sweep(const MovingBall& ball, SlotFilter accept, std::vector<PartHit>& hits) const {
  for (const Slot slot : Near(ball.path, ball.length, ball.radius, ball.from_us)) {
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
