// A body as a ray sees it. With B the matrix whose rows are two axes across the ray and then the
// ray's direction, a point v of a body whose root has the position p and rotation R comes to
//
//   B (p - origin) + (B R) v.
//
// Both terms are worked out once for each body. After that, a point costs nine multiply-adds.
//
// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_RAY_SPACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_RAY_SPACE_INL_H
#undef HINDSIGHT_RAY_SPACE_INL_H
#else
#define HINDSIGHT_RAY_SPACE_INL_H
#endif

#include "service/engine/rewind/internal/exact-inl.h"
#include "service/engine/rewind/internal/kernels.h"
#include "service/engine/rewind/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// Many times what rounding to floats can cost, as a share of a body's reach.
inline constexpr float kNarrowMargin = 1e-4F;

// A ray, with two axes across it. Seen along the ray, the ray is a point.
struct RayBasis {
  HWY_INLINE explicit RayBasis(const Ray& ray) {
    // The mirror that takes the ray to the z axis gives the other two.
    const Quad d = ToQuad(ray.direction);
    const float bend = -1 / (1 + std::abs(d[2]));
    const float side = std::copysign(1.0F, -d[2]);
    const Quad pull{d[0] * bend, d[1] * bend, 1, 0};
    axes[0] = Quad{1, 0, 0, 0} + pull * d[0];
    axes[1] = Quad{0, 1, 0, 0} + pull * d[1];
    axes[2] = d * Quad{side, side, 1, 0};
  }

  // The x, y and z components of the two axes across the ray, and then of the ray's own.
  Quad axes[3];
};

// Takes points from a root's space to a RayBasis's, where the ray runs along z from the origin.
class RaySpace {
 public:
  HWY_INLINE RaySpace(const RayBasis& basis, const SamplePair& pair, const RootAt& root)
      : blend_(static_cast<float>(pair.blend)) {
    const Quad q = __builtin_convertvector(root.rotation, Quad);
    const Quad away = __builtin_convertvector(root.position, Quad);
    // Each lane rotates one of the axes back by the root's rotation.
    const hn::CappedTag<float, 4> d;
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto scale = all((2 / Sum(q * q))[0]);
    for (size_t lane = 0; lane < 3; lane += hn::MaxLanes(d)) {
      const auto row = [&](int axis) HWY_ATTR {
        return hn::Load(d, reinterpret_cast<const float*>(&basis.axes[axis]) + lane);
      };
      const auto crossed = [&](auto component, int axis) HWY_ATTR {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        return hn::MulSub(component(next), all(q[last]), component(last) * all(q[next]));
      };
      const auto once = [&](int axis) HWY_ATTR { return crossed(row, axis); };
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        const auto change = hn::MulAdd(once(axis), all(q[3]), crossed(once, axis));
        hn::Store(hn::MulAdd(change, scale, row(axis)), d, rotation_[axis] + lane);
      }
      hn::Store(
          hn::MulAdd(row(0), all(away[0]), hn::MulAdd(row(1), all(away[1]), row(2) * all(away[2]))),
          d, root_ + lane);
    }
    const Quad size = pair.from->bounds.Size() + pair.to->bounds.Size();
    const float reach =
        size[0] + size[1] + size[2] + 2 * static_cast<float>(pair.body->hitbox_reach());
    margin_ = std::abs(root_[2]) * kBroadMargin + reach * kNarrowMargin;
  }

  HWY_INLINE Floats blend() const { return All(blend_); }
  // More than rounding can move a point that is near the ray.
  HWY_INLINE Floats margin() const { return All(margin_); }

  HWY_INLINE Points Rotated(const Points& v) const {
    return {Dot(v, Axis(0)), Dot(v, Axis(1)), Dot(v, Axis(2))};
  }
  HWY_INLINE Points Transformed(const Points& v) const {
    const auto place = [&](int i) HWY_ATTR {
      const Points axis = Axis(i);
      return hn::MulAdd(v.x, axis.x,
                        hn::MulAdd(v.y, axis.y, hn::MulAdd(v.z, axis.z, All(root_[i]))));
    };
    return {place(0), place(1), place(2)};
  }

 private:
  HWY_INLINE Points Axis(int i) const {
    return {All(rotation_[0][i]), All(rotation_[1][i]), All(rotation_[2][i])};
  }

  // As RayBasis::axes, but in the root's space.
  alignas(16) float rotation_[3][4] = {};
  alignas(16) float root_[4] = {};
  float margin_;
  float blend_;
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
