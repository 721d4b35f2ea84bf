// Checks of the program's own logic. Bad input never fails one: it gets an error.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace hindsight {

[[noreturn, gnu::cold]] inline void FailCheck(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace hindsight

// On in every build. It is for validators, which only tests and fuzzers call.
#define HINDSIGHT_CHECK(condition) \
  ((condition) ? void() : ::hindsight::FailCheck(#condition, __FILE__, __LINE__))

// For preconditions and invariants. With NDEBUG the condition still has to compile, but is not run.
#ifdef NDEBUG
#define HINDSIGHT_ASSERT(condition) (true ? void() : HINDSIGHT_CHECK(condition))
#else
#define HINDSIGHT_ASSERT(condition) HINDSIGHT_CHECK(condition)
#endif
