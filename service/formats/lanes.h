// The sizes that both ends of a RunMatches stream go by. conversation.proto explains them.
#pragma once

#include <cstddef>

namespace hindsight::lanes {

inline constexpr size_t kFirstCredit = size_t{512} << 10;
inline constexpr size_t kMostCreditKeptBack = size_t{128} << 10;
inline constexpr size_t kSmallestPart = size_t{1} << 10;
inline constexpr size_t kLargestPart = size_t{64} << 10;
inline constexpr size_t kLargestRequest = size_t{1} << 20;
// A sender starts no more pieces in a message of this size.
inline constexpr size_t kFullMessage = size_t{256} << 10;

inline size_t CreditFor(size_t data_bytes) {
  constexpr size_t kPerPiece = 32;
  return data_bytes > 0 ? data_bytes + kPerPiece : 0;
}

}  // namespace hindsight::lanes
