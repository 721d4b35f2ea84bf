#pragma once

#include <array>
#include <cstdint>

#include "service/engine/state/result_writer.h"

namespace hindsight {

// What a frame left undone for lack of work, beside the commands that it refused.
class Shortfalls {
 public:
  enum class Kind : uint8_t {
    kTicksSkipped,
    kLaunchFailed,
    kFlightDelayed,
    kFlightDropped,
    kSwingSkipped,
    kAttackCutShort,
  };

  void Add(Kind kind, uint32_t actor_id);
  // One Problem for each kind, which names the first actor that it befell.
  void Report(uint32_t max_work, ResultWriter& results) const;

 private:
  static constexpr size_t kKinds = static_cast<size_t>(Kind::kAttackCutShort) + 1;

  struct Tally {
    uint64_t count = 0;
    uint32_t first_actor_id = 0;
  };
  std::array<Tally, kKinds> tallies_;
};

}  // namespace hindsight
