#include "tests/fuzz/targets.h"

#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

TEST(Fuzzing, EverySeedIsGoodInputAndNonsenseIsNot) {
  for (const auto& [name, target] : FuzzTargets()) {
    SCOPED_TRACE(name);
    const std::vector<std::string> seeds = target.seeds();
    EXPECT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) EXPECT_TRUE(target.run(seed));
    EXPECT_FALSE(target.run("\x7f nonsense"));
  }
}

}  // namespace
}  // namespace hindsight
