#include "service/content/levels/polygon.h"

#include <numeric>

#include "service/base/portable_math.h"
#include "service/engine/geometry/triangle.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

std::string Nowhere() { return "here"; }

std::vector<uint32_t> EveryCorner(const IndexedMesh& mesh) {
  std::vector<uint32_t> corners(mesh.vertices.size());
  std::iota(corners.begin(), corners.end(), 0);
  return corners;
}

// Bars of whole heights side by side, so that many corners line up.
TEST(Polygons, ASkylineIsCoveredExactlyFromAnyCornerInAnyPlane) {
  Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const uint32_t bars = 1 + random.Below(8);
    std::vector<std::array<float, 2>> outline = {{0, 0}, {static_cast<float>(bars), 0}};
    double area = 0;
    for (uint32_t bar = bars; bar > 0; --bar) {
      const auto height = static_cast<float>(1 + random.Below(4));
      outline.push_back({static_cast<float>(bar), height});
      outline.push_back({static_cast<float>(bar - 1), height});
      area += height;
    }
    std::rotate(outline.begin(), outline.begin() + random.Below(outline.size()), outline.end());
    const bool is_reversed = random.Chance(0.5);
    if (is_reversed) std::reverse(outline.begin(), outline.end());
    const int axis = trial % 3;
    IndexedMesh mesh;
    for (const auto& [x, y] : outline) {
      Vertex& vertex = mesh.vertices.emplace_back();
      vertex[(axis + 1) % 3] = x;
      vertex[(axis + 2) % 3] = y;
    }
    FaceCutter cutter;
    ASSERT_OK(cutter.Add(EveryCorner(mesh), 0, mesh, Nowhere));
    double covered = 0;
    for (const auto& [corners, material] : mesh.faces) {
      const Vec3 normal =
          AreaNormal({ToVec3(mesh.vertices[corners[0]]), ToVec3(mesh.vertices[corners[1]]),
                      ToVec3(mesh.vertices[corners[2]])});
      const double part = (is_reversed ? -normal[axis] : normal[axis]) / 2;
      ASSERT_GE(part, 0) << trial;
      covered += part;
    }
    ASSERT_EQ(covered, area) << trial;
  }
}

TEST(Polygons, AFaceThatCrossesItselfGivesAWarning) {
  IndexedMesh mesh{
      .vertices = {{0, 0, 0}, {9, 0, 0}, {9, 4, 0}, {12, 4, 0}, {12, 2, 0}, {0, 2, 0}}};
  FaceCutter cutter;
  ASSERT_OK(cutter.Add(EveryCorner(mesh), 0, mesh, Nowhere));
  MeshScene scene;
  cutter.WarnOfCrossedFaces(scene);
  EXPECT_THAT(scene.warnings,
              testing::ElementsAre(testing::HasSubstr("a face here crosses itself")));
}

TEST(Polygons, TheArcCosineIsWithinAFloatsRounding) {
  for (int degrees = 1; degrees < 180; ++degrees) {
    const auto cosine = static_cast<float>(SinCosOf(Radians(degrees)).cos);
    EXPECT_FLOAT_EQ(ArcCosine(cosine), static_cast<float>(std::acos(double{cosine})));
  }
  EXPECT_EQ(ArcCosine(1), 0);
  EXPECT_TRUE(std::isnan(ArcCosine(1.0000001F)));
}

}  // namespace
}  // namespace hindsight
