// A packed level is this magic, a version byte, then a Level message as one zstd frame that states
// its size and has a checksum. Levels are stored, cached and handed over in this form.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "hindsight/v1/geometry.pb.h"
#include "service/formats/level_size.h"

namespace hindsight {

inline constexpr std::string_view kPackedLevelMagic = "HINDLVL";
inline constexpr char kPackedLevelFormatVersion = 1;
inline constexpr std::string_view kPackedLevelExtension = ".hslevel";

uint64_t PrimitiveCount(const v1::Level& level);

std::string PackLevel(const v1::Level& level);
// RESOURCE_EXHAUSTED if it is larger than allowed, and INVALID_ARGUMENT if it cannot be read.
absl::StatusOr<v1::Level> UnpackLevel(std::string_view packed,
                                      uint64_t max_primitives = UINT32_MAX);

// Where a folder of recordings keeps the level with this hash.
std::filesystem::path StoredLevelPath(const std::filesystem::path& folder, uint64_t hash);
// Empty if the file cannot be read.
std::string ReadPackedLevel(const std::filesystem::path& path);
// No reader sees half of the file.
absl::Status WritePackedLevel(const std::filesystem::path& path, std::string_view packed);

}  // namespace hindsight
