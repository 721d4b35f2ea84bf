// Whether files have changed, and whether they have finished changing.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace hindsight {

// Sorted. Hidden names are skipped: they are editors' scratch files or a ConfigMap's internals.
std::vector<std::filesystem::path> VisibleIn(const std::filesystem::path& folder);

// Of some files, and of all that is in some folders.
struct FileState {
  // Links are followed, so swapping a ConfigMap's data folder changes it.
  uint64_t fingerprint = 0;
  uint64_t bytes = 0;
  std::chrono::system_clock::time_point last_changed;
};

FileState StateOf(const std::vector<std::filesystem::path>& paths);

// False too where the system cannot say, as for another user's file or one on a network.
bool IsOpenForWriting(const std::filesystem::path& file);

}  // namespace hindsight
