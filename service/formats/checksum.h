#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "service/base/hash.h"

namespace hindsight {

// Finds damage in stored bytes. Checkpoints and recordings hold it, so it never changes.
inline uint64_t ChecksumOf(std::string_view bytes) {
  WordSum sum;
  size_t done = 0;
  for (uint64_t word = 0; done + sizeof word <= bytes.size(); done += sizeof word) {
    std::memcpy(&word, bytes.data() + done, sizeof word);
    sum.Add(word);
  }
  return Hasher(sum.value()).Add(bytes.size(), bytes.substr(done)).value();
}

}  // namespace hindsight
