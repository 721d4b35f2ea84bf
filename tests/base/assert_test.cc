#include "service/base/assert.h"

#include <gtest/gtest.h>

namespace hindsight {
namespace {

TEST(AssertDeathTest, IsOnExactlyWhereNdebugIsNot) {
  int evaluations = 0;
  const auto fails = [&] {
    ++evaluations;
    return false;
  };
  EXPECT_DEBUG_DEATH(HINDSIGHT_ASSERT(fails()), "assert_test.cc:[0-9]+: check failed: fails");
  // It died in another process, or else it was never evaluated.
  EXPECT_EQ(evaluations, 0);
}

}  // namespace
}  // namespace hindsight
