// The layout of Frame.packed_poses, which docs/sdk.md describes. The SDK writes it, and history
// keeps its bones as they are.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "service/base/transform.h"

namespace hindsight::packed {

static_assert(std::endian::native == std::endian::little);

// Each pose starts with its actor's id. Format 1 then has one varint for its bones and its
// teleport. Format 2 has one for its bones and one for these flags, and then any carrier and aim.
inline constexpr uint8_t kFirstFormat = 1;
inline constexpr uint8_t kFormatWithFlags = 2;
inline constexpr uint32_t kTeleported = 1;
inline constexpr uint32_t kHasCarrier = 2;
inline constexpr uint32_t kHasAim = 4;
inline constexpr uint32_t kKnownFlags = kTeleported | kHasCarrier | kHasAim;

// A pitch and a yaw, in steps.
using Aim = std::array<int16_t, 2>;
inline constexpr float kAimStepsPerDegree = 128;

inline constexpr size_t kHeaderBytes = 1 + sizeof(float) + 3 * sizeof(double);
inline constexpr size_t kRootBytes = 16;
inline constexpr size_t kBoneBytes = 10;
inline constexpr int kFloatsPerBone = 7;

inline constexpr int kBoneBits = 13;
inline constexpr int kRootPositionBits = 24;
inline constexpr int kRootRotationBits = 18;
// Lengths count in steps: 4 metres across a bone's bits, and a quarter of that step for a root.
inline constexpr double kBoneStepsPerMeter = 4095 / 2.0;
inline constexpr double kRootStepsPerBoneStep = 4;

__extension__ using Bits = unsigned __int128;

// Fields hold a whole number of steps plus this, so that zero is exact.
constexpr int32_t Bias(int width) { return (1 << (width - 1)) - 1; }

inline Bits Load(const uint8_t* bytes, size_t count) {
  Bits bits = 0;
  std::memcpy(&bits, bytes, count);
  return bits;
}

inline int32_t Field(Bits bits, int index, int width) {
  return static_cast<int32_t>(bits >> (index * width) & ((1U << width) - 1)) - Bias(width);
}

inline Vec3 Steps(Bits bits, int width) {
  return {static_cast<double>(Field(bits, 0, width)), static_cast<double>(Field(bits, 1, width)),
          static_cast<double>(Field(bits, 2, width))};
}

// The largest component is left out and taken as positive; the others are within 1 / sqrt(2).
inline Quat UnpackRotation(Bits bits, int width) {
  const Vec3 rest = Steps(bits, width) * (std::numbers::sqrt2 / 2 / Bias(width));
  const double largest = std::sqrt(std::max(1 - LengthSquared(rest), 0.0));
  switch (static_cast<int>(bits >> (3 * width)) & 3) {
    case 0:
      return {largest, rest.x, rest.y, rest.z};
    case 1:
      return {rest.x, largest, rest.y, rest.z};
    case 2:
      return {rest.x, rest.y, largest, rest.z};
    default:
      return {rest.x, rest.y, rest.z, largest};
  }
}

inline std::array<float, kFloatsPerBone> UnpackBone(const uint8_t* bytes, float step) {
  const Bits bits = Load(bytes, kBoneBytes);
  const auto length = [&](int i) { return static_cast<float>(Field(bits, i, kBoneBits)) * step; };
  const Quat q = UnpackRotation(bits >> (3 * kBoneBits), kBoneBits);
  return {length(0),
          length(1),
          length(2),
          static_cast<float>(q.x),
          static_cast<float>(q.y),
          static_cast<float>(q.z),
          static_cast<float>(q.w)};
}

inline Transform UnpackRoot(const uint8_t* bytes, const Vec3& origin, float step) {
  const Bits bits = Load(bytes, kRootBytes);
  return {origin + Steps(bits, kRootPositionBits) * (step / kRootStepsPerBoneStep),
          UnpackRotation(bits >> (3 * kRootPositionBits), kRootRotationBits)};
}

}  // namespace hindsight::packed
