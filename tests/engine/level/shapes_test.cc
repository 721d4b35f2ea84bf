// A level's spheres, capsules, hulls and heightfields.
#include <cmath>

#include "service/content/levels/level_wire.h"
#include "service/formats/packed_level.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

// Every corner is exact in a float, so that a mesh can be the very same surface.
v1::Level RandomTerrain(Random& random) {
  constexpr std::array kPlacements = {
      "origin: [-9, 2, 0], column_step: [1, 0, 0], row_step: [0, 1, 0], height_step: [0, 0, 1]",
      "origin: [4096, 0, 5], column_step: [0.5, 0, 0], row_step: [0, 0, 2], height_step: [0, 2, 0]",
      "column_step: [1, 1, 0], row_step: [-1, 0.5, 0.25], height_step: [0, 0.5, -1]"};
  auto level = FromYaml<v1::Level>(absl::StrCat(
      "heightfields: [{surface: soil, ", kPlacements[random.Below(kPlacements.size())], "}]"));
  v1::Level::Heightfield& field = *level.mutable_heightfields(0);
  field.set_columns(2 + random.Below(35));
  field.set_flip_diagonals(random.Chance(0.5));
  const uint32_t count = field.columns() * (2 + random.Below(35));
  for (uint32_t i = 0; i < count; ++i) {
    const bool is_hole = i > 0 && random.Chance(0.02);
    field.add_heights(is_hole ? NAN : static_cast<float>(random.Below(64)) / 16);
  }
  return level;
}

// As geometry.proto describes it.
v1::Level AsMesh(const v1::Level::Heightfield& field) {
  v1::Level level;
  v1::Level::Mesh& mesh = *level.add_meshes();
  const int columns = static_cast<int>(field.columns());
  const auto point = [&](int i) {
    const int row = i / columns;
    return FromWire(field.origin()) + FromWire(field.column_step()) * (i % columns) +
           FromWire(field.row_step()) * row + FromWire(field.height_step()) * field.heights(i);
  };
  const bool is_mirrored = Dot(Cross(FromWire(field.column_step()), FromWire(field.row_step())),
                               FromWire(field.height_step())) < 0;
  const auto add = [&](int a, int b, int c) {
    if (std::isnan(field.heights(a) + field.heights(b) + field.heights(c))) return;
    for (const int corner : {a, is_mirrored ? c : b, is_mirrored ? b : c}) {
      mesh.add_indices(mesh.indices_size());
      for (int axis = 0; axis < 3; ++axis) {
        mesh.add_vertices(static_cast<float>(point(corner)[axis]));
      }
    }
  };
  for (int i = 0; i + columns < field.heights_size(); ++i) {
    if (i % columns == columns - 1) continue;
    if (field.flip_diagonals()) {
      add(i + 1, i + columns + 1, i + columns);
      add(i + columns, i, i + 1);
    } else {
      add(i, i + 1, i + columns + 1);
      add(i + columns + 1, i + columns, i);
    }
  }
  return level;
}

double DistanceOr(const std::optional<LevelHit>& hit) { return hit ? hit->distance : -1; }

TEST(LevelShapes, AHeightfieldAnswersEveryQueryAsItsMeshDoes) {
  Random random(7);
  int hits = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const v1::Level wire = RandomTerrain(random);
    const auto terrain = Must(BuildLevel(wire));
    const auto mesh = Must(BuildLevel(AsMesh(wire.heightfields(0))));
    for (int i = 0; i < 200 && mesh->primitive_count() > 0; ++i) {
      // Half are aimed at a corner, and some of those along an axis.
      const Vec3 corner = mesh->TriangleOf(random.Below(mesh->primitive_count()))[0];
      const Vec3 aim = i % 2 == 0 ? corner : corner + random.Within(1);
      const Vec3 from =
          aim + (i % 8 == 0 ? AlongAxis(i % 3, 20) : random.Within(i % 5 == 0 ? 3000 : 30));
      const Ray ray = RayThrough(from, aim);
      const double distance = DistanceOr(mesh->Raycast(ray, 1e4));
      ASSERT_EQ(DistanceOr(terrain->Raycast(ray, 1e4)), distance) << trial << " " << i;
      const Ray near{ray.At(Distance(from, aim) - 4), ray.direction};
      ASSERT_EQ(DistanceOr(terrain->Sweep(near, 6, 0.3)), DistanceOr(mesh->Sweep(near, 6, 0.3)));
      ASSERT_TRUE(terrain->FrontsAt(aim, 0.2) == mesh->FrontsAt(aim, 0.2));
      const auto same = [](const Wall& a, const Wall& b) {
        return a.distance == b.distance && a.thickness == b.thickness &&
               a.faces_away == b.faces_away;
      };
      ASSERT_TRUE(std::ranges::equal(terrain->ListWalls(ray), mesh->ListWalls(ray), same));
      if (distance > 0) ++hits;
    }
  }
  EXPECT_GT(hits, 5000);
}

constexpr char kEveryShape[] = R"(
  capsules: [{capsule: {a: [20, -3, 0], b: [20, 3, 0], radius: 0.5}, surface: pipe},
             {capsule: {a: [0, 9, 0], b: [0, 9, 0], radius: 1}, surface: ball}]
  spheres: [{sphere: {center: [10, 0, 0], radius: 2}, surface: rock}]
  blocks: [{box: {center: [0, -9, 0], half_extents: [1, 1, 1]}, surface: crate}]
  hulls: [{vertices: [30, 0, 0, 33, -2, -2, 33, 2, -2, 33, 0, 3, 32, 0, 0], surface: spike}]
  heightfields:
    - {origin: [40, -1, 0], column_step: [2, 0, 0], row_step: [0, 2, 0], height_step: [0, 0, 1],
       columns: 3, heights: [-1, 1, -1, -1, 1, -1], surface: hill}
    - {origin: [50, -1, 0], column_step: [4, 0, 0], row_step: [0, 2, 0], height_step: [0, 0, 1],
       columns: 3, heights: [-1, 1, -1, -1, 1, -1], surface: dune})";

TEST(LevelShapes, EachIsAWallOfItsOwnThicknessAndSurface) {
  const auto level = Must(BuildLevel(FromYaml<v1::Level>(kEveryShape)));
  std::vector<std::string> walls;
  for (const Wall& wall : level->ListWalls({{}, {1, 0, 0}})) {
    walls.push_back(
        absl::StrCat(level->SurfaceOf(wall.primitive), " ", wall.distance, " ", wall.thickness));
  }
  EXPECT_THAT(walls, testing::ElementsAre("rock 8 4", "pipe 19.5 1", "spike 30 3", "hill 41 2",
                                          "dune 52 4"));
}

TEST(LevelShapes, ASphereStopsWhatIsInsideItAndLetsGoOfWhatIsOnIt) {
  const auto level = Must(BuildLevel(FromYaml<v1::Level>(kEveryShape)));
  EXPECT_EQ(DistanceOr(level->Raycast({{10, 1, 0}, {0, 0, 1}}, 9)), 0);
  EXPECT_EQ(DistanceOr(level->Raycast({{10, 0, 2}, {0, 0, 1}}, 9)), -1);
  EXPECT_NEAR(DistanceOr(level->Sweep({{10, 0, 5}, {0, 0, -1}}, 9, 0.5)), 2.5, 1e-9);
  EXPECT_EQ(DistanceOr(level->Sweep({{10, 0, 2.5}, {0, 0, 1}}, 9, 0.5)), -1);
  EXPECT_TRUE(level->FrontsAt({10, 0, 1.999}, 0.01) == (absl::InlinedVector<Vec3, 8>{{0, 0, 1}}));
}

TEST(LevelShapes, APackedLevelKeepsItsHashAndEveryNumberCounts) {
  const auto wire = FromYaml<v1::Level>(kEveryShape);
  const auto level = Must(BuildLevel(wire));
  EXPECT_EQ(Must(BuildPackedLevel(PackLevel(*level), level->primitive_count()))->hash(),
            level->hash());
  EXPECT_THAT(BuildPackedLevel(PackLevel(*level), level->primitive_count() - 1).status(),
              Fails(absl::StatusCode::kResourceExhausted, "primitives"));
  std::vector<v1::Level> others(4, wire);
  others[0].mutable_spheres(0)->mutable_sphere()->set_radius(3);
  others[1].mutable_heightfields(1)->set_heights(5, 0);
  others[2].mutable_heightfields(0)->set_flip_diagonals(true);
  others[3].mutable_heightfields(0)->set_columns(2);
  for (const v1::Level& other : others) EXPECT_NE(Must(BuildLevel(other))->hash(), level->hash());
}

}  // namespace
}  // namespace hindsight
