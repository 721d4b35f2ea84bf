#include "service/content/characters/shared_characters.h"

#include "service/base/status_macros.h"
#include "service/engine/rules/rules.h"
#include "service/formats/checksum.h"

namespace hindsight {

std::shared_ptr<const Character> SharedCharacters::Find(const std::string& packed,
                                                        uint64_t hash) const {
  const auto [first, end] = in_use_.equal_range(hash);
  for (auto entry = first; entry != end; ++entry) {
    std::shared_ptr<const Character> known = entry->second.lock();
    if (known && known->packed() == packed) return known;
  }
  return nullptr;
}

std::shared_ptr<const Character> SharedCharacters::Share(
    std::shared_ptr<const Character> character) {
  const MutexLock lock(mutex_);
  if (auto known = Find(character->packed(), character->hash())) return known;
  std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
  in_use_.emplace(character->hash(), character);
  return character;
}

absl::StatusOr<std::shared_ptr<const Character>> SharedCharacters::Unpack(
    const v1::PinnedCharacter& pinned) {
  const uint64_t hash = ChecksumOf(pinned.packed());
  {
    const MutexLock lock(mutex_);
    if (auto known = Find(pinned.packed(), hash)) return known;
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Character> character, UnpackPinned(pinned));
  return Share(std::move(character));
}

}  // namespace hindsight
