// Which of a frame's commands fit in max_frame_commands and max_frame_pellets.
#pragma once

#include <optional>
#include <vector>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/state/config.h"
#include "service/engine/state/refusal.h"
#include "service/engine/state/work.h"

namespace hindsight {

Account AccountOf(const v1::Command& command);

// When there are too many, accounts take turns: each gets its first before any gets its second. So
// the excess is refused to those who asked for the most, wherever in the frame the others come.
class Admission {
 public:
  // `config` must outlive it.
  Admission(const MatchConfig& config, const v1::Frame& frame);

  // For the frame's command with this index.
  std::optional<Refusal> Check(size_t index) const;

 private:
  const v1::MatchLimits& limits_;
  // By command. Each is empty if all fit.
  std::vector<bool> is_over_commands_;
  std::vector<bool> is_over_pellets_;
};

}  // namespace hindsight
