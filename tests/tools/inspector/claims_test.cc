// Checks all that the inspector says of whole bot matches, by other ways than its own.
#include "service/content/levels/level_wire.h"
#include "tests/support/bot_recording.h"
#include "tests/tools/inspector/inspect.h"

namespace hindsight {
namespace {

constexpr uint32_t kLaggingPlayer = 3;

class InspectedBotMatch : public testing::TestWithParam<const char*> {
 protected:
  MatchConfig Config() const { return {.rules = rules_, .level = level_, .resumable = true}; }

  // The actors that the command lands on or meets, when `frame` takes the place of its own.
  std::set<uint32_t> OpponentsMet(Match& match, const v1::Frame& frame, const AttackKey& key,
                                  bool must_land) const {
    std::set<uint32_t> met;
    for (const v1::Frame* next = &frame; next != nullptr;) {
      v1::FrameResult result;
      EXPECT_OK(match.Step(*next, result));
      for (const v1::Hit& hit : result.hits()) {
        const bool is_opponent =
            hit.target_id() % 2 != key.first % 2 && hit.target_id() < Bot::kBarrierIdOffset;
        if (AttackKey(hit.source_id(), hit.command_id()) != key || !is_opponent) continue;
        if (!must_land || WhatTurnedAside(hit).empty()) met.insert(hit.target_id());
      }
      const int index = static_cast<int>(result.frame_index()) + 1;
      const bool goes_on = index < game_.frames_size() && AttacksUnderWay(match).contains(key);
      next = goes_on ? &game_.frames(index) : nullptr;
    }
    return met;
  }

  // Through a checkpoint, where the inspector forks.
  std::set<uint32_t> WithStamp(const Match& before, const AttackKey& key, int64_t stamp_us,
                               bool must_land) const {
    const Snapshot snapshot = before.TakeSnapshot();
    Match match(Config());
    EXPECT_OK(match.Restore(snapshot));
    for (int index = static_cast<int>(snapshot.refill_frame_index); match.refills_needed() > 0;
         ++index) {
      EXPECT_OK(match.Refill(game_.frames(index)));
    }
    v1::Frame frame = game_.frames(static_cast<int>(before.clock().frame_index));
    CommandIn(frame, key).set_client_time_us(stamp_us);
    return OpponentsMet(match, frame, key, must_land);
  }

  // From the first frame, under rules that give this one command a window of a second.
  bool HitsAsAsked(int frame_index, const AttackKey& key) const {
    constexpr int64_t kWindowUs = 1'000'000;
    auto lenient = std::make_shared<Rules>(*rules_);
    lenient->fairness.max_interp_delay_us = kWindowUs;
    Match match({lenient, level_});
    for (int index = 0; index < frame_index; ++index) {
      v1::FrameResult result;
      EXPECT_OK(match.Step(game_.frames(index), result));
    }
    v1::Frame frame = game_.frames(frame_index);
    CommandIn(frame, key).mutable_latency()->set_interp_delay_us(kWindowUs);
    return !OpponentsMet(match, frame, key, /*must_land=*/true).empty();
  }

  static v1::Command& CommandIn(v1::Frame& frame, const AttackKey& key) {
    auto& commands = *frame.mutable_commands();
    return *std::ranges::find_if(commands,
                                 [&](const v1::Command& one) { return KeyOf(one) == key; });
  }

  const v1::SimulateRequest game_ = PlayBots({.ruleset = GetParam(),
                                              .bots = {.bots = 12},
                                              .seconds = 7,
                                              .spoil = StampsEarlyBy(150, kLaggingPlayer)});
  const std::shared_ptr<const Rules> rules_ = Must(CompileRules(game_.setup().ruleset()));
  const std::shared_ptr<const Level> level_ = Must(BuildLevel(game_.setup().level()));
};

TEST_P(InspectedBotMatch, EveryWouldHitAndWouldNotHolds) {
  const v1::Inspection inspection =
      InspectMatch(game_, {.is_for_page = false, .spare_rerun_work = 600'000});
  std::multimap<int64_t, const v1::InspectedShot*> by_time;
  for (const v1::InspectedShot& shot : inspection.shots()) {
    by_time.emplace(shot.frame_time_us(), &shot);
  }
  int claims = 0;
  Match match(Config());
  for (int index = 0; index < game_.frames_size(); ++index) {
    const auto [first, last] = by_time.equal_range(game_.frames(index).time_us());
    for (auto entry = first; entry != last; ++entry) {
      const v1::InspectedShot::Reruns& reruns = entry->second->reruns();
      const AttackKey key{entry->second->shooter_id(), entry->second->command_id()};
      SCOPED_TRACE(absl::StrCat("command ", key.second, ": ", reruns.account()));
      if (!reruns.account().empty()) ++claims;
      if (reruns.has_would_hit_stamp_us()) {
        EXPECT_THAT(WithStamp(match, key, reruns.would_hit_stamp_us(), /*must_land=*/true),
                    testing::Contains(reruns.would_hit_actor_id()));
      }
      for (const int64_t stamp_us : reruns.would_miss_stamps_us()) {
        EXPECT_THAT(WithStamp(match, key, stamp_us, /*must_land=*/false), testing::IsEmpty())
            << stamp_us;
      }
      if (reruns.has_would_hit_as_asked()) {
        EXPECT_EQ(HitsAsAsked(index, key), reruns.would_hit_as_asked());
      }
    }
    v1::FrameResult result;
    ASSERT_OK(match.Step(game_.frames(index), result));
  }
  EXPECT_GT(claims, 0);
}

TEST_P(InspectedBotMatch, EveryShotHasAHeadlineThatFitsItsResultsAndItsPicture) {
  const v1::Inspection inspection =
      InspectMatch(game_, {.content = kSampleContent, .spare_rerun_work = 0});
  EXPECT_THAT(inspection.warnings(), testing::IsEmpty());
  std::map<AttackKey, std::vector<v1::Damage>> damages;
  Match match(Config());
  for (const v1::Frame& frame : game_.frames()) {
    v1::FrameResult result;
    ASSERT_OK(match.Step(frame, result));
    for (const v1::Damage& damage : result.damages()) {
      const bool is_opponent = damage.target_id() % 2 != damage.source_id() % 2 &&
                               damage.target_id() < Bot::kBarrierIdOffset;
      if (is_opponent && damage.source_id() != 0) {
        damages[{damage.source_id(), damage.command_id()}].push_back(damage);
      }
    }
  }
  ASSERT_THAT(damages, testing::Not(testing::IsEmpty()));
  for (const v1::InspectedShot& shot : inspection.shots()) {
    SCOPED_TRACE(shot.headline());
    const auto dealt = damages.extract({shot.shooter_id(), shot.command_id()});
    const bool kills = dealt && std::ranges::any_of(dealt.mapped(), &v1::Damage::fatal);
    EXPECT_FALSE(shot.headline().empty());
    EXPECT_EQ(shot.reason() == "killed", kills);
    EXPECT_TRUE(!dealt || kills || shot.outcome() == "hit");
    EXPECT_THAT(shot.weapon(), testing::Not(testing::StartsWith("Action")));
    if (!dealt) continue;
    const auto is_drawn_victim = [&](const v1::InspectedShot::Body& body) {
      const auto is_seen = [&](const auto& moment) { return moment.time_us() == shot.seen_us(); };
      const auto is_hurt = [&](const v1::Damage& one) {
        return one.target_id() == body.actor_id() && (one.fatal() || !kills);
      };
      return std::ranges::any_of(body.moments(), is_seen) &&
             std::ranges::any_of(dealt.mapped(), is_hurt);
    };
    EXPECT_TRUE(std::ranges::any_of(shot.bodies(), is_drawn_victim));
  }
  EXPECT_THAT(damages, testing::IsEmpty()) << "these attacks did damage, and are not listed";
}

INSTANTIATE_TEST_SUITE_P(Samples, InspectedBotMatch, testing::ValuesIn(kPlayableSamples),
                         [](const auto& sample) { return std::string(sample.param); });

}  // namespace
}  // namespace hindsight
