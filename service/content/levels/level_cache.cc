#include "service/content/levels/level_cache.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "service/base/hash.h"
#include "service/content/file_state.h"
#include "service/content/levels/level_file.h"
#include "service/content/levels/level_wire.h"
#include "service/formats/packed_level.h"

namespace hindsight {
namespace {

constexpr size_t kFewestPrimitivesToCache = 200'000;
constexpr std::chrono::days kLongestUnused{30};

// A file's name is the hash of its mesh's path, and then that of the mesh's version.
std::string MeshPartOf(const std::filesystem::path& cached) {
  const std::string name = cached.filename().string();
  return name.substr(0, name.find('-'));
}

}  // namespace

CachedLevel::CachedLevel(const std::filesystem::path& folder, const std::filesystem::path& mesh) {
  if (folder.empty() || IsPackedLevelFile(mesh)) return;
  std::vector<std::filesystem::path> sources = LevelFiles(mesh);
  // Its buffers can have any name.
  if (absl::EqualsIgnoreCase(mesh.extension().string(), ".gltf")) {
    sources.push_back(mesh.parent_path());
  }
  // Another release may read the same mesh differently.
  sources.emplace_back("/proc/self/exe");
  std::error_code ignored;
  const uint64_t of_path = Hasher().Add(std::filesystem::absolute(mesh, ignored).native()).value();
  path_ = folder / absl::StrCat(absl::Hex(of_path), "-", absl::Hex(StateOf(sources).fingerprint),
                                std::string(kPackedLevelExtension));
}

std::shared_ptr<const Level> CachedLevel::Load() const {
  std::error_code ignored;
  std::filesystem::last_write_time(path_, std::filesystem::file_time_type::clock::now(), ignored);
  return BuildPackedLevel(ReadPackedLevel(path_)).value_or(nullptr);
}

absl::Status CachedLevel::Store(const Level& level) const {
  if (path_.empty() || level.primitive_count() < kFewestPrimitivesToCache) return absl::OkStatus();
  const auto unused_before = std::filesystem::file_time_type::clock::now() - kLongestUnused;
  for (const std::filesystem::path& other : VisibleIn(path_.parent_path())) {
    // The levels of recordings have no hyphen, and may have been given the same folder.
    if (other.extension() != kPackedLevelExtension ||
        !absl::StrContains(other.stem().string(), '-')) {
      continue;
    }
    std::error_code ignored;
    if (MeshPartOf(other) == MeshPartOf(path_) ||
        std::filesystem::last_write_time(other, ignored) < unused_before) {
      std::filesystem::remove(other, ignored);
    }
  }
  return WritePackedLevel(path_, PackLevel(level));
}

}  // namespace hindsight
