#include "service/content/file_state.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "service/base/hash.h"

namespace hindsight {
namespace {

void AddState(const std::filesystem::path& path, int depth, FileState& state) {
  constexpr int kDeepestFolder = 8;
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return;
  state.fingerprint = Hasher(state.fingerprint).Add(path.native()).value();
  if (S_ISDIR(info.st_mode)) {
    if (depth == kDeepestFolder) return;
    for (const std::filesystem::path& inner : VisibleIn(path)) AddState(inner, depth + 1, state);
    return;
  }
  const timespec& changed = info.st_ctim;
  state.fingerprint = Hasher(state.fingerprint)
                          .Add(info.st_ino, info.st_size, changed.tv_sec, changed.tv_nsec)
                          .value();
  state.bytes += info.st_size;
  const auto since_epoch =
      std::chrono::seconds(changed.tv_sec) + std::chrono::nanoseconds(changed.tv_nsec);
  state.last_changed =
      std::max(state.last_changed, std::chrono::system_clock::time_point(since_epoch));
}

// These refuse leases for other reasons.
bool IsOnNetwork(int descriptor) {
  struct statfs system = {};
  if (fstatfs(descriptor, &system) != 0) return true;
  return system.f_type == NFS_SUPER_MAGIC || system.f_type == CIFS_SUPER_MAGIC ||
         system.f_type == SMB2_SUPER_MAGIC;
}

}  // namespace

std::vector<std::filesystem::path> VisibleIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    if (!it->path().filename().string().starts_with('.')) paths.push_back(it->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

FileState StateOf(const std::vector<std::filesystem::path>& paths) {
  FileState state;
  for (const std::filesystem::path& path : paths) AddState(path, 0, state);
  return state;
}

// Linux grants a read lease only on a file that nobody has open for writing.
bool IsOpenForWriting(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  // A writer that came during the lease would raise SIGIO, which ends a process. This is ignored.
  fcntl(descriptor, F_SETSIG, SIGURG);
  const bool is_refused = fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  const bool is_open = is_refused && !IsOnNetwork(descriptor);
  // Closing alone would leave it with any child that was forked meanwhile.
  fcntl(descriptor, F_SETLEASE, F_UNLCK);
  close(descriptor);
  return is_open;
}

}  // namespace hindsight
