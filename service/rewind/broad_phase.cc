#include "service/rewind/broad_phase.h"

#include <algorithm>
#include <limits>

namespace hindsight {
namespace {

constexpr float kNoSphere = std::numeric_limits<float>::quiet_NaN();
// Many times what rounding to floats can cost, as a part of the largest coordinate involved.
constexpr double kBroadMargin = 2e-6;
constexpr uint32_t kFramesToSettle = 16;
constexpr size_t kFewestToSettle = 64;

void GrowGroups(std::vector<SphereGroup>& groups, size_t spheres) {
  while (groups.size() * kLanes < spheres)
    std::fill_n(groups.emplace_back().radius, kLanes, kNoSphere);
}

float& RadiusAt(std::vector<SphereGroup>& groups, size_t index) {
  return groups[index / kLanes].radius[index % kLanes];
}

void Put(std::vector<SphereGroup>& groups, size_t index, const Vec3& center, float radius) {
  SphereGroup& group = groups[index / kLanes];
  const size_t lane = index % kLanes;
  group.center[0][lane] = static_cast<float>(center.x);
  group.center[1][lane] = static_cast<float>(center.y);
  group.center[2][lane] = static_cast<float>(center.z);
  group.radius[lane] = radius;
}

Vec3 CenterAt(const std::vector<SphereGroup>& groups, size_t index) {
  const auto& rows = groups[index / kLanes].center;
  return {rows[0][index % kLanes], rows[1][index % kLanes], rows[2][index % kLanes]};
}

template <typename Ball>
std::pair<Vec3, Vec3> BoxOfCenters(std::span<Ball> balls) {
  std::pair box(balls.front().center, balls.front().center);
  for (const Ball& ball : balls) box = {Min(box.first, ball.center), Max(box.second, ball.center)};
  return box;
}

// Orders them so that each run of a power of two, counted from the start, is a compact cluster.
template <typename Ball>
void Cluster(std::span<Ball> balls) {
  if (balls.size() <= kLanes) return;
  const auto [low, high] = BoxOfCenters(balls);
  const Vec3 size = high - low;
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const size_t half = std::bit_ceil(balls.size()) / 2;
  std::nth_element(balls.begin(), balls.begin() + half, balls.end(),
                   [&](const Ball& a, const Ball& b) { return a.center[axis] < b.center[axis]; });
  Cluster(balls.first(half));
  Cluster(balls.subspan(half));
}

FloatSegment ToFloats(const Ray& ray, double length, double radius) {
  const auto f = [](double value) { return static_cast<float>(value); };
  return {{f(ray.origin.x), f(ray.origin.y), f(ray.origin.z)},
          {f(ray.direction.x), f(ray.direction.y), f(ray.direction.z)},
          f(length),
          f(radius)};
}

}  // namespace

void BroadPhase::Reserve(size_t slots) {
  if (slots <= places_.size()) return;
  GrowGroups(moving_, slots);
  places_.resize(slots);
  found_.resize(slots);
  is_listed_.resize(moving_.size());
}

void BroadPhase::Set(Slot slot, const Envelope& envelope) {
  const uint32_t group = slot / kLanes;
  const Vec3 size = Abs(envelope.center);
  const auto margin = static_cast<float>((size.x + size.y + size.z + envelope.path) * kBroadMargin);
  Put(moving_, slot, envelope.center,
      envelope.reach * static_cast<float>(1 + kBroadMargin) + margin);
  moving_[group].speed[slot % kLanes] = envelope.speed;
  moving_[group].path[slot % kLanes] = envelope.path;
  LeaveTree(slot);
  places_[slot].posed_lately = true;
  if (std::exchange(is_listed_[group], 1) == 0) {
    moving_groups_.insert(std::lower_bound(moving_groups_.begin(), moving_groups_.end(), group),
                          group);
  }
}

void BroadPhase::Remove(Slot slot) {
  RadiusAt(moving_, slot) = kNoSphere;
  LeaveTree(slot);
}

void BroadPhase::LeaveTree(Slot slot) {
  uint32_t& leaf = places_[slot].leaf;
  if (leaf != kNoLeaf) RadiusAt(tree_.front(), std::exchange(leaf, kNoLeaf)) = kNoSphere;
}

void BroadPhase::Settle() {
  if (++frames_ % kFramesToSettle != 0) return;
  resting_.clear();
  for (const uint32_t group : moving_groups_) {
    for (Slot slot = group * kLanes; slot < (group + 1) * kLanes; ++slot) {
      const float radius = RadiusAt(moving_, slot);
      if (std::isnan(radius) || std::exchange(places_[slot].posed_lately, false)) continue;
      resting_.push_back(
          {CenterAt(moving_, slot), radius + moving_[group].path[slot % kLanes], slot});
    }
  }
  // Waiting for a share of the tree's size spreads the cost of building it again.
  if (resting_.size() >= std::max(kFewestToSettle, leaf_slots_.size() / 16)) {
    for (const Ball& ball : resting_) RadiusAt(moving_, ball.slot) = kNoSphere;
    for (uint32_t leaf = 0; leaf < leaf_slots_.size(); ++leaf) {
      const float radius = RadiusAt(tree_.front(), leaf);
      if (!std::isnan(radius))
        resting_.push_back({CenterAt(tree_.front(), leaf), radius, leaf_slots_[leaf]});
    }
    BuildTree(std::exchange(resting_, {}));
  }
  std::erase_if(moving_groups_, [&](uint32_t group) {
    const auto& radii = moving_[group].radius;
    is_listed_[group] =
        std::any_of(radii, radii + kLanes, [](float r) { return !std::isnan(r); }) ? 1 : 0;
    return is_listed_[group] == 0;
  });
}

void BroadPhase::BuildTree(std::vector<Ball> balls) {
  Cluster(std::span(balls));
  tree_.clear();
  leaf_slots_.clear();
  for (const Ball& ball : balls) {
    places_[ball.slot].leaf = leaf_slots_.size();
    leaf_slots_.push_back(ball.slot);
  }
  for (std::vector<uint32_t>& frontier : frontier_) frontier.resize(balls.size());
  for (size_t span = 1; tree_.empty() || tree_.back().size() > 1; span *= kLanes) {
    std::vector<SphereGroup>& level = tree_.emplace_back();
    GrowGroups(level, (balls.size() + span - 1) / span);
    for (size_t first = 0; first < balls.size(); first += span) {
      const std::span held = std::span(balls).subspan(first, std::min(span, balls.size() - first));
      const auto [low, high] = BoxOfCenters(held);
      const Vec3 center = (low + high) / 2;
      double radius = 0;
      for (const Ball& ball : held)
        radius = std::max(radius, Distance(center, ball.center) + ball.radius);
      // A leaf has its margin already, and must not gain another with each build.
      if (span > 1) radius += (MaxAbs(center) + radius) * kBroadMargin;
      Put(level, first / span, center, static_cast<float>(radius));
    }
  }
}

std::span<const Slot> BroadPhase::Near(const Ray& ray, double length, double radius,
                                       int64_t age_us) const {
  const FloatSegment segment =
      ToFloats(ray, length, radius + (MaxAbs(ray.origin) + radius) * kBroadMargin);
  size_t count = cull_.spheres(moving_.data(), moving_groups_, segment, static_cast<float>(age_us),
                               found_.data());
  if (tree_.empty()) return {found_.data(), count};

  static constexpr uint32_t kTop[] = {0};
  std::span<const uint32_t> chosen = kTop;
  for (size_t level = tree_.size(); level-- > 0;) {
    uint32_t* const next = frontier_[level % 2].data();
    chosen = {next, cull_.spheres(tree_[level].data(), chosen, segment, 0, next)};
  }
  for (const uint32_t leaf : chosen) found_[count++] = leaf_slots_[leaf];
  if (!chosen.empty()) std::sort(found_.data(), found_.data() + count);
  return {found_.data(), count};
}

}  // namespace hindsight
