#include "service/content/levels/heightmap_file.h"

#include <bit>
#include <cmath>
#include <string>

#include <algorithm>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/content/levels/level_wire.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

constexpr uint64_t kMaxHeightmapSide = 8193;

absl::StatusOr<size_t> BytesPerHeight(const std::string& name) {
  if (absl::EndsWithIgnoreCase(name, ".r16") || absl::EndsWithIgnoreCase(name, ".raw")) {
    return sizeof(uint16_t);
  }
  if (absl::EndsWithIgnoreCase(name, ".r32")) return sizeof(float);
  return absl::InvalidArgumentError("a heightmap is a .r16, .raw or .r32 file; export it as raw");
}

// With both sides known, the file's size shows whether its depth is right.
absl::StatusOr<uint32_t> ColumnsOf(uint64_t size, size_t height_bytes,
                                   const v1::LevelImport::Heightmap& settings) {
  const uint64_t count = size / height_bytes;
  if (count > kMaxHeightmapSide * kMaxHeightmapSide) {
    return absl::InvalidArgumentError(absl::StrCat("it has over ", kMaxHeightmapSide, " x ",
                                                   kMaxHeightmapSide, " heights; cut it in tiles"));
  }
  const uint64_t columns =
      settings.columns() > 0 ? settings.columns() : std::llround(std::sqrt(count));
  const uint64_t rows = settings.rows() > 0 ? settings.rows() : columns;
  if (size > 0 && size % height_bytes == 0 && count == columns * rows) {
    return static_cast<uint32_t>(columns);
  }
  const bool is_declared = settings.columns() > 0 || settings.rows() > 0;
  return absl::InvalidArgumentError(absl::StrCat(
      "its ", size, " bytes are not ",
      is_declared ? absl::StrCat(rows, " rows of ", columns) : "a square of", " ", 8 * height_bytes,
      "-bit heights; check its depth, and set `columns` and `rows` if it is not square"));
}

template <typename Word>
Word WordAt(const char* bytes, bool big_endian) {
  Word word = 0;
  for (size_t i = 0; i < sizeof(Word); ++i) {
    word = word << 8 | static_cast<uint8_t>(bytes[big_endian ? i : sizeof(Word) - 1 - i]);
  }
  return word;
}

// The sum of the steps along a row of 16-bit heights.
uint64_t RoughnessOf(const std::string& row, bool big_endian) {
  uint64_t sum = 0;
  for (size_t i = sizeof(uint16_t); i < row.size(); i += sizeof(uint16_t)) {
    sum += std::abs(WordAt<uint16_t>(&row[i], big_endian) -
                    WordAt<uint16_t>(&row[i - sizeof(uint16_t)], big_endian));
  }
  return sum;
}

}  // namespace

absl::StatusOr<Heightfield> ReadHeightmap(std::istream& file, uint64_t size,
                                          const v1::LevelImport::Heightmap& settings) {
  HeightGrid grid = PlacementOfGrid(settings);
  ASSIGN_OR_RETURN(const size_t height_bytes, BytesPerHeight(settings.file()));
  // Longer than the first words of a pointer to Git LFS.
  constexpr size_t kStartBytes = 32;
  std::string start(std::min<uint64_t>(size, kStartBytes), '\0');
  file.read(start.data(), std::ssize(start)).seekg(0);
  RETURN_IF_ERROR(RefuseLfsPointer(start));
  ASSIGN_OR_RETURN(grid.columns, ColumnsOf(size, height_bytes, settings));

  const bool big_endian = settings.big_endian();
  grid.heights.reserve(size / height_bytes);
  uint64_t roughness = 0;
  uint64_t roughness_swapped = 0;
  std::string row(grid.columns * height_bytes, '\0');
  for (uint64_t done = 0; done < size; done += row.size()) {
    if (!file.read(row.data(), std::ssize(row))) {
      return absl::DataLossError("cannot be read to its end");
    }
    for (size_t i = 0; i < row.size(); i += height_bytes) {
      grid.heights.push_back(height_bytes == sizeof(float)
                                 ? std::bit_cast<float>(WordAt<uint32_t>(&row[i], big_endian))
                                 : static_cast<float>(WordAt<uint16_t>(&row[i], big_endian)) /
                                       UINT16_MAX);
    }
    if (height_bytes == sizeof(uint16_t) && !settings.has_big_endian()) {
      roughness += RoughnessOf(row, /*big_endian=*/false);
      roughness_swapped += RoughnessOf(row, /*big_endian=*/true);
    }
  }
  // Ground is smooth, and in the wrong byte order it is noise.
  constexpr uint64_t kFarSmoother = 4;
  // Floats in the wrong order are of any size at all, or for round numbers next to nothing.
  const auto is_absurd = [](float height) {
    return std::fpclassify(height) == FP_SUBNORMAL || (std::isfinite(height) && !InRange(height));
  };
  if (roughness_swapped * kFarSmoother < roughness ||
      (!settings.has_big_endian() && std::ranges::any_of(grid.heights, is_absurd))) {
    return absl::InvalidArgumentError(
        "its heights look big-endian; set `big_endian` to true, or to false if they are not");
  }
  absl::StatusOr<Heightfield> heightfield = Heightfield::Build(std::move(grid));
  if (heightfield.ok()) return heightfield;
  return absl::InvalidArgumentError(absl::StrCat("it ", heightfield.status().message()));
}

}  // namespace hindsight
