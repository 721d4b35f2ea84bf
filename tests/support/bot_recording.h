#pragma once

#include <functional>

#include "service/content/levels/level_wire.h"
#include "tests/support/recordings.h"
#include "tools/bots/bot_match.h"

namespace hindsight {

inline constexpr const char* kPlayableSamples[] = {"shooter", "rpg", "duel", "deathmatch",
                                                   "heroes"};

struct BotGame {
  std::string ruleset = "shooter";
  BotMatch::Options bots;
  double seconds = 10;
  // Changes each frame before it is played, as a faulty game server would.
  std::function<void(v1::Frame&)> spoil = [](v1::Frame& /*frame*/) {};
};

// A match of a sample ruleset, in its level, with both inline.
inline v1::SimulateRequest PlayBots(const BotGame& game) {
  ContentCache content(kSampleContent);
  content.Reload();
  const MatchConfig config{
      Must(content.FindRuleset(game.ruleset)).value,
      Must(content.FindLevel(game.ruleset == "deathmatch" ? "courtyard" : "arena", 0))};
  v1::SimulateRequest request;
  *request.mutable_setup()->mutable_ruleset() = SelfContained(*config.rules);
  ToWire(*config.level, request.mutable_setup()->mutable_level());
  Match match(config);
  BotMatch bots = Must(BotMatch::Create(config.rules, game.bots));
  while (request.frames_size() < game.seconds * game.bots.tick_rate) {
    v1::Frame& frame = *request.add_frames();
    bots.NextFrame(frame);
    game.spoil(frame);
    v1::FrameResult result;
    EXPECT_OK(match.Step(frame, result));
    bots.Observe(result);
  }
  return request;
}

// For BotGame::spoil. With a player's id of 0, it is everyone's.
inline std::function<void(v1::Frame&)> StampsEarlyBy(int64_t error_ms, uint32_t player_id = 0) {
  return [=](v1::Frame& frame) {
    for (v1::Command& command : *frame.mutable_commands()) {
      if (player_id != 0 && command.actor_id() != player_id) continue;
      command.set_client_time_us(command.client_time_us() - error_ms * 1000);
    }
  };
}

}  // namespace hindsight
