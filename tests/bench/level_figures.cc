// Loading rolling hills, as a mesh and as a heightmap.
#include <assimp/postprocess.h>
#include <malloc.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <ctime>

#include "absl/strings/str_format.h"
#include "service/content/levels/level_file.h"
#include "tests/bench/figures.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

// Two million triangles.
constexpr int kMeshSide = 1001;
constexpr int kHeightmapSide = 4097;
constexpr double kHighestHill = 60;

// From 0 to 1.
double HillHeight(int column, int row) {
  return (std::sin(column / 40.0) + std::cos(row / 63.0) + 2) / 4;
}

std::string HillsAsObj() {
  std::string text;
  for (int row = 0; row < kMeshSide; ++row) {
    for (int column = 0; column < kMeshSide; ++column) {
      absl::StrAppendFormat(&text, "v %d.000000 %d.000000 %.6f\n", column, row,
                            kHighestHill * HillHeight(column, row));
      if (row == 0 || column == 0) continue;
      const int last = row * kMeshSide + column + 1;
      absl::StrAppendFormat(&text, "f %d %d %d\nf %d %d %d\n", last, last - 1, last - kMeshSide - 1,
                            last, last - kMeshSide - 1, last - kMeshSide);
    }
  }
  return text;
}

std::string HillsAsRaw() {
  std::string bytes;
  for (int row = 0; row < kHeightmapSide; ++row) {
    for (int column = 0; column < kHeightmapSide; ++column) {
      const auto height = static_cast<uint16_t>(UINT16_MAX * HillHeight(column, row));
      bytes.append(reinterpret_cast<const char*>(&height), sizeof(height));
    }
  }
  return bytes;
}

// The least of three tries.
double CpuSecondsOf(absl::FunctionRef<void()> work) {
  double least = INFINITY;
  for (int round = 0; round < 3; ++round) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

double AllocatedMebibytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

// Of 200 metres, from head height and about level, over the ground that both levels have.
double MicrosecondsPerRay(const Level& level) {
  constexpr int kRays = 100'000;
  const double seconds = CpuSecondsOf([&] {
    Random random(1);
    for (int i = 0; i < kRays; ++i) {
      const Vec3 at = Splat(500) + random.Within(300);
      const double ground =
          kHighestHill * HillHeight(static_cast<int>(at.x), static_cast<int>(at.y));
      const Vec3 toward = random.Within(1);
      const Vec3 eye{at.x, at.y, ground + 2};
      level.Raycast(RayThrough(eye, eye + Vec3{toward.x, toward.y, toward.z / 10}), 200);
    }
  });
  return seconds * 1e6 / kRays;
}

}  // namespace

void MeasureLevels(Report& report) {
  std::map<std::string, double> figures;
  const ScratchFolder folder;
  const std::string mesh = folder.Write("hills.obj", HillsAsObj());
  folder.Write("island.r16", HillsAsRaw());
  const std::string heightmap = folder.Write(
      "island.yaml",
      absl::StrCat("heightmaps: [{file: island.r16, column_step: [1, 0, 0], row_step: [0, 1, 0], ",
                   "height_step: [0, 0, ", kHighestHill, "]}]"));

  figures["load_obj_s"] = CpuSecondsOf([&] { Must(LoadLevel(mesh)); });
  figures["load_obj_vs_assimp_parse"] = figures["load_obj_s"] / CpuSecondsOf([&] {
                                          Assimp::Importer().ReadFile(mesh, aiProcess_Triangulate);
                                        });
  figures["load_heightmap_s"] = CpuSecondsOf([&] { Must(LoadLevel(heightmap)); });
  figures["load_heightmap_vs_obj"] = figures["load_heightmap_s"] / figures["load_obj_s"];

  const double before = AllocatedMebibytes();
  const auto terrain = Must(LoadLevel(heightmap));
  figures["heightmap_mib"] = AllocatedMebibytes() - before;
  figures["ray_at_heightmap_us"] = MicrosecondsPerRay(*terrain);
  figures["ray_at_heightmap_vs_mesh"] =
      figures["ray_at_heightmap_us"] / MicrosecondsPerRay(*Must(LoadLevel(mesh)));

  TextTable table({"figure", "measured"}, 1);
  for (const auto& [name, value] : figures) table.Add({name, report.Keep(name, value)});
  report.tables.emplace_back("Large levels", std::move(table));
}

}  // namespace hindsight
