#include "service/engine/level/bvh.h"

#include "service/engine/geometry/shape.h"

namespace hindsight {
namespace {

// Each level of a descent leaves at most all but one of a node's children waiting.
constexpr size_t kMaxWaiting = (BvhNode::kMaxDepth + 1) * (BvhNode::kWidth - 1) + 1;

Float4 ToFloats(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

// A box is three slabs, and a ray is inside it from its last entry to its first exit.
class SlabRay {
 public:
  explicit SlabRay(const Ray& ray) : origin_(ToFloats(ray.origin)) {
    // Keeps the inverse finite, since 0 x infinity would hide a box that the ray starts level with.
    constexpr double kLeastSlope = 1e-18;
    for (int axis = 0; axis < 3; ++axis) {
      const double slope = ray.direction[axis];
      inverse_[axis] =
          static_cast<float>(1 / (std::abs(slope) < kLeastSlope ? kLeastSlope : slope));
    }
  }

  struct Crossing {
    Float4 enter;
    Float4 leave;
  };
  Crossing Cross(const BvhNode& node, float range) const {
    Crossing crossing{Float4{}, Float4{} + range};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_rising = inverse_[axis] > 0;
      const Float4 near = is_rising ? node.low[axis] : node.high[axis];
      const Float4 far = is_rising ? node.high[axis] : node.low[axis];
      crossing.enter = Max(crossing.enter, (near - origin_[axis]) * inverse_[axis]);
      crossing.leave = Min(crossing.leave, (far - origin_[axis]) * inverse_[axis]);
    }
    return crossing;
  }

 private:
  Float4 origin_;
  Float4 inverse_ = {};
};

Float4 SquaredDistancesTo(const BvhNode& node, Float4 point) {
  Float4 sum = {};
  for (int axis = 0; axis < 3; ++axis) {
    const Float4 gap =
        Max(Max(node.low[axis] - point[axis], point[axis] - node.high[axis]), Float4{});
    sum += gap * gap;
  }
  return sum;
}

}  // namespace

Bvh::Bvh(const std::vector<Bounds>& items) {
  if (items.empty()) return;
  bounds_ = items.front();
  for (const Bounds& item : items) bounds_ = Union(bounds_, item);
  center_ = (bounds_.low + bounds_.high) / 2;
  padding_ = Distance(bounds_.low, bounds_.high) * 2e-6 + MaxAbs(center_) * 1e-12 + 1e-7;
  half_extents_ = bounds_.high - center_ + Splat(2 * padding_);
  std::vector<BvhItem> padded;
  padded.reserve(items.size());
  for (const Bounds& item : items) {
    const FloatBox box{ToFloats(item.low - center_ - Splat(padding_)),
                       ToFloats(item.high - center_ + Splat(padding_))};
    padded.push_back({box, static_cast<uint32_t>(padded.size())});
  }
  nodes_ = BuildBvhNodes(std::move(padded));
}

void Bvh::AlongRay(const Ray& ray, double range, absl::FunctionRef<double(uint32_t)> visit) const {
  if (nodes_.empty()) return;
  // Starting at the level's edge keeps the float ray within the padding of the true one.
  const Ray centered{ray.origin - center_, ray.direction};
  const std::optional<BoxCrossing> inside = CrossBox(centered, half_extents_);
  if (!inside || inside->leave < 0 || inside->enter > range) return;
  const double skipped = std::max(inside->enter, 0.0);
  const SlabRay slab_ray({centered.At(skipped), ray.direction});
  // The padding keeps ties in reach, so that the caller can break them its own way.
  const auto reach_of = [&](double distance) {
    return static_cast<float>(std::clamp(distance, skipped, inside->leave) - skipped +
                              4 * padding_);
  };
  float reach = reach_of(range);

  struct Waiting {
    uint32_t child;
    float distance;
  };
  std::array<Waiting, kMaxWaiting> stack;
  stack[0] = {0, 0};
  size_t size = 1;
  while (size > 0) {
    --size;
    const auto [child, distance] = stack[size];
    if (distance > reach) continue;
    if ((child & BvhNode::kItemFlag) != 0) {
      reach = std::min(reach, reach_of(visit(child & ~BvhNode::kItemFlag)));
      continue;
    }
    const BvhNode& node = nodes_[child];
    const auto [enter, leave] = slab_ray.Cross(node, reach);
    const size_t first = size;
#pragma GCC unroll 4
    for (int lane = 0; lane < BvhNode::kWidth; ++lane) {
      if (enter[lane] > leave[lane]) continue;
      // The nearest goes on top, since a hit there may rule out the others.
      size_t place = size;
      for (; place > first && stack[place - 1].distance < enter[lane]; --place) {
        stack[place] = stack[place - 1];
      }
      stack[place] = {node.children[lane], enter[lane]};
      ++size;
    }
  }
}

void Bvh::InSphere(const Vec3& center, double radius,
                   absl::FunctionRef<void(uint32_t)> visit) const {
  const Vec3 point = center - center_;
  if (nodes_.empty() || MaxAbs(Max(Abs(point) - half_extents_, Vec3{})) > radius) return;
  // Finite, so that no sphere reaches an empty box.
  constexpr double kLongestReach = 1e18;
  const auto reach = static_cast<float>(std::min(radius * (1 + 1e-5) + padding_, kLongestReach));

  std::array<uint32_t, kMaxWaiting> stack;
  stack[0] = 0;
  size_t size = 1;
  while (size > 0) {
    --size;
    const BvhNode& node = nodes_[stack[size]];
    const Float4 squared_distances = SquaredDistancesTo(node, ToFloats(point));
    for (int lane = 0; lane < BvhNode::kWidth; ++lane) {
      if (!(squared_distances[lane] <= reach * reach)) continue;
      const uint32_t child = node.children[lane];
      if ((child & BvhNode::kItemFlag) != 0) {
        visit(child & ~BvhNode::kItemFlag);
      } else {
        stack[size] = child;
        ++size;
      }
    }
  }
}

}  // namespace hindsight
