#pragma once

#include <cstddef>

namespace hindsight {

inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a loop or a function that only prefetches to do nothing, and removes it.
  asm volatile("");
}

// `bytes` must be above 0.
inline void Prefetch(const void* start, size_t bytes) {
  constexpr size_t kLineBytes = 64;
  const auto* first = static_cast<const char*>(start);
#pragma GCC unroll 4
  for (size_t offset = 0; offset < bytes; offset += kLineBytes) Prefetch(first + offset);
  Prefetch(first + bytes - 1);
}

}  // namespace hindsight
