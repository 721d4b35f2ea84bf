// Abseil has no public form of these.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression)                                   \
  do {                                                                \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define HINDSIGHT_JOIN_TOKENS(a, b) a##b
#define HINDSIGHT_JOIN(a, b) HINDSIGHT_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, expression)                                                  \
  auto HINDSIGHT_JOIN(maybe_, __LINE__) = (expression);                                       \
  if (!HINDSIGHT_JOIN(maybe_, __LINE__).ok()) return HINDSIGHT_JOIN(maybe_, __LINE__).status(); \
  target = *std::move(HINDSIGHT_JOIN(maybe_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
