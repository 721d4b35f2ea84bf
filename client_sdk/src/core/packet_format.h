// A cosmetic packet is a version byte, then records that each start with their kind. Numbers are
// varints, text follows its length, and lengths in the world are whole centimetres.
#pragma once

#include <cstdint>

#include "service/base/vec3.h"

namespace hindsight::sdk::packet {

inline constexpr char kFormatVersion = 1;

enum Record : uint8_t {
  // Shooter, command id, cue, then the point that its marks are measured from. With a flash, that
  // point is its origin.
  kShotWithFlash = 1,
  kShotWithoutFlash = 2,
  // Surface and actor id. It takes the next number from 1 for the rest of the packet.
  kMaterial = 3,
  // A CosmeticBatch with one of the other kinds of event.
  kEvent = 4,
  // Marks of the latest shot: 20 bits for each axis, and for an impact a 12-bit normal and a
  // material.
  kMiss = 5,
  kImpact = 6,
};

inline constexpr int kAxisBits = 20;
inline constexpr int64_t kAxisBias = int64_t{1} << (kAxisBits - 1);
inline constexpr int kMarkBytes = 9;
// A normal is two octahedral coordinates, each a count of steps either side of zero.
inline constexpr int kNormalFieldBits = 6;
inline constexpr int kNormalSteps = 31;
inline constexpr double kCentimetresPerMeter = 100;

// Octahedral encoding: folds the octahedron's lower half out to the corners of the unit square.
// It is its own inverse.
inline Vec3 FoldLowerHalf(const Vec3& v) {
  return {std::copysign(1 - std::abs(v.y), v.x), std::copysign(1 - std::abs(v.x), v.y), v.z};
}

}  // namespace hindsight::sdk::packet
