#include "service/engine/state/work.h"

#include "service/engine/state/refusal.h"

namespace hindsight {

bool WorkBudget::ChargePellets(uint32_t pellets) {
  pellets_ += pellets;
  if (pellets_ > max_pellets_) {
    Exceed(LimitReached(absl::StrCat("one frame fires ", pellets_, " pellets"), "max-frame-pellets",
                        max_pellets_));
  }
  return ok();
}

void WorkBudget::ExceedWork() {
  Exceed(LimitReached(absl::StrCat("frame ", clock_.frame_index, ", which is ",
                                   Milliseconds(clock_.now_us - clock_.previous_us),
                                   " after the one before, takes too many steps"),
                      "max-frame-work", max_work_));
}

}  // namespace hindsight
