#pragma once

#include <cstdint>

namespace hindsight {

// Of operator new, on this thread, since it began. Linking this file replaces the global operator.
uint64_t AllocationCount();
uint64_t AllocatedBytes();
// Allocated less freed.
int64_t LiveAllocations();

}  // namespace hindsight
