#include "tools/cli/level_summary.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

std::string DescribeParts(const LevelGeometry& geometry) {
  std::map<std::string, size_t> solids;
  for (const LevelGeometry::Solid& solid : geometry.solids) {
    const auto* capsule = std::get_if<Capsule>(&solid.shape);
    ++solids[capsule == nullptr ? "block" : capsule->a == capsule->b ? "sphere" : "capsule"];
  }
  std::string text = absl::StrCat(geometry.faces.size(), " triangles");
  for (const auto& [kind, count] : solids) {
    absl::StrAppend(&text, ", ", count, " ", kind, count == 1 ? "" : "s");
  }
  for (const LevelGeometry::Terrain& terrain : geometry.terrains) {
    const HeightGrid& grid = terrain.heightfield.grid();
    absl::StrAppend(&text, ", ", grid.columns, " x ", grid.heights.size() / grid.columns,
                    " heights");
  }
  return text;
}

// The most used first.
std::string DescribeSurfaces(const LevelGeometry& geometry) {
  std::vector<size_t> uses(geometry.surfaces.size());
  for (const LevelGeometry::Solid& solid : geometry.solids) ++uses[solid.surface];
  for (const LevelGeometry::Face& face : geometry.faces) ++uses[face.surface];
  for (const LevelGeometry::Terrain& terrain : geometry.terrains) {
    uses[terrain.surface] += terrain.heightfield.triangle_count();
  }
  std::map<std::string, size_t> by_name;
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] > 0) by_name[geometry.surfaces[i]] += uses[i];
  }
  std::vector<std::pair<std::string, size_t>> surfaces(by_name.begin(), by_name.end());
  std::ranges::stable_sort(surfaces, std::greater(),
                           [](const auto& entry) { return entry.second; });
  constexpr size_t kMaxListed = 100;
  const size_t unlisted = surfaces.size() - std::min(surfaces.size(), kMaxListed);
  surfaces.resize(surfaces.size() - unlisted);
  const auto describe = [](std::string* out, const auto& entry) {
    absl::StrAppend(out, Quoted(entry.first), " (", entry.second, ")");
  };
  return absl::StrJoin(surfaces, ", ", describe) +
         (unlisted > 0 ? absl::StrCat(", and ", unlisted, " more") : "");
}

std::string DescribePoint(const Vec3& point) {
  // Adding zero folds -0 into 0.
  return absl::StrFormat("[%g, %g, %g]", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

}  // namespace

std::string SummaryOf(const Level& level) {
  const auto& [low, high] = level.bounds();
  return absl::StrFormat("%s, hash %016x\n  bounds: %s to %s, size %s\n  surfaces: %s\n",
                         DescribeParts(level.geometry()), level.hash(), DescribePoint(low),
                         DescribePoint(high), DescribePoint(high - low),
                         DescribeSurfaces(level.geometry()));
}

}  // namespace hindsight
