// Quantises a bone, a position p and a quaternion q, into six 13-bit fields and a 2-bit index.
// A field holds round(steps) + B, where B = 4095, so that zero is exact.
//
// Position: steps = p / step. The bone fits if that vector is no longer than B.
//
// Rotation, as "smallest three": the index says which component m of q is largest in magnitude,
// and that one is left out. q and -q are the same rotation, so the reader takes it as positive and
// recovers it from the unit length. The other three, divided by m, are (a, b, c). Then
//
//   (a, b, c) / sqrt(1 + a^2 + b^2 + c^2)
//
// are those components of the unit quaternion. Each is within 1 / sqrt(2) of zero, so multiplying
// by B * sqrt(2) gives steps that fill the field.
//
// This runs on the game's thread, so it takes four bones at a time, one in each lane of a Quad.
#include "client_sdk/src/core/packed_bones.h"

#include <algorithm>

#include "service/base/assert.h"
#include "service/base/quad.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

constexpr size_t kBonesAtOnce = 4;
constexpr float kBoneBias = packed::Bias(packed::kBoneBits);

struct FourVectors {
  Quad x, y, z, w;
};

// Reads four floats from each bone, starting at `offset`, and transposes them: a bone to a lane.
FourVectors Gather(const std::array<const float*, kBonesAtOnce>& lanes, int offset) {
  const auto row = [&](int lane) {
    Quad floats;
    std::memcpy(&floats, lanes[lane] + offset, sizeof floats);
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

// The quaternions must be finite, but need not be unit. One that is all zero becomes the identity.
SmallestThree SmallestThreeOf(const FourVectors& q) {
  const QuadBits y_beats_x = Magnitudes(q.y) > Magnitudes(q.x);
  const QuadBits z_beats_w = Magnitudes(q.z) > Magnitudes(q.w);
  const Quad larger_xy = y_beats_x ? q.y : q.x;
  const Quad larger_zw = z_beats_w ? q.z : q.w;
  const QuadBits xy_wins = Magnitudes(larger_xy) > Magnitudes(larger_zw);
  // A vector comparison gives -1 for true, so this is 0 for x, 1 for y, 2 for z and 3 for w.
  const QuadBits left_out = xy_wins ? -y_beats_x : z_beats_w + 3;
  const Quad larger_zw_or_one = larger_zw == 0 ? 1.0F : larger_zw;
  const Quad largest = xy_wins ? larger_xy : larger_zw_or_one;
  // Dividing by the largest makes it positive, and keeps the squares in range.
  const Quad a = (left_out == 0 ? q.y : q.x) / largest;
  const Quad b = (xy_wins ? q.z : q.y) / largest;
  const Quad c = (left_out == 3 ? q.z : q.w) / largest;
  const Quad length_squared = 1 + a * a + b * b + c * c;
  const Quad length{std::sqrt(length_squared[0]), std::sqrt(length_squared[1]),
                    std::sqrt(length_squared[2]), std::sqrt(length_squared[3])};
  const Quad scale = kBoneBias * std::numbers::sqrt2_v<float> / length;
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
  HINDSIGHT_ASSERT(bones.size() % packed::kFloatsPerBone == 0);
  // The slack allows for rounding error, and still rounds to a value that fits.
  constexpr float kMaxSteps = kBoneBias + 0.25F;
  constexpr int kPairBits = 2 * packed::kBoneBits;
  const size_t count = bones.size() / packed::kFloatsPerBone;
  const float per_step = 1 / step;
  for (size_t first = 0; first < count; first += kBonesAtOnce) {
    // Lanes past the end repeat the last bone.
    const auto index = [&](size_t lane) { return std::min(first + lane, count - 1); };
    const auto bone = [&](size_t lane) { return &bones[index(lane) * packed::kFloatsPerBone]; };
    const std::array lanes{bone(0), bone(1), bone(2), bone(3)};
    const FourVectors position = Gather(lanes, /*offset=*/0);
    const FourVectors rotation = Gather(lanes, /*offset=*/3);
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
