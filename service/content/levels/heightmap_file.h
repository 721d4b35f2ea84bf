#pragma once

#include <filesystem>
#include <istream>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/engine/level/heightfield.h"

namespace hindsight {

// Reads `size` bytes of raw heights, a little at a time. `settings.file` gives only their format.
absl::StatusOr<Heightfield> ReadHeightmap(std::istream& file, uint64_t size,
                                          const v1::LevelImport::Heightmap& settings);

}  // namespace hindsight
