#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/status.h"
#include "service/engine/level/level.h"

namespace hindsight {

// A place on disk for one large level, as it was read from its mesh, so that a restart need not
// parse that again. Anything in the folder can be deleted at any time.
class CachedLevel {
 public:
  // For the files as they stand now, and for this program. With no folder, nothing is ever kept.
  CachedLevel(const std::filesystem::path& folder, const std::filesystem::path& mesh);

  // Null if there is none, or it is damaged.
  std::shared_ptr<const Level> Load() const;
  // Does nothing for a level that is quick to read anyway. Deletes the mesh's older versions, and
  // whatever has not been used for a month.
  absl::Status Store(const Level& level) const;

 private:
  std::filesystem::path path_;
};

}  // namespace hindsight
