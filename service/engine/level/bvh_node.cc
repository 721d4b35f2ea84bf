// Builds from the top down, by the surface area heuristic: a ray meets a box about as often as its
// area says, so the best cut makes area x items, summed over both sides, the least.
#include "service/engine/level/bvh_node.h"

#include <algorithm>
#include <optional>
#include <span>

#include "service/base/assert.h"

namespace hindsight {
namespace {

constexpr size_t kMaxBins = 16;
// A cut is chosen from this many of a group's items, so a large group costs only one pass.
constexpr size_t kMaxSamples = 4096;
// Small groups are most of the work of building, and their cuts matter least.
constexpr size_t kFewestToTryEveryAxis = 32;
// From here down groups are halved, which ends any within kMaxDepth.
constexpr int kMaxHeuristicDepth = 28;

void Grow(FloatBox& box, const FloatBox& other) {
  box.low = Min(box.low, other.low);
  box.high = Max(box.high, other.high);
}

Float4 CenterOf(const FloatBox& box) { return (box.low + box.high) / 2; }

float HalfAreaOf(const FloatBox& box) {
  const Float4 size = box.high - box.low;
  return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

int LongestAxisOf(const FloatBox& box) {
  const Float4 size = box.high - box.low;
  const int longer = size[0] >= size[1] ? 0 : 1;
  return size[longer] >= size[2] ? longer : 2;
}

struct Group {
  std::span<BvhItem> items;
  FloatBox box;
};

Group GroupOf(std::span<BvhItem> items) {
  Group group{items};
  for (const BvhItem& item : items) Grow(group.box, item.box);
  return group;
}

// Items whose centres are below `position` go on one side.
struct Cut {
  int axis = 0;
  float position = 0;
  float cost = 0;
};

// Nothing if the centres are all at one point along it.
std::optional<Cut> BestCutAlong(int axis, std::span<const BvhItem> items, size_t stride,
                                const FloatBox& centers) {
  const size_t bin_count = std::min(kMaxBins, items.size());
  const float start = centers.low[axis];
  const float bin_width = (centers.high[axis] - start) / static_cast<float>(bin_count);
  if (bin_width < std::numeric_limits<float>::min()) return std::nullopt;

  struct Bin {
    FloatBox box;
    float count = 0;
  };
  std::array<Bin, kMaxBins> bins;
  for (size_t i = 0; i < items.size(); i += stride) {
    const auto index = static_cast<int>((CenterOf(items[i].box)[axis] - start) / bin_width);
    Bin& bin = bins[std::min<size_t>(index, bin_count - 1)];
    Grow(bin.box, items[i].box);
    bin.count += 1;
  }

  // The first bin and the last each have an item, so no side is empty.
  std::array<float, kMaxBins> costs = {};
  Bin below;
  Bin above;
  for (size_t i = 1; i < bin_count; ++i) {
    Grow(below.box, bins[i - 1].box);
    below.count += bins[i - 1].count;
    costs[i] += HalfAreaOf(below.box) * below.count;
    Grow(above.box, bins[bin_count - i].box);
    above.count += bins[bin_count - i].count;
    costs[bin_count - i] += HalfAreaOf(above.box) * above.count;
  }
  const auto best = std::min_element(&costs[1], costs.data() + bin_count) - costs.data();
  return Cut{axis, start + static_cast<float>(best) * bin_width, costs[best]};
}

std::optional<Cut> ChooseCut(std::span<const BvhItem> items) {
  const size_t stride = (items.size() + kMaxSamples - 1) / kMaxSamples;
  FloatBox centers;
  for (size_t i = 0; i < items.size(); i += stride) {
    const Float4 center = CenterOf(items[i].box);
    Grow(centers, {center, center});
  }
  if (items.size() < kFewestToTryEveryAxis) {
    return BestCutAlong(LongestAxisOf(centers), items, stride, centers);
  }
  std::optional<Cut> best;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Cut> cut = BestCutAlong(axis, items, stride, centers);
    if (cut && (!best || cut->cost < best->cost)) best = cut;
  }
  return best;
}

// Returns how many of the items it put first. Neither side is empty.
size_t Partition(const Group& group, int depth) {
  const std::span<BvhItem> items = group.items;
  const std::optional<Cut> cut = depth < kMaxHeuristicDepth ? ChooseCut(items) : std::nullopt;
  if (cut) {
    const auto middle = std::partition(items.begin(), items.end(), [&](const BvhItem& item) {
      return CenterOf(item.box)[cut->axis] < cut->position;
    });
    if (middle != items.begin() && middle != items.end()) return middle - items.begin();
  }
  const int axis = LongestAxisOf(group.box);
  const auto middle = items.begin() + std::ssize(items) / 2;
  std::nth_element(items.begin(), middle, items.end(), [&](const BvhItem& a, const BvhItem& b) {
    return CenterOf(a.box)[axis] < CenterOf(b.box)[axis];
  });
  return middle - items.begin();
}

// A lane that is not needed has no items.
std::array<Group, BvhNode::kWidth> Divide(const Group& whole, int depth) {
  std::array<Group, BvhNode::kWidth> groups;
  if (whole.items.size() <= groups.size()) {
    for (size_t i = 0; i < whole.items.size(); ++i) groups[i] = GroupOf(whole.items.subspan(i, 1));
    return groups;
  }
  // A group that fills one node is best left whole.
  const auto need = [&](const Group& group) {
    if (group.items.size() <= groups.size()) return -1.0F;
    return depth < kMaxHeuristicDepth ? HalfAreaOf(group.box)
                                      : static_cast<float>(group.items.size());
  };
  groups[0] = whole;
  for (size_t count = 1; count < groups.size(); ++count) {
    Group& widest =
        *std::max_element(groups.begin(), groups.begin() + count,
                          [&](const Group& a, const Group& b) { return need(a) < need(b); });
    if (need(widest) < 0) break;
    const size_t first_count = Partition(widest, depth);
    groups[count] = GroupOf(widest.items.subspan(first_count));
    widest = GroupOf(widest.items.first(first_count));
  }
  return groups;
}

uint32_t AddNode(const Group& whole, int depth, std::vector<BvhNode>& nodes) {
  HINDSIGHT_ASSERT(depth <= BvhNode::kMaxDepth);
  const auto index = static_cast<uint32_t>(nodes.size());
  nodes.emplace_back();
  BvhNode node = {};
  const std::array<Group, BvhNode::kWidth> groups = Divide(whole, depth);
  for (int lane = 0; lane < BvhNode::kWidth; ++lane) {
    const Group& group = groups[lane];
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][lane] = group.box.low[axis];
      node.high[axis][lane] = group.box.high[axis];
    }
    if (group.items.size() == 1) node.children[lane] = group.items[0].index | BvhNode::kItemFlag;
    if (group.items.size() > 1) node.children[lane] = AddNode(group, depth + 1, nodes);
  }
  nodes[index] = node;
  return index;
}

}  // namespace

std::vector<BvhNode> BuildBvhNodes(std::vector<BvhItem> items) {
  HINDSIGHT_ASSERT(!items.empty() && items.size() < BvhNode::kItemFlag);
  std::vector<BvhNode> nodes;
  // More than a usual tree needs. What is never written takes no memory.
  nodes.reserve(items.size() * 2 / 3 + 1);
  AddNode(GroupOf(items), 0, nodes);
  return nodes;
}

}  // namespace hindsight
