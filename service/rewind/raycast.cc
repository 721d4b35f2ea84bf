// History's rays: from bodies near the ray, to parts near it, to the exact test.
#include <algorithm>
#include <limits>

#include "service/rewind/history.h"

namespace hindsight {
namespace {

// Many times what rounding to floats can cost, as a part of a body's reach.
constexpr double kNarrowMargin = 1e-4;

// The index of the least, found with no branch on the values.
template <typename Value>
size_t IndexOfLeast(size_t count, Value value) {
  size_t index = 0;
  auto least = value(0);
  for (size_t i = 1; i < count; ++i) {
    const auto next = value(i);
    index += (i - index) * static_cast<size_t>(next < least);
    least = next < least ? next : least;
  }
  return index;
}

}  // namespace

// The exact test of one ray against the parts of one body.
class History::Decider {
 public:
  Decider(const Candidate& candidate, const Ray& ray)
      : candidate_(candidate),
        root_(Blend(candidate.from.sample->root, candidate.to.sample->root, candidate.blend)),
        local_(root_.ToLocal(ray)) {}

  // False if the ray does not enter the part within `range`.
  bool AddHit(const Body& body, uint32_t index, double range, std::vector<PartHit>& hits) const {
    const BodyPart& part = body.parts()[index];
    const Transform bone =
        Stretch{candidate_.from, candidate_.to}.BoneAt(part.bone, candidate_.blend);
    const std::optional<RayHit> hit = Cast(bone.ToLocal(local_), 0, part.shape);
    if (!hit || hit->distance > range) return false;
    hits.push_back({candidate_.slot, index, hit->distance,
                    Rotate(root_.rotation * bone.rotation, hit->normal)});
    return true;
  }

 private:
  const Candidate& candidate_;
  Transform root_;
  // The ray in the root's space.
  Ray local_;
};

// No branch waits on a candidate's answer, so their cache misses and long sums overlap.
[[gnu::flatten]] std::span<History::Candidate> History::FindCandidates(const Ray& ray, double range,
                                                                       int64_t time_us) const {
  Candidate* c = candidates_.data();
  const std::span<const Slot> near = Near(ray, range, 0, time_us);
  for (const Slot slot : near) tracks_[slot].PrefetchAt(time_us);
  Stretch stretch;
  double blend = 0;
  for (const Slot slot : near) {
    const Track& track = tracks_[slot];
    if (!track.FindLike(stretch)) {
      if (!track.Covers(time_us)) continue;
      stretch = track.StretchAt(time_us);
      blend = stretch.BlendAt(time_us);
    }
    const Sample& from = *stretch.from.sample;
    const Sample& to = *stretch.to.sample;
    const double reach = from.reach > to.reach ? from.reach : to.reach;
    const Vec3 offset = ray.origin - Lerp(from.root.position, to.root.position, blend);
    const double approach = -Dot(offset, ray.direction);
    const Vec3 nearest = offset + ray.direction * approach;
    const double beyond_ends = std::abs(approach - range / 2) - range / 2;
    const double beyond = (beyond_ends + std::abs(beyond_ends)) / 2;
    *c = {slot, stretch.from, stretch.to, blend, approach, nearest, reach};
    c += LengthSquared(nearest) + beyond * beyond <= reach * reach ? 1 : 0;
  }
  bodies_tested_ += c - candidates_.data();
  return {candidates_.data(), c};
}

std::span<const NearPart> History::FindNearParts(const Candidate& c, const Ray& ray) const {
  const Quat turn = Mix(c.from.sample->root.rotation, c.to.sample->root.rotation, c.blend);
  const auto f = [](double value) { return static_cast<float>(value); };
  const size_t count =
      cull_.parts(tracks_[c.slot].body(),
                  {.from = c.from.bones(),
                   .to = c.to.bones(),
                   .blend = f(c.blend),
                   .root_axis = {f(turn.x), f(turn.y), f(turn.z)},
                   .root_w = f(turn.w),
                   .origin = {f(c.nearest.x), f(c.nearest.y), f(c.nearest.z)},
                   .direction = {f(ray.direction.x), f(ray.direction.y), f(ray.direction.z)},
                   .margin = f(c.reach * kNarrowMargin)},
                  near_parts_.data());
  return {near_parts_.data(), count};
}

[[gnu::flatten]] void History::Raycast(const Ray& ray, double range, int64_t time_us,
                                       SlotFilter accept, std::vector<PartHit>& hits) const {
  for (const Candidate& candidate : FindCandidates(ray, range, time_us)) {
    if (!accept(candidate.slot)) continue;
    const std::span<const NearPart> parts = FindNearParts(candidate, ray);
    if (parts.empty()) continue;
    const Decider decider(candidate, ray);
    for (const NearPart& near : parts)
      decider.AddHit(tracks_[candidate.slot].body(), near.part, range, hits);
  }
}

[[gnu::flatten]] void History::RaycastFirst(const Ray& ray, double range, int64_t time_us,
                                            SlotFilter accept, std::vector<PartHit>& hits) const {
  const std::span<Candidate> candidates = FindCandidates(ray, range, time_us);
  if (candidates.empty()) return;
  size_t next = IndexOfLeast(candidates.size(), [&](size_t i) { return candidates[i].approach; });
  const Candidate& likeliest = candidates[next];
  for (const Keyframe& pose : {likeliest.from, likeliest.to})
    tracks_[likeliest.slot].PrefetchBones(pose);
  for (size_t left = candidates.size(); left > 0; --left) {
    const Candidate& candidate = candidates[next];
    if (candidate.approach - candidate.reach <= range && accept(candidate.slot)) {
      range = CastAtLeadingParts(candidate, ray, range, hits);
    }
    next = next + 1 == candidates.size() ? 0 : next + 1;
  }
}

double History::CastAtLeadingParts(const Candidate& candidate, const Ray& ray, double range,
                                   std::vector<PartHit>& hits) const {
  const std::span<const NearPart> parts = FindNearParts(candidate, ray);
  const size_t count = parts.size();
  if (count == 0) return range;
  const Body& body = tracks_[candidate.slot].body();
  const Decider decider(candidate, ray);
  double nearest = std::numeric_limits<double>::infinity();
  int32_t nearest_priority = 0;
  double farthest = -1;
  size_t next = IndexOfLeast(count, [&](size_t i) { return parts[i].earliest; });
  for (size_t left = count; left > 0; --left, next = next + 1 == count ? 0 : next + 1) {
    const int32_t priority = body.parts()[parts[next].part].priority;
    if (candidate.approach + parts[next].earliest > nearest && priority <= nearest_priority)
      continue;
    if (!decider.AddHit(body, parts[next].part, range, hits)) continue;
    const double distance = hits.back().distance;
    farthest = std::max(farthest, distance);
    if (distance >= nearest) continue;
    nearest = distance;
    nearest_priority = priority;
  }
  return farthest >= 0 ? farthest : range;
}

}  // namespace hindsight
