#pragma once

#include <map>

#include "service/engine/match/match.h"
#include "tools/doctor/remark.h"

namespace hindsight {

// Whether bodies move their limbs as they walk, and stand on the floor.
class BodyChecks {
 public:
  // After each frame.
  void Add(const Match& match);
  Remarks Describe(const Match& match) const;

 private:
  // One life, when it was last looked at.
  struct Look {
    Vec3 root;
    std::vector<Transform> bones;
  };
  struct Gait {
    // Between two looks: how often it travelled, and whether any bone ever moved.
    int strides = 0;
    bool has_animated = false;
  };
  struct Kind {
    // By actor id.
    std::map<uint32_t, Gait> gaits;
    // In metres, from the floor up to its lowest hitbox.
    std::vector<float> heights;
  };

  Look LookAt(const Match& match, const Actor& actor, const PosedBody& pose);
  Remarks DescribeGaits(const Rules& rules) const;
  Remarks DescribeHeights(const Rules& rules) const;

  int64_t next_look_us_ = kNeverUs;
  // By serial.
  std::map<uint64_t, Look> looks_;
  // By archetype.
  std::map<Index, Kind> kinds_;
};

}  // namespace hindsight
