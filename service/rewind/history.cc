#include "service/rewind/history.h"

#include <algorithm>

#include "service/rewind/posed_body.h"

namespace hindsight {
namespace {

// Poses mostly come in order of slot, and this many cover a trip to memory.
constexpr Slot kPrefetchAhead = 2;
// Each track is on pages of its own, and the CPU looks up several at once only if asked together.
constexpr Slot kPagesAtOnce = 32;

template <typename T>
void GrowTo(std::vector<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size);
}

}  // namespace

void History::Open(Slot slot, const Body* body) {
  GrowTo(tracks_, slot + size_t{1});
  GrowTo(near_parts_, body->parts().size());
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
  if (slot % kPagesAtOnce == 0) {
    const size_t end = std::min<size_t>(slot + kPagesAtOnce + kPrefetchAhead, tracks_.size());
    for (size_t next = slot; next < end; ++next) tracks_[next].PrefetchPage();
  }
  if (slot + kPrefetchAhead < tracks_.size()) tracks_[slot + kPrefetchAhead].PrefetchForAdd();
  Track& track = tracks_[slot];
  const PoseFault fault = track.Add(pose, rules, ingest_, free_bytes_);
  if (fault != PoseFault::kFine) return fault;
  newest_us_ = std::max(newest_us_, pose.time_us);
  broad_phase_.Set(slot, track.envelope());
  return PoseFault::kFine;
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
