#include "tests/support/allocations.h"

#include <cstdlib>
#include <new>

namespace {

thread_local uint64_t allocation_count = 0;
thread_local uint64_t allocated_bytes = 0;
thread_local int64_t live_allocations = 0;

}  // namespace

uint64_t hindsight::AllocationCount() { return allocation_count; }
uint64_t hindsight::AllocatedBytes() { return allocated_bytes; }
int64_t hindsight::LiveAllocations() { return live_allocations; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count;
  allocated_bytes += size;
  ++live_allocations;
  return std::malloc(size);
}
void* operator new(size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept {
  live_allocations -= block != nullptr ? 1 : 0;
  std::free(block);
}
void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

// The standard library's own call the ones above, but a sanitizer's do not.
void* operator new[](size_t size) { return operator new(size); }
void* operator new[](size_t size, const std::nothrow_t& tag) noexcept {
  return operator new(size, tag);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { operator delete(block); }
