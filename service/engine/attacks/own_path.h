#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// Where a shooter has been since its rewind time. A rider's path is the one that it took on its
// carrier, with the carrier where the view has it. Teleports leave gaps in it.
class OwnPath {
 public:
  OwnPath(FrameContext& context, const Actor& shooter, const View& view);

  std::optional<PosedBody> PoseAt(int64_t time_us) const {
    return view_.At(time_us).PoseOf(shooter_);
  }

  struct Eye {
    int64_t time_us = 0;
    Vec3 position;
  };
  // These two need the shooter to have a pose.
  Eye EyeNow() const;
  Eye EyeNearestTo(const Vec3& point) const;

 private:
  class Search;

  FrameContext& context_;
  const Actor& shooter_;
  View view_;
};

}  // namespace hindsight
