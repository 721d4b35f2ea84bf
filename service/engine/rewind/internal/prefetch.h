#pragma once

#include <cstddef>

namespace hindsight {

inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a loop or a function that only prefetches to do nothing, and removes it.
  asm volatile("");
}

// It may fetch a few lines more.
inline void Prefetch(const void* start, size_t bytes) {
  constexpr size_t kLineBytes = 64;
  const auto* line = static_cast<const char*>(start);
  const char* const end = line + bytes;
  do {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) Prefetch(line + i * kLineBytes);
    line += 4 * kLineBytes;
  } while (line < end);
}

}  // namespace hindsight
