#include "service/engine/match/radix_sort.h"

#include <gtest/gtest.h>

#include "tests/support/random.h"

namespace hindsight {
namespace {

TEST(RadixSort, OrdersAsAPlainSortDoesForKeysOfAnyWidth) {
  Random random(9);
  std::vector<uint32_t> spare;
  for (const size_t count : {0, 1, 32, 33, 500}) {
    for (int bits = 0; bits <= 32; ++bits) {
      std::vector<uint32_t> items(count);
      for (uint32_t& item : items) item = random.Below(size_t{1} << bits);
      std::vector<uint32_t> expected = items;
      std::sort(expected.rbegin(), expected.rend());
      RadixSort(items, spare, [](uint32_t item) { return ~item; });
      ASSERT_EQ(items, expected) << count << " keys of " << bits << " bits";
    }
  }
}

}  // namespace
}  // namespace hindsight
