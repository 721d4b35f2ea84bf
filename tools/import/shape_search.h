#pragma once

#include <span>

#include "service/engine/geometry/shape.h"

namespace hindsight {

// From the simplest to the least so.
enum class ShapeKind : uint8_t { kSphere, kCapsule, kAlignedBox, kTurnedBox };

// A ray in a bone's space, and what it is worth to have a hitbox on its way. That may be negative.
struct ValuedRay {
  Ray ray;
  double value = 0;
};

// A shape that roughly fills some points, of which there must be at least one.
Shape GuessShape(ShapeKind kind, std::span<const Vec3> points);

struct ValuedShape {
  Shape shape;
  double value = 0;
};

// Moves and resizes a shape, in ever smaller steps, for as long as it gains.
ValuedShape ImproveShape(ShapeKind kind, const Shape& start, std::span<const ValuedRay> rays);

}  // namespace hindsight
