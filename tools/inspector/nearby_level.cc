#include "tools/inspector/nearby_level.h"

#include "service/content/levels/level_wire.h"

namespace hindsight {
namespace {

constexpr double kCellMeters = 3;
constexpr double kAroundCellMeters = 7;
constexpr double kMaxSteps = 128;

}  // namespace

void NearbyLevel::AddAlong(const Scene& scene, const Vec3& from, const Vec3& to) {
  const Level* level = scene.level();
  if (level == nullptr) return;
  if (level->hash() != level_hash_) {
    level_hash_ = level->hash();
    cells_.clear();
    primitives_.clear();
  }
  const double meter = scene.rules().units_per_meter;
  const double size = kCellMeters * meter;
  const int steps = static_cast<int>(std::min(Distance(from, to) / size, kMaxSteps)) + 1;
  for (int step = 0; step <= steps; ++step) {
    const Vec3 point = Lerp(from, to, static_cast<double>(step) / steps);
    const Vec3 cell = point / size;
    if (!cells_.insert({std::llround(cell.x), std::llround(cell.y), std::llround(cell.z)}).second) {
      continue;
    }
    std::vector<uint32_t> found;
    level->ForEachNear(point, kAroundCellMeters * meter, [&](uint32_t primitive) {
      if (primitives_.insert(primitive).second) found.push_back(primitive);
    });
    std::sort(found.begin(), found.end());
    for (const uint32_t primitive : found) AppendPrimitive(*level, primitive, level_);
  }
}

}  // namespace hindsight
