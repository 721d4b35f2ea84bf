// One libFuzzer program for every reader of outside input. HINDSIGHT_FUZZ_TARGET chooses among
// them.
#include <cstdlib>

#include "tests/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto& target = hindsight::FuzzTargets().at(std::getenv("HINDSIGHT_FUZZ_TARGET"));
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
