#include "service/engine/state/shortfalls.h"

#include "absl/strings/str_cat.h"
#include "service/engine/state/limits.h"

namespace hindsight {

void Shortfalls::Add(Kind kind, uint32_t actor_id) {
  Tally& tally = tallies_[static_cast<size_t>(kind)];
  if (tally.count == 0) tally.first_actor_id = actor_id;
  ++tally.count;
}

void Shortfalls::Report(uint32_t max_work, ResultWriter& results) const {
  constexpr std::array<const char*, kKinds> kDescriptions = {
      "effects and areas that skipped their overdue ticks",
      "moves that failed to launch",
      "projectiles that catch up in a later frame",
      "projectiles that fell too far behind and were removed",
      "swings that were not swept",
      "attacks that were cut short"};
  for (size_t kind = 0; kind < kKinds; ++kind) {
    const Tally& tally = tallies_[kind];
    if (tally.count == 0) continue;
    const std::string what =
        absl::StrCat("the frame ran out of work (", kDescriptions[kind], ": ", tally.count, ")");
    results.AddProblem(v1::Problem::KIND_WORK, tally.first_actor_id,
                       DescribeLimit(what, "max-frame-work", max_work));
  }
}

}  // namespace hindsight
