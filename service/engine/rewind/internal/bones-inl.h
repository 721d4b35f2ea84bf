// Reads a bone into each lane, from floats or packed. A packed bone is six fields of 13 bits and
// two more bits, as formats/packed_pose.h lays them out:
//
//   position = (field - bias) * step,   rest = (field - bias) / (bias * sqrt(2)),
//   largest  = sqrt(1 - |rest|^2),      which goes in the place that the two bits name.
//
// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_BONES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_BONES_INL_H
#undef HINDSIGHT_BONES_INL_H
#else
#define HINDSIGHT_BONES_INL_H
#endif

#include "service/engine/rewind/internal/lanes-inl.h"
#include "service/engine/rewind/internal/sample.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// The bits from kFirst on, of the packed bone in each lane.
template <int kFirst, int kCount>
HWY_INLINE hn::Vec<Ints> PackedBits(const Columns& words) {
  const hn::RebindToUnsigned<Wide> d;
  const auto word = [&](int index) HWY_ATTR {
    return hn::BitCast(d, index == 0 ? words.xyz.x : index == 1 ? words.xyz.y : words.xyz.z);
  };
  auto bits = hn::ShiftRight<kFirst % 32>(word(kFirst / 32));
  if constexpr (kFirst % 32 + kCount > 32) {
    bits = hn::Or(bits, hn::ShiftLeft<32 - kFirst % 32>(word(kFirst / 32 + 1)));
  }
  return hn::BitCast(Ints(), hn::And(bits, hn::Set(d, (1U << kCount) - 1)));
}

template <int kFirstField>
HWY_INLINE Points PackedSteps(const Columns& words) {
  constexpr int kBits = packed::kBoneBits;
  const auto steps = [](hn::Vec<Ints> field) HWY_ATTR {
    return hn::ConvertTo(Wide(), field - hn::Set(Ints(), packed::Bias(kBits)));
  };
  return {steps(PackedBits<kFirstField * kBits, kBits>(words)),
          steps(PackedBits<(kFirstField + 1) * kBits, kBits>(words)),
          steps(PackedBits<(kFirstField + 2) * kBits, kBits>(words))};
}

HWY_INLINE Columns UnpackedRotations(const Columns& words) {
  constexpr auto kRotationStep =
      static_cast<float>(std::numbers::sqrt2 / 2 / packed::Bias(packed::kBoneBits));
  const Points rest = Scale(PackedSteps<3>(words), All(kRotationStep));
  const Floats left = All(1) - Dot(rest, rest);
  // No packer leaves so little, and its root would be inexact. The odd size marks it as untrusted.
  const Floats largest = hn::IfThenElse(left > All(0.01F), hn::Sqrt(left), All(2));
  const Floats place = hn::ConvertTo(Wide(), PackedBits<6 * packed::kBoneBits, 2>(words));
  const auto pick = [&](float index, Floats before, Floats after) HWY_ATTR {
    return hn::IfThenElse(place == All(index), largest,
                          hn::IfThenElse(place < All(index), before, after));
  };
  return {{pick(0, rest.x, rest.x), pick(1, rest.x, rest.y), pick(2, rest.y, rest.z)},
          pick(3, rest.z, rest.z)};
}

// Reads bones from two poses that are both floats. `bone(lane)` is the offset of a lane's bone.
struct FloatPoses {
  template <typename Bone>
  HWY_INLINE Points Positions(Bone bone, Floats blend) const {
    const Rows a = LoadRows([&](int lane) { return from.bones() + bone(lane); });
    const Rows b = LoadRows([&](int lane) { return to.bones() + bone(lane); });
    const auto mix = [&](Floats x, Floats y) HWY_ATTR { return hn::MulAdd(y - x, blend, x); };
    return Transposed({mix(a.first, b.first), mix(a.second, b.second), mix(a.third, b.third),
                       mix(a.fourth, b.fourth)})
        .xyz;
  }

  template <typename Bone>
  HWY_INLINE static Columns Rotations(const Sample& pose, Bone bone) {
    return Transposed(LoadRows([&](int lane) { return pose.bones() + bone(lane) + 3; }));
  }

  const Sample& from;
  const Sample& to;
};

// The same, where either may be packed.
struct AnyPoses {
  template <typename Bone>
  HWY_INLINE Points Positions(Bone bone, Floats blend) const {
    const auto read = [&](const Sample& pose) HWY_ATTR {
      if (pose.packed_step == 0) {
        return Transposed(LoadRows([&](int lane) { return pose.bones() + bone(lane); })).xyz;
      }
      return Scale(PackedSteps<0>(Packed(pose, bone)), All(pose.packed_step));
    };
    const Points a = read(from);
    return AddScaled(a, Sub(read(to), a), blend);
  }

  template <typename Bone>
  HWY_INLINE static Columns Rotations(const Sample& pose, Bone bone) {
    return pose.packed_step == 0 ? FloatPoses::Rotations(pose, bone)
                                 : UnpackedRotations(Packed(pose, bone));
  }

  template <typename Bone>
  HWY_INLINE static Columns Packed(const Sample& pose, Bone bone) {
    return Transposed(LoadRows([&](int lane) {
      return pose.packed_bones() + bone(lane) / packed::kFloatsPerBone * packed::kBoneBytes;
    }));
  }

  const Sample& from;
  const Sample& to;
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
