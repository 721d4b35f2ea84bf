#include "service/level/level.h"

#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

// A rough sheet of triangles over [0, 12] x [0, 12], laid twice so that every face has a flush
// twin.
LevelGeometry RoughGround(const Vec3& offset, std::vector<Vec3>& seams) {
  constexpr int kSide = 13;
  Random random(3);
  std::vector<Vec3> grid;
  for (int i = 0; i < kSide * kSide; ++i) {
    const std::div_t cell = std::div(i, kSide);
    const Vec3 exact = offset + Vec3{cell.rem * 1.0, cell.quot * 1.0, 0} + random.Within(0.2);
    grid.push_back(
        {static_cast<float>(exact.x), static_cast<float>(exact.y), static_cast<float>(exact.z)});
  }
  LevelGeometry geometry{.surfaces = {"first", "second"}};
  for (const uint32_t surface : {0, 1}) {
    for (int i = 0; i < kSide * (kSide - 1); ++i) {
      if (i % kSide == kSide - 1) continue;
      for (const int corner : {i + 1, i + kSide}) {
        LevelGeometry::Face& face = geometry.faces.emplace_back(LevelGeometry::Face{{}, surface});
        for (int k = 0; k < 9; ++k)
          face.corners[k] =
              static_cast<float>(grid[std::array{i, corner, i + kSide + 1}[k / 3]][k % 3]);
        if (i > kSide && i % kSide > 0)
          seams.insert(seams.end(), {grid[i], (grid[i] + grid[corner]) / 2});
      }
    }
  }
  return geometry;
}

TEST(Level, NoRayLeaksAtASeamAndEveryInstructionSetPicksTheSameFace) {
  for (const Vec3& offset : {Vec3{}, Vec3{1e5, 1e5, -300}}) {
    std::vector<Vec3> seams;
    const LevelGeometry geometry = RoughGround(offset, seams);
    const auto best = Must(Level::Build(geometry));
    const auto oldest = Must(Level::Build(geometry, "sse2"));
    Random random(4);
    for (const Vec3& seam : seams) {
      for (const Vec3& from :
           {Vec3{0, 0, 10}, Vec3{0, 0, -5000}, Vec3{0, 0, 30} + random.Within(5)}) {
        const Ray ray = RayThrough(seam + from, seam);
        const LevelHit hit = best->Raycast(ray, 1e6).value_or(LevelHit{-1});
        ASSERT_NEAR(hit.distance, Length(from), 1e-6);
        ASSERT_EQ(best->SurfaceOf(hit.primitive), "first");
        ASSERT_EQ(oldest->Raycast(ray, 1e6).value_or(LevelHit{0, {}, ~0U}).primitive,
                  hit.primitive);
      }
    }
  }
}

TEST(Level, FlushBlocksLeaveNoSeamAndAShotFromTheirTopGetsAway) {
  const Quat turn = Normalized({0, 0, 0.37, 1});
  const auto level = Must(Level::Build({.blocks = {{{{Rotate(turn, {5, 1, 0}), turn}, {1, 1, 1}}},
                                                   {{{Rotate(turn, {5, -1, 0}), turn}, {1, 1, 1}}}},
                                        .surfaces = {""}}));
  EXPECT_NEAR(level->Raycast({{}, Rotate(turn, {1, 0, 0})}, 100).value_or(LevelHit{}).distance, 4,
              1e-6);
  const Vec3 on_top = Rotate(turn, {5, 0.5, 1});
  EXPECT_FALSE(level->Raycast({on_top, Rotate(turn, {1, 0, 0})}, 100));
  EXPECT_FALSE(level->Raycast({on_top, {0, 0, 1}}, 100));
  EXPECT_TRUE(level->Raycast({on_top, {0, 0, -1}}, 100));
}

}  // namespace
}  // namespace hindsight
