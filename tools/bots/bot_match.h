#pragma once

#include <array>
#include <memory>
#include <vector>

#include "tools/bots/bot.h"

namespace hindsight {

// A game server's side of a match between bots: it makes frames and reads their results. Given the
// same results at the same points, it makes the same frames on every host.
class BotMatch {
 public:
  struct Options {
    uint32_t bots = 10;
    double tick_rate = 64;
    uint64_t seed = 1;
    // Follows each attack with two ray queries along its aim, one rewound and one not.
    bool probe_rewind = false;
    // As a game that animates its own bodies does. They also do if the rig has no clips for them.
    bool sends_bones = false;
    Battlefield field;
  };
  struct Probes {
    uint64_t aimed = 0;
    uint64_t hit_with_rewind = 0;
    uint64_t hit_without_rewind = 0;
  };

  // Bots play the archetypes whose rig is `humanoid`. With no such rig, they play those that have a
  // weapon, a body with no bones, and no `must_equip`.
  static absl::StatusOr<BotMatch> Create(std::shared_ptr<const Rules> rules,
                                         const Options& options);

  void NextFrame(v1::Frame& frame);
  // Results may come any number of frames late.
  void Observe(const v1::FrameResult& result);

  const std::vector<Bot>& bots() const { return bots_; }
  const Probes& probes() const { return probes_; }

 private:
  enum class Kind : uint8_t { kOwn, kRewoundProbe, kPresentProbe };

  v1::Command& AddCommand(const Bot& bot, Kind kind, v1::Frame& frame);
  const Bot* PatientOf(const Bot& bot, int64_t now_us) const;

  std::shared_ptr<const Rules> rules_;
  Options options_;
  std::vector<Bot> bots_;
  // By team, less 1: the bot that was last hurt, and when.
  struct Casualty {
    uint32_t id = 0;
    int64_t time_us = 0;
  };
  std::array<Casualty, 2> casualties_;
  // The actor and purpose of each command that has no verdict yet, in order.
  std::deque<std::pair<uint32_t, Kind>> awaited_;
  uint64_t next_command_id_ = 1;
  uint64_t tick_ = 0;
  Probes probes_;
};

}  // namespace hindsight
