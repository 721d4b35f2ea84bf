// A body as a ray sees it. Highway includes this once for each CPU target.
#if defined(HINDSIGHT_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_VIEW_INL_H
#undef HINDSIGHT_VIEW_INL_H
#else
#define HINDSIGHT_VIEW_INL_H
#endif

#include "service/engine/rewind/exact-inl.h"
#include "service/engine/rewind/kernels.h"
#include "service/engine/rewind/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// Many times what rounding to floats can cost, as a part of a body's reach.
inline constexpr float kNarrowMargin = 1e-4F;

// A ray, with two axes across it. Seen along the ray, the ray is a point.
struct Sight {
  HWY_INLINE explicit Sight(const Ray& ray) {
    // The mirror that takes the ray to the z axis gives the other two.
    const Quad d = ToQuad(ray.direction);
    const float bend = -1 / (1 + std::abs(d[2]));
    const float side = std::copysign(1.0F, -d[2]);
    const Quad pull{d[0] * bend, d[1] * bend, 1, 0};
    axes[0] = Quad{1, 0, 0, 0} + pull * d[0];
    axes[1] = Quad{0, 1, 0, 0} + pull * d[1];
    axes[2] = d * Quad{side, side, 1, 0};
  }

  // The x, y and z parts of the two axes across the ray, and then of the ray's own.
  Quad axes[3];
};

// Takes points from a root's space to a Sight's, where the ray runs along z from the origin.
class View {
 public:
  HWY_INLINE View(const Sight& sight, const Moment& moment, const RootAt& root)
      : blend_(static_cast<float>(moment.blend)) {
    const Quad q = __builtin_convertvector(root.turn, Quad);
    const Quad away = __builtin_convertvector(root.position, Quad);
    // Each lane turns one of the axes back by the root's rotation.
    const hn::CappedTag<float, 4> d;
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto scale = all((2 / Sum(q * q))[0]);
    for (size_t lane = 0; lane < 3; lane += hn::MaxLanes(d)) {
      const auto row = [&](int axis) HWY_ATTR {
        return hn::Load(d, reinterpret_cast<const float*>(&sight.axes[axis]) + lane);
      };
      const auto crossed = [&](auto part, int axis) HWY_ATTR {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        return hn::MulSub(part(next), all(q[last]), part(last) * all(q[next]));
      };
      const auto once = [&](int axis) HWY_ATTR { return crossed(row, axis); };
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        const auto change = hn::MulAdd(once(axis), all(q[3]), crossed(once, axis));
        hn::Store(hn::MulAdd(change, scale, row(axis)), d, turn_[axis] + lane);
      }
      hn::Store(
          hn::MulAdd(row(0), all(away[0]), hn::MulAdd(row(1), all(away[1]), row(2) * all(away[2]))),
          d, root_ + lane);
    }
    const Quad size = moment.from->bounds.Size() + moment.to->bounds.Size();
    const float reach =
        size[0] + size[1] + size[2] + 2 * static_cast<float>(moment.body->part_reach());
    margin_ = std::abs(root_[2]) * kBroadMargin + reach * kNarrowMargin;
  }

  HWY_INLINE Floats blend() const { return All(blend_); }
  // More than rounding can move a point that is near the ray.
  HWY_INLINE Floats margin() const { return All(margin_); }

  HWY_INLINE Points Turned(const Points& v) const {
    return {Dot(v, Axis(0)), Dot(v, Axis(1)), Dot(v, Axis(2))};
  }
  HWY_INLINE Points Placed(const Points& v) const {
    const auto place = [&](int i) HWY_ATTR {
      const Points axis = Axis(i);
      return hn::MulAdd(v.x, axis.x,
                        hn::MulAdd(v.y, axis.y, hn::MulAdd(v.z, axis.z, All(root_[i]))));
    };
    return {place(0), place(1), place(2)};
  }

 private:
  HWY_INLINE Points Axis(int i) const {
    return {All(turn_[0][i]), All(turn_[1][i]), All(turn_[2][i])};
  }

  // As Sight::axes, but in the root's space.
  alignas(16) float turn_[3][4] = {};
  alignas(16) float root_[4] = {};
  float margin_;
  float blend_;
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
