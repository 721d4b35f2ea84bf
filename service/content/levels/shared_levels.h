#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "hindsight/v1/geometry.pb.h"
#include "service/base/mutex.h"
#include "service/engine/level/level.h"

namespace hindsight {

// Levels on their way from and to clients. However many matches have one, it is built or packed
// once. Any thread may call any method.
class SharedLevels {
 public:
  absl::StatusOr<std::shared_ptr<const Level>> Build(const v1::Level& wire);
  // Fails as UnpackLevel does.
  absl::StatusOr<std::shared_ptr<const Level>> Unpack(const std::string& packed,
                                                      uint64_t max_primitives);
  // It is packed on a thread of its own.
  std::shared_future<std::string> Pack(const std::shared_ptr<const Level>& level);
  // Frees what was kept for levels that are gone.
  void Prune();

 private:
  struct Built {
    // Held during the build, so that a second match waits for it.
    Mutex mutex;
    std::weak_ptr<const Level> level ABSL_GUARDED_BY(mutex);
  };
  struct Packed {
    std::weak_ptr<const Level> level;
    std::shared_future<std::string> bytes;
  };

  absl::StatusOr<std::shared_ptr<const Level>> BuildOnce(
      const std::string& key,
      absl::FunctionRef<absl::StatusOr<std::shared_ptr<const Level>>()> build);

  Mutex mutex_;
  // By the bytes that were sent and not by hash, so no client can pass its level off as another's.
  std::map<std::string, std::shared_ptr<Built>> built_ ABSL_GUARDED_BY(mutex_);
  std::vector<Packed> packed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
