// The nodes of a Bvh, and how they are built.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace hindsight {

// One register on any CPU with SIMD.
using Float4 = float __attribute__((vector_size(4 * sizeof(float))));

inline Float4 Min(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 Max(Float4 a, Float4 b) { return a > b ? a : b; }

// Its lanes are x, y, z and one that is not used. It is empty at first.
struct FloatBox {
  Float4 low = Float4{} + std::numeric_limits<float>::infinity();
  Float4 high = Float4{} - std::numeric_limits<float>::infinity();
};

// Up to four children, with one lane for each. A lane with no child has an empty box.
struct BvhNode {
  static constexpr int kWidth = 4;
  // Set in a child that is an item. Any other is the index of a node.
  static constexpr uint32_t kItemFlag = 1U << 31;
  // No node is further below the root.
  static constexpr int kMaxDepth = 48;

  // By axis.
  std::array<Float4, 3> low;
  std::array<Float4, 3> high;
  std::array<uint32_t, kWidth> children;
};

struct BvhItem {
  FloatBox box;
  uint32_t index = 0;
};

// The root comes first. There must be at least one item.
std::vector<BvhNode> BuildBvhNodes(std::vector<BvhItem> items);

}  // namespace hindsight
