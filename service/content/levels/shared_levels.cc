#include "service/content/levels/shared_levels.h"

#include <utility>

#include "service/base/status_macros.h"
#include "service/content/levels/level_wire.h"

namespace hindsight {

absl::StatusOr<std::shared_ptr<const Level>> SharedLevels::Build(const v1::Level& wire) {
  return BuildOnce(wire.SerializeAsString(), [&] { return BuildLevel(wire); });
}

absl::StatusOr<std::shared_ptr<const Level>> SharedLevels::Unpack(const std::string& packed,
                                                                  uint64_t max_primitives) {
  return BuildOnce(packed, [&] { return BuildPackedLevel(packed, max_primitives); });
}

absl::StatusOr<std::shared_ptr<const Level>> SharedLevels::BuildOnce(
    const std::string& key,
    absl::FunctionRef<absl::StatusOr<std::shared_ptr<const Level>>()> build) {
  Prune();
  std::shared_ptr<Built> built;
  {
    const MutexLock lock(mutex_);
    std::shared_ptr<Built>& entry = built_[key];
    if (!entry) entry = std::make_shared<Built>();
    built = entry;
  }
  const MutexLock building(built->mutex);
  if (std::shared_ptr<const Level> level = built->level.lock()) return level;
  ASSIGN_OR_RETURN(std::shared_ptr<const Level> level, build());
  built->level = level;
  return level;
}

std::shared_future<std::string> SharedLevels::Pack(const std::shared_ptr<const Level>& level) {
  const MutexLock lock(mutex_);
  for (const Packed& packed : packed_) {
    if (packed.level.lock() == level) return packed.bytes;
  }
  // The future keeps its function, which must therefore let go of the level.
  const auto pack = [held = level]() mutable { return PackLevel(*std::exchange(held, nullptr)); };
  packed_.push_back({level, std::async(std::launch::async, pack)});
  return packed_.back().bytes;
}

void SharedLevels::Prune() {
  const MutexLock lock(mutex_);
  std::erase_if(packed_, [](const Packed& packed) { return packed.level.expired(); });
  std::erase_if(built_, [](const auto& entry) {
    const bool is_being_built = entry.second.use_count() > 1;
    if (is_being_built) return false;
    const MutexLock idle(entry.second->mutex);
    return entry.second->level.expired();
  });
}

}  // namespace hindsight
