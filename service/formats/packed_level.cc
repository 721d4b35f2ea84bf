#include "service/formats/packed_level.h"

#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <memory>

#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

constexpr size_t kLevelHeaderBytes = kPackedLevelMagic.size() + 1;

absl::Status DamagedLevel(absl::string_view how) {
  return absl::InvalidArgumentError(absl::StrCat("the packed level is damaged: ", how));
}

}  // namespace

uint64_t PrimitiveCount(const v1::Level& level) {
  uint64_t count = level.blocks_size() + level.spheres_size() + level.capsules_size();
  for (const v1::Level::Mesh& mesh : level.meshes()) count += (mesh.indices_size() + 2) / 3;
  // Even an empty one counts, so that a level of those is checked and not taken for no level.
  for (const v1::Level::Hull& hull : level.hulls()) {
    count += std::max(hull.vertices_size() / 3 * 2, 1);
  }
  for (const v1::Level::Heightfield& heightfield : level.heightfields()) {
    count += PrimitivesInHeights(std::max(heightfield.heights_size(), 1));
  }
  return count;
}

std::string PackLevel(const v1::Level& level) {
  const std::string plain = level.SerializeAsString();
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed = std::string(kPackedLevelMagic) + kPackedLevelFormatVersion;
  packed.resize(kLevelHeaderBytes + ZSTD_compressBound(plain.size()));
  const size_t size = ZSTD_compress2(context.get(), packed.data() + kLevelHeaderBytes,
                                     packed.size() - kLevelHeaderBytes, plain.data(), plain.size());
  packed.resize(kLevelHeaderBytes + (ZSTD_isError(size) != 0 ? 0 : size));
  packed.shrink_to_fit();
  return packed;
}

absl::StatusOr<v1::Level> UnpackLevel(std::string_view packed, uint64_t max_primitives) {
  if (packed.size() < kLevelHeaderBytes || !packed.starts_with(kPackedLevelMagic)) {
    return absl::InvalidArgumentError("this is not a packed level");
  }
  if (const char version = packed[kPackedLevelMagic.size()]; version != kPackedLevelFormatVersion) {
    return absl::InvalidArgumentError(absl::StrCat("the packed level has format ", int{version},
                                                   ", and this release reads ",
                                                   int{kPackedLevelFormatVersion}));
  }
  packed.remove_prefix(kLevelHeaderBytes);
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > INT_MAX) return DamagedLevel("it states no size, or one over 2 GiB");

  // More than a triangle with a long surface name of its own takes.
  constexpr uint64_t kMaxBytesPerPrimitive = 128;
  absl::Status too_large = absl::ResourceExhaustedError(
      absl::StrCat("the packed level has over ", max_primitives, " primitives"));
  if (size > std::max(max_primitives, kSmallLevelPrimitives) * kMaxBytesPerPrimitive) {
    return too_large;
  }

  // Left unfilled, so that a size which is a lie takes no memory.
  const auto plain = std::make_unique_for_overwrite<char[]>(size);
  const size_t written = ZSTD_decompress(plain.get(), size, packed.data(), packed.size());
  if (ZSTD_isError(written) != 0) return DamagedLevel(ZSTD_getErrorName(written));
  v1::Level level;
  if (!level.ParseFromArray(plain.get(), static_cast<int>(written))) {
    return DamagedLevel("it holds no Level");
  }
  if (PrimitiveCount(level) > max_primitives) return too_large;
  return level;
}

std::filesystem::path StoredLevelPath(const std::filesystem::path& folder, uint64_t hash) {
  return folder /
         absl::StrCat(absl::Hex(hash, absl::kZeroPad16), std::string(kPackedLevelExtension));
}

std::string ReadPackedLevel(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size > INT_MAX) return "";
  std::string packed(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(packed.data(), std::ssize(packed))) return "";
  return packed;
}

absl::Status WritePackedLevel(const std::filesystem::path& path, std::string_view packed) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  // Processes may share the folder.
  const std::filesystem::path partial =
      path.parent_path() / absl::StrCat(".", path.filename().string(), ".", gettid());
  std::ofstream file(partial, std::ios::binary);
  file.write(packed.data(), std::ssize(packed));
  file.close();
  if (!error && !file) error = {errno, std::generic_category()};
  if (!error) std::filesystem::rename(partial, path, error);
  if (!error) return absl::OkStatus();
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  return absl::UnavailableError(absl::StrCat(path.string(), ": ", error.message()));
}

}  // namespace hindsight
