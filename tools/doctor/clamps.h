#pragma once

#include <map>

#include "tools/doctor/corrections.h"
#include "tools/doctor/remark.h"

namespace hindsight {

// Which players' attacks were judged at another time than they asked for.
class ClampLog {
 public:
  // For each attack that got as far as a rewind.
  void Add(uint32_t player_id, const v1::Verdict& verdict, int64_t now_us);

  // Whether the limits moved enough of this player's attacks to speak of.
  bool IsOftenClamped(uint32_t player_id) const;
  bool IsAnyOftenClamped() const;
  // `lifted` is by player.
  Remarks Describe(const std::map<uint32_t, Tally>& lifted) const;

 private:
  struct Player {
    uint64_t attacks = 0;
    uint64_t refused = 0;
    // How far back each clamped one asked for, and got.
    std::vector<int64_t> asked_us;
    std::vector<int64_t> used_us;
    std::map<v1::Rewind::Limit, uint64_t> limits;
  };

  std::map<uint32_t, Player> players_;
};

}  // namespace hindsight
