#include "service/engine/rewind/internal/timeline.h"

#include <gtest/gtest.h>

#include <deque>

#include "tests/support/random.h"

namespace hindsight {
namespace {

TEST(Timeline, CountsAsAPlainSearchDoesHoweverTheTimesAreSpaced) {
  for (const double unevenness : {0.0, 0.1, 1.0}) {
    Random random(7);
    Timeline timeline;
    std::deque<int64_t> times_us;
    EXPECT_EQ(timeline.CountUpTo(0), 0);
    for (int64_t now_us = -500; now_us < 20'000;) {
      now_us += random.Chance(unevenness) ? 1 + random.Below(90) : 10;
      timeline.Append(times_us.emplace_back(now_us));
      for (; !times_us.empty() && random.Chance(0.49); times_us.pop_front()) timeline.DropFirst();
      ASSERT_EQ(timeline.size(), std::ssize(times_us));
      for (int64_t time_us = now_us - 300; time_us <= now_us + 1; ++time_us) {
        ASSERT_EQ(timeline.CountUpTo(time_us),
                  std::upper_bound(times_us.begin(), times_us.end(), time_us) - times_us.begin());
      }
    }
  }
}

}  // namespace
}  // namespace hindsight
