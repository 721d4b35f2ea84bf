// History's rays: from bodies near the ray, to parts near it, to the exact test.
#include <algorithm>
#include <limits>
#include <optional>

#include "service/rewind/history.h"

namespace hindsight {
namespace {

// Many times what rounding to floats can cost, as a part of a body's reach.
constexpr double kNarrowMargin = 1e-4;

// It has no branch on the keys, which would be a coin toss.
template <typename T, typename Key>
size_t IndexOfLeast(std::span<const T> items, Key T::*key) {
  size_t index = 0;
  Key least = items[0].*key;
  for (size_t i = 1; i < items.size(); ++i) {
    const Key next = items[i].*key;
    index += (i - index) * static_cast<size_t>(next < least);
    least = next < least ? next : least;
  }
  return index;
}

// Goes once round them all. The nearest hides most of the rest, so a sort would gain little.
template <typename T, typename Visit>
void VisitFrom(size_t index, std::span<const T> items, Visit visit) {
  for (size_t left = items.size(); left > 0; --left) {
    visit(items[index]);
    index = index + 1 == items.size() ? 0 : index + 1;
  }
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
[[gnu::flatten]] std::span<const History::Candidate> History::FindCandidates(
    const Ray& ray, double range, int64_t time_us) const {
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
    const double beyond = approach - std::min(std::max(approach, 0.0), range);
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
  const std::span<const Candidate> candidates = FindCandidates(ray, range, time_us);
  if (candidates.empty()) return;
  const size_t first = IndexOfLeast(candidates, &Candidate::approach);
  const Candidate& likeliest = candidates[first];
  for (const Keyframe& pose : {likeliest.from, likeliest.to})
    tracks_[likeliest.slot].PrefetchBones(pose);
  VisitFrom(first, candidates, [&](const Candidate& candidate) {
    if (candidate.approach - candidate.reach <= range && accept(candidate.slot)) {
      range = CastAtLeadingParts(candidate, ray, range, hits);
    }
  });
}

double History::CastAtLeadingParts(const Candidate& candidate, const Ray& ray, double range,
                                   std::vector<PartHit>& hits) const {
  const std::span<const NearPart> parts = FindNearParts(candidate, ray);
  if (parts.empty()) return range;
  const Body& body = tracks_[candidate.slot].body();
  const Decider decider(candidate, ray);
  double nearest = std::numeric_limits<double>::infinity();
  int32_t nearest_priority = 0;
  std::optional<double> farthest;
  VisitFrom(IndexOfLeast(parts, &NearPart::earliest), parts, [&](const NearPart& near) {
    const int32_t priority = body.parts()[near.part].priority;
    const bool hidden =
        candidate.approach + near.earliest > nearest && priority <= nearest_priority;
    if (hidden || !decider.AddHit(body, near.part, range, hits)) return;
    const double distance = hits.back().distance;
    farthest = std::max(farthest.value_or(0), distance);
    if (distance >= nearest) return;
    nearest = distance;
    nearest_priority = priority;
  });
  return farthest.value_or(range);
}

}  // namespace hindsight
