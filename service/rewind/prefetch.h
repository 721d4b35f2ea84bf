#pragma once

#include <cstddef>

namespace hindsight {

// `bytes` must be above 0.
inline void Prefetch(const void* start, size_t bytes) {
  constexpr size_t kLineBytes = 64;
  const auto* first = static_cast<const char*>(start);
#pragma GCC unroll 4
  for (size_t offset = 0; offset < bytes; offset += kLineBytes) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + bytes - 1);
}

}  // namespace hindsight
