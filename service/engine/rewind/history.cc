#include "service/engine/rewind/history.h"

#include <algorithm>

#include "service/engine/rewind/part_sweep.h"
#include "service/engine/rewind/posed_body.h"

namespace hindsight {
namespace {

// Poses mostly come in order of slot, and this many cover a trip to memory.
constexpr Slot kPrefetchAhead = 5;
// Each track is on pages of its own, and the CPU looks up several at once only if asked together.
constexpr Slot kPagesAtOnce = 32;
// A ray's first bodies are part of its own price, so that most rays need not count theirs.
constexpr uint64_t kFreeBodies = 16;
// This many splits of a sweep cost about as much as sweeping a body.
constexpr uint64_t kSplitsAsBody = 16;

}  // namespace

void History::Open(Slot slot, const Body* body) {
  if (tracks_.size() <= slot) tracks_.resize(slot + size_t{1});
  broad_phase_.Reserve(tracks_.size());
  tracks_[slot] = Track(body);
}

void History::Close(Slot slot) {
  free_bytes_ += tracks_[slot].charged_bytes();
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
  if (frames_.size() == 0 || pose.time_us > frames_.last())
    NoteFrame(pose.time_us, rules.horizon_us);
  broad_phase_.Set(slot, track.newest(), track.part_reach(), rules.horizon_us);
  return PoseFault::kFine;
}

[[gnu::noinline]] void History::NoteFrame(int64_t time_us, int64_t horizon_us) {
  while (frames_.size() > 1 && frames_[1] <= horizon_us) frames_.DropFirst();
  frames_.Append(time_us);
}

FrameGap History::GapAt(int64_t time_us) const {
  const int64_t earlier = frames_.CountUpTo(time_us);
  if (earlier == 0 || earlier == frames_.size()) return {};
  const int64_t begin_us = frames_[earlier - 1];
  const int64_t end_us = frames_[earlier];
  return {begin_us, end_us, static_cast<uint32_t>(frames_.size() - earlier),
          static_cast<double>(time_us - begin_us) / static_cast<double>(end_us - begin_us)};
}

void History::Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                      std::vector<PartHit>& hits) const {
  Cast({ray, range, time_us, accept, /*stops_at_first=*/false}, hits);
}

void History::RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                           std::vector<PartHit>& hits) const {
  Cast({ray, range, time_us, accept, /*stops_at_first=*/true}, hits);
}

void History::PrefetchPoses(int64_t time_us) const {
  const FrameGap gap = GapAt(time_us);
  for (const Track& track : tracks_) track.PrefetchPoseBefore(gap);
}

void History::Cast(const RayQuery& query, std::vector<PartHit>& hits) const {
  const size_t earlier_hits = hits.size();
  // The kernel's own count differs between CPUs, and a budget must not. It is never the lower.
  if (cast_(query, GapAt(query.time_us), broad_phase_, tracks_.data(), hits) <= kFreeBodies) return;
  double range = query.range;
  for (size_t i = earlier_hits; query.stops_at_first && i < hits.size(); ++i) {
    range = std::min(range, hits[i].distance);
  }
  const uint64_t entered = CountBodiesEntered(query.ray, range, query.time_us);
  bodies_tested_ += std::max(entered, kFreeBodies) - kFreeBodies;
}

[[gnu::noinline]] uint64_t History::CountBodiesEntered(const Ray& ray, double range,
                                                       int64_t time_us) const {
  uint64_t entered = 0;
  for (const Slot slot : Near(ray, range, 0, time_us, time_us)) {
    const std::optional<PosedBody> posed = PosedBody::At(tracks_[slot], time_us);
    if (!posed) continue;
    const auto [middle, half] = posed->BoxInWorld();
    const auto crossing = CrossBox({ray.origin - middle, ray.direction}, half);
    entered += crossing && crossing->leave >= 0 && crossing->enter <= range ? 1 : 0;
  }
  return entered;
}

void History::Sweep(const MovingBall& ball, SlotFilter accept, std::vector<PartHit>& hits) const {
  for (const Slot slot : Near(ball.path, ball.length, ball.radius, ball.from_us, ball.to_us)) {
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

        uint64_t splits = 0;
        for (uint32_t part = 0; part < track.body().parts().size(); ++part) {
          const std::optional<RayHit> hit =
              SweepPart({start, end, ball.radius, before, after}, part, splits);
          if (!hit) continue;
          hits.push_back({slot, part, near + (far - near) * hit->distance,
                          hit->distance > 0 ? hit->normal : -ball.path.direction});
        }
        bodies_tested_ += 1 + splits / kSplitsAsBody;
      });
}

}  // namespace hindsight
