// Abseil has no public form of these.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define HINDSIGHT_JOIN_TOKENS(a, b) a##b
#define HINDSIGHT_JOIN(a, b) HINDSIGHT_JOIN_TOKENS(a, b)

// The name is new at each use, so that one inside a lambda inside another shadows nothing.
#define RETURN_IF_ERROR(expression) \
  HINDSIGHT_RETURN_IF_ERROR(HINDSIGHT_JOIN(failure_, __COUNTER__), expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `name` and `target` are declared here.
#define HINDSIGHT_RETURN_IF_ERROR(name, expression)                \
  do {                                                             \
    if (absl::Status name = (expression); !name.ok()) return name; \
  } while (false)

#define ASSIGN_OR_RETURN(target, expression)                                                    \
  auto HINDSIGHT_JOIN(maybe_, __LINE__) = (expression);                                         \
  if (!HINDSIGHT_JOIN(maybe_, __LINE__).ok()) return HINDSIGHT_JOIN(maybe_, __LINE__).status(); \
  target = *std::move(HINDSIGHT_JOIN(maybe_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
