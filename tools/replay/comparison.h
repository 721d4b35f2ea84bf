#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"

namespace hindsight {

// What other rules would have made of the same commands.
class Comparison {
 public:
  void Add(const v1::Frame& frame, const v1::FrameResult& recorded, const v1::FrameResult& other);

  // The totals, in all and by weapon, then up to `max_rows` of the commands that read differently.
  std::string Describe(size_t max_rows) const;

 private:
  // Indices of the two runs.
  static constexpr int kRecorded = 0;
  static constexpr int kOther = 1;

  // What came of one command in one run.
  struct Summary {
    v1::Outcome outcome = v1::OUTCOME_ACCEPTED;
    int hits = 0;
    double damage = 0;
    int kills = 0;
  };
  struct Command {
    int64_t time_us = 0;
    // As recorded, then under the other rules.
    Summary summaries[2];
  };

  static std::string InWords(const Summary& summary);
  std::string DescribeWeapons() const;

  // By actor and command id. A projectile may land in different frames under the two.
  std::map<std::pair<uint32_t, uint64_t>, Command> commands_;
  // By the weapon, effect or area that dealt it.
  std::map<std::string, std::array<Summary, 2>> weapons_;
  std::optional<int64_t> start_us_;
  // Spawns and poses, on each side, and the cause of the first that only the other rules skipped.
  int skipped_[2] = {};
  std::string first_new_problem_;
};

}  // namespace hindsight
