// The game's thread pays for this, so it takes four bones at a time, one in each lane of a Quad.
#include "client_sdk/src/core/packed_bones.h"

#include <algorithm>

#include "service/base/quad.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

constexpr size_t kBonesAtOnce = 4;
constexpr float kBoneBias = packed::Bias(packed::kBoneBits);

struct FourQuats {
  Quad x, y, z, w;
};

// Four floats from each of four places, a place to a lane.
FourQuats Gather(const std::array<const float*, kBonesAtOnce>& places, int offset) {
  const auto row = [&](int lane) {
    Quad floats;
    std::memcpy(&floats, places[lane] + offset, sizeof floats);
    return floats;
  };
  const auto low = [](Quad a, Quad b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
  const auto high = [](Quad a, Quad b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
  const Quad xy_even = low(row(0), row(2));
  const Quad xy_odd = low(row(1), row(3));
  const Quad zw_even = high(row(0), row(2));
  const Quad zw_odd = high(row(1), row(3));
  return {low(xy_even, xy_odd), high(xy_even, xy_odd), low(zw_even, zw_odd), high(zw_even, zw_odd)};
}

struct SmallestThree {
  Quad steps[3];
  QuadBits left_out;
};

// Of finite rotations of any size. Zero is the identity.
SmallestThree SmallestThreeOf(const FourQuats& q) {
  const QuadBits y_beats_x = Magnitudes(q.y) > Magnitudes(q.x);
  const QuadBits z_beats_w = Magnitudes(q.z) > Magnitudes(q.w);
  const Quad early = y_beats_x ? q.y : q.x;
  const Quad late = z_beats_w ? q.z : q.w;
  const QuadBits is_early = Magnitudes(early) > Magnitudes(late);
  // A comparison that holds gives -1.
  const QuadBits left_out = is_early ? -y_beats_x : z_beats_w + 3;
  const Quad largest = is_early ? early : late == 0 ? 1.0F : late;
  // Dividing by the largest makes it positive, and keeps the squares in range.
  const Quad a = (left_out == 0 ? q.y : q.x) / largest;
  const Quad b = (is_early ? q.z : q.y) / largest;
  const Quad c = (left_out == 3 ? q.z : q.w) / largest;
  const Quad norm = 1 + a * a + b * b + c * c;
  const Quad size{std::sqrt(norm[0]), std::sqrt(norm[1]), std::sqrt(norm[2]), std::sqrt(norm[3])};
  const Quad scale = kBoneBias * std::numbers::sqrt2_v<float> / size;
  return {{a * scale, b * scale, c * scale}, left_out};
}

QuadBits TwoFields(Quad first_steps, Quad second_steps) {
  const auto field = [](Quad steps) {
    return __builtin_convertvector(steps + (kBoneBias + 0.5F), QuadBits);
  };
  return field(first_steps) | field(second_steps) << packed::kBoneBits;
}

}  // namespace

[[gnu::flatten]] bool PackBones(std::span<const float> bones, float step, char* out) {
  constexpr float kMaxSteps = kBoneBias + 0.25F;
  constexpr int kPairBits = 2 * packed::kBoneBits;
  const size_t count = bones.size() / packed::kFloatsPerBone;
  const float per_step = 1 / step;
  for (size_t first = 0; first < count; first += kBonesAtOnce) {
    // Lanes past the end repeat the last bone.
    const auto index = [&](size_t lane) { return std::min(first + lane, count - 1); };
    const auto bone = [&](size_t lane) { return &bones[index(lane) * packed::kFloatsPerBone]; };
    const std::array places{bone(0), bone(1), bone(2), bone(3)};
    const FourQuats position = Gather(places, 0);
    const FourQuats rotation = Gather(places, 3);
    const Quad x = position.x * per_step;
    const Quad y = position.y * per_step;
    const Quad z = position.z * per_step;
    const Quad nan_unless_finite =
        (rotation.x * 0 + rotation.y * 0) + (rotation.z * 0 + rotation.w * 0);
    const QuadBits fits = x * x + y * y + z * z + nan_unless_finite <= kMaxSteps * kMaxSteps;
    if ((fits[0] & fits[1] & fits[2] & fits[3]) == 0) return false;

    const auto [steps, left_out] = SmallestThreeOf(rotation);
    const QuadBits pairs[] = {TwoFields(x, y), TwoFields(z, steps[0]),
                              TwoFields(steps[1], steps[2]) | left_out << kPairBits};
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kBonesAtOnce; ++lane) {
      const auto pair = [&](int i) {
        return packed::Bits{static_cast<uint32_t>(pairs[i][lane])} << (i * kPairBits);
      };
      const packed::Bits bits = pair(0) | pair(1) | pair(2);
      std::memcpy(out + index(lane) * packed::kBoneBytes, &bits, packed::kBoneBytes);
    }
  }
  return true;
}

}  // namespace hindsight::sdk
