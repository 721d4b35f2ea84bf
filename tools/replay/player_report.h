#pragma once

#include <map>
#include <set>

#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/state/scene.h"
#include "tools/report/text_table.h"

namespace hindsight {

// Sums up each player's Fire commands over a match.
class PlayerReport {
 public:
  // `scene` is as that frame left it.
  void Add(const Scene& scene, const v1::Frame& frame, const v1::FrameResult& result);
  TextTable Table() const;

 private:
  struct Player {
    int fired = 0;
    int refused = 0;
    int clamped = 0;
    int kills = 0;
    double damage = 0;
    double total_rewind_ms = 0;
    double deepest_rewind_ms = 0;
    // By command id, since pellets and projectiles land apart.
    std::set<uint64_t> accepted;
    std::set<uint64_t> hit;
    std::set<uint64_t> headshots;
  };

  std::map<uint32_t, Player> players_;
};

}  // namespace hindsight
