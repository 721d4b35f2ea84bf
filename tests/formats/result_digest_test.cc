#include "service/formats/result_digest.h"

#include <gtest/gtest.h>

#include "tests/support/schema.h"

namespace hindsight {
namespace {

TEST(ResultDigest, EveryValueOfAResultMovesIt) {
  std::set<uint64_t> digests = {WholeDigestOf(v1::FrameResult())};
  for (const FieldChain& path : PathsToValues(*v1::FrameResult::descriptor())) {
    const bool is_flag = path.back()->type() == google::protobuf::FieldDescriptor::TYPE_BOOL;
    for (int number = 1; number <= (is_flag ? 1 : 2); ++number) {
      v1::FrameResult result;
      SetValueAt(path, number, result);
      EXPECT_TRUE(digests.insert(WholeDigestOf(result)).second) << result.DebugString();
    }
  }
  EXPECT_GT(digests.size(), 300U);
}

TEST(ResultDigest, AResultHoldsNoMap) {
  for (const FieldChain& path : PathsToValues(*v1::FrameResult::descriptor())) {
    for (const auto* field : path) EXPECT_FALSE(field->is_map()) << field->full_name();
  }
}

TEST(ResultDigest, TheSignOfZeroIsNoDifferenceButAZeroThatIsSetIsOne) {
  v1::Damage damage;
  const uint64_t empty = WholeDigestOf(damage);
  damage.set_amount(-0.0);
  EXPECT_EQ(WholeDigestOf(damage), empty);
  damage.set_health_left(0);
  EXPECT_NE(WholeDigestOf(damage), empty);
}

}  // namespace
}  // namespace hindsight
