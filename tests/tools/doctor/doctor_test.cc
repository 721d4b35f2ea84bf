#include "tools/doctor/doctor.h"

#include "service/base/status_macros.h"
#include "service/engine/rules/wire.h"
#include "tests/support/bot_recording.h"

namespace hindsight {
namespace {

using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Diagnosis DiagnoseGame(const BotGame& game) {
  const ScratchFolder folder;
  Record(PlayBots(game), {folder.path()});
  const auto play = [](Replay& replay, const std::function<absl::Status()>& on_frame) {
    while (Must(replay.Next())) RETURN_IF_ERROR(on_frame());
    return absl::OkStatus();
  };
  return Must(Diagnose({folder.Files()}, play));
}

std::vector<std::string> FaultsIn(const Diagnosis& diagnosis) {
  std::vector<std::string> faults;
  for (const Remark& remark : diagnosis.remarks) {
    if (remark.kind == Remark::Kind::kFault) faults.push_back(remark.text);
  }
  return faults;
}

void ExpectToFind(const BotGame& sound, int error_ms) {
  BotGame game = sound;
  game.spoil = StampsEarlyBy(error_ms);
  const Diagnosis diagnosis = DiagnoseGame(game);
  const double found_ms = diagnosis.stamp_error.value_or(StampError()).ms;
  EXPECT_NEAR(found_ms, error_ms, 5) << game.ruleset;
  EXPECT_THAT(diagnosis.remarks.front().text,
              ContainsRegex(absl::StrCat(
                  "^Timestamps are [0-9]+ ms ", error_ms > 0 ? "early" : "late",
                  "; correcting them would turn [0-9]+% of misses into hits.*95% confidence")));
}

TEST(Doctor, FindsAPlantedErrorEitherWay) {
  for (const int error_ms : {10, 31, 100, -10, -55, -100}) {
    ExpectToFind({.bots = {.seed = static_cast<uint64_t>(200 + error_ms)}, .seconds = 20},
                 error_ms);
  }
}

TEST(Doctor, FindsItInOtherUnitsAndFromProjectiles) {
  for (const char* ruleset : {"deathmatch", "heroes", "rpg"}) {
    ExpectToFind({.ruleset = ruleset, .bots = {.bots = 12}, .seconds = 40}, 40);
  }
}

// Duellists sidestep at under a metre a second, so each swing says little.
TEST(Doctor, FindsItFromSwingsToWithinTheMarginThatItGives) {
  const Diagnosis diagnosis =
      DiagnoseGame({.ruleset = "duel", .seconds = 20, .spoil = StampsEarlyBy(80)});
  const StampError error = diagnosis.stamp_error.value_or(StampError());
  EXPECT_NEAR(error.ms, 80, error.margin_ms);
  EXPECT_THAT(FaultsIn(diagnosis), testing::Contains(HasSubstr("ms early")));
}

// Few of their attacks say much, and most of those are led.
TEST(Doctor, BlamesNoClockInTheFirstSecondsOfASoundMatch) {
  for (const char* ruleset : {"heroes", "rpg"}) {
    for (uint64_t seed = 1; seed <= 8; ++seed) {
      const BotGame game{.ruleset = ruleset, .bots = {.bots = 24, .seed = seed}, .seconds = 4};
      EXPECT_THAT(FaultsIn(DiagnoseGame(game)), IsEmpty()) << ruleset << ", seed " << seed;
    }
  }
}

TEST(Doctor, FindsNothingInASoundMatch) {
  for (const char* ruleset : kPlayableSamples) {
    for (const bool sends_bones : {false, true}) {
      const BotMatch::Options bots{.seed = sends_bones ? 2U : 3U, .sends_bones = sends_bones};
      const Diagnosis diagnosis = DiagnoseGame({.ruleset = ruleset, .bots = bots, .seconds = 15});
      EXPECT_THAT(FaultsIn(diagnosis), IsEmpty()) << ruleset;
    }
  }
}

TEST(Doctor, ABodyThatIsOnlyAHeadStandsOnItsRoot) {
  EXPECT_THAT(FaultsIn(DiagnoseGame({.ruleset = "minimal", .seconds = 3})), IsEmpty());
}

TEST(Doctor, AimsThatFollowNobodyTellItNothing) {
  const auto aim_anywhere = [](v1::Frame& frame) {
    for (v1::Command& command : *frame.mutable_commands()) {
      const auto turn = static_cast<double>(command.id());
      if (command.has_fire()) {
        ToWire(Vec3{std::cos(turn), std::sin(turn), 0},
               command.mutable_fire()->mutable_direction());
      }
    }
  };
  EXPECT_EQ(DiagnoseGame({.seconds = 30, .spoil = aim_anywhere}).remarks.front().kind,
            Remark::Kind::kUnknown);
}

TEST(Doctor, NamesThePlayerWhomTheWindowClamps) {
  const auto lag = [](v1::Frame& frame) {
    for (v1::Command& command : *frame.mutable_commands()) {
      if (command.actor_id() != 1) continue;
      command.set_client_time_us(frame.time_us() - 400'000);
      command.mutable_latency()->set_rtt_us(370'000);
    }
  };
  // The window is 250 ms and the bots' 30 of interpolation.
  EXPECT_THAT(FaultsIn(DiagnoseGame({.spoil = lag})),
              testing::Contains(
                  ContainsRegex(
                      "^The window clamps player 1, .* about 400 ms back, and get 280. As asked, "))
                  .Times(1));
}

TEST(Doctor, FindsBodiesThatNeverAnimate) {
  const auto freeze = [](v1::Frame& frame) {
    for (v1::Pose& pose : *frame.mutable_poses()) {
      if (pose.actor_id() == 2) pose.clear_animation();
    }
  };
  EXPECT_THAT(FaultsIn(DiagnoseGame({.seconds = 5, .spoil = freeze})),
              ElementsAre(HasSubstr(
                  "\"rifleman\" never animate: 1 of 4 travel with no bone moving (actor 2)")));
}

TEST(Doctor, FindsBodiesThatStandOffTheFloor) {
  for (const double lift : {0.9, -0.9}) {
    const auto misplace = [&](v1::Frame& frame) {
      for (v1::Pose& pose : *frame.mutable_poses()) pose.mutable_position()->set_z(lift);
    };
    const std::vector<std::string> faults =
        FaultsIn(DiagnoseGame({.seconds = 3, .spoil = misplace}));
    EXPECT_EQ(faults.size(), 3U);
    EXPECT_THAT(
        faults,
        Each(ContainsRegex(absl::StrCat("stand [89][0-9] cm ", lift > 0 ? "above" : "below"))));
  }
}

}  // namespace
}  // namespace hindsight
