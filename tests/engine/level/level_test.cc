#include "service/engine/level/level.h"

#include <map>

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
        for (int k = 0; k < 9; ++k) {
          face.corners[k] =
              static_cast<float>(grid[std::array{i, corner, i + kSide + 1}[k / 3]][k % 3]);
        }
        if (i > kSide && i % kSide > 0) {
          seams.insert(seams.end(), {grid[i], (grid[i] + grid[corner]) / 2});
        }
      }
    }
  }
  return geometry;
}

TEST(Level, NoRayLeaksAtASeamAndTheFirstOfTwoFlushFacesIsHit) {
  for (const Vec3& offset : {Vec3{}, Vec3{1e5, 1e5, -300}}) {
    std::vector<Vec3> seams;
    const LevelGeometry geometry = RoughGround(offset, seams);
    const auto level = Level::Build(geometry);
    Random random(4);
    for (const Vec3& seam : seams) {
      for (const Vec3& from :
           {Vec3{0, 0, 10}, Vec3{0, 0, -5000}, Vec3{0, 0, 30} + random.Within(5)}) {
        const Ray ray = RayThrough(seam + from, seam);
        const LevelHit hit = level->Raycast(ray, 1e6).value_or(LevelHit{-1});
        ASSERT_NEAR(hit.distance, Length(from), 1e-6);
        ASSERT_EQ(level->SurfaceOf(hit.primitive), "first");
      }
    }
  }
}

TEST(Level, FlushBlocksLeaveNoSeamAndAShotFromTheirTopGetsAway) {
  const Quat turn = Normalized({0, 0, 0.37, 1});
  const auto level = Level::Build({.solids = {{Box{{Rotate(turn, {5, 1, 0}), turn}, {1, 1, 1}}},
                                              {Box{{Rotate(turn, {5, -1, 0}), turn}, {1, 1, 1}}}},
                                   .surfaces = {""}});
  EXPECT_NEAR(level->Raycast({{}, Rotate(turn, {1, 0, 0})}, 100).value_or(LevelHit{}).distance, 4,
              1e-6);
  const Vec3 on_top = Rotate(turn, {5, 0.5, 1});
  EXPECT_FALSE(level->Raycast({on_top, Rotate(turn, {1, 0, 0})}, 100));
  EXPECT_FALSE(level->Raycast({on_top, {0, 0, 1}}, 100));
  EXPECT_TRUE(level->Raycast({on_top, {0, 0, -1}}, 100));
}

// Twelve triangles that face outwards.
void AddBoxMesh(const Vec3& low, const Vec3& high, uint32_t surface, LevelGeometry& geometry) {
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool is_high = side % 2 == 1;
    for (const std::array<int, 3>& corners : {std::array{0, 1, 3}, std::array{0, 3, 2}}) {
      LevelGeometry::Face& face = geometry.faces.emplace_back(LevelGeometry::Face{{}, surface});
      for (int k = 0; k < 3; ++k) {
        const int corner = corners[is_high ? k : 2 - k];
        const std::array<bool, 3> highs = {is_high, (corner & 1) != 0, (corner & 2) != 0};
        for (int i = 0; i < 3; ++i) {
          const int along = (axis + i) % 3;
          face.corners[3 * k + along] = static_cast<float>((highs[i] ? high : low)[along]);
        }
      }
    }
  }
}

// On a grid, boxes are often flush, and rays often pass through the edges between triangles.
TEST(Level, EachOfManyMeshesThatTouchAndOverlapHasItsOwnThickness) {
  Random random(8);
  const auto on_grid = [&](uint32_t steps) {
    return Vec3{1.0 * random.Below(steps), 1.0 * random.Below(steps), 1.0 * random.Below(steps)};
  };
  size_t crossed = 0;
  for (int trial = 0; trial < 100; ++trial) {
    LevelGeometry geometry;
    std::vector<Box> boxes;
    for (uint32_t i = 0; i < 10; ++i) {
      const Box& box = boxes.emplace_back(Box{{on_grid(4), {}}, on_grid(2) + Splat(1)});
      AddBoxMesh(box.placement.position - box.half_extents,
                 box.placement.position + box.half_extents, i, geometry);
      geometry.surfaces.push_back(std::to_string(i));
    }
    const auto level = Level::Build(geometry);
    const Vec3 mark = on_grid(3) + Splat(0.5);
    const Ray ray = RayThrough(mark + (trial % 2 == 0 ? Vec3{-20, 0, 0} : Vec3{-20, 7, 3}), mark);
    std::map<std::string, double> expected;
    for (size_t i = 0; i < boxes.size(); ++i) {
      if (const auto inside = CrossBox(boxes[i].placement.ToLocal(ray), boxes[i].half_extents)) {
        expected[std::to_string(i)] = inside->leave - inside->enter;
      }
    }
    const WallList walls = level->ListWalls(ray);
    ASSERT_EQ(walls.size(), expected.size()) << "trial " << trial;
    for (const Wall& wall : walls) {
      ASSERT_NEAR(wall.thickness, expected[level->SurfaceOf(wall.primitive)], 1e-6) << trial;
    }
    crossed += walls.size();
  }
  EXPECT_GT(crossed, 300U);
}

TEST(Level, MeshesOfOneSurfaceThatTouchKeepTheirThicknesses) {
  LevelGeometry geometry{.surfaces = {"wood"}};
  const std::vector<double> faces = {1, 1.25, 3.25, 3.75, 7.75};
  for (size_t i = 0; i + 1 < faces.size(); ++i) {
    AddBoxMesh({faces[i], -9, -9}, {faces[i + 1], 9, 9}, 0, geometry);
  }
  const auto level = Level::Build(geometry);
  for (const Vec3& toward : {Vec3{1, 0, 0}, Vec3{0.8, 0.6, 0}}) {
    const WallList walls = level->ListWalls({{}, toward});
    ASSERT_EQ(walls.size(), faces.size() - 1);
    for (size_t i = 0; i < walls.size(); ++i) {
      EXPECT_NEAR(walls[i].thickness, (faces[i + 1] - faces[i]) / toward.x, 1e-6) << i;
    }
  }
}

}  // namespace
}  // namespace hindsight
