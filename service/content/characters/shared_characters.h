#pragma once

#include <map>
#include <memory>

#include "hindsight/v1/animation.pb.h"
#include "service/base/mutex.h"
#include "service/engine/animation/character.h"

namespace hindsight {

// However many rulesets and matches have a character, it is in memory once. Any thread may call any
// method.
class SharedCharacters {
 public:
  // An equal one that is in use, or else this one.
  std::shared_ptr<const Character> Share(std::shared_ptr<const Character> character);
  // Fails as UnpackPinned does.
  absl::StatusOr<std::shared_ptr<const Character>> Unpack(const v1::PinnedCharacter& pinned);

 private:
  std::shared_ptr<const Character> Find(const std::string& packed, uint64_t hash) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  // By hash. The bytes are compared too, so no client can pass its character off as another's.
  std::multimap<uint64_t, std::weak_ptr<const Character>> in_use_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
