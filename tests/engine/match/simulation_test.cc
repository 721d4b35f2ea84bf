// Long seeded matches, held to what must always be true.
#include <map>
#include <set>

#include "service/content/levels/level_wire.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/state/inventory.h"
#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

// Follows a match from outside, and compares its own books with the engine's state.
class Auditor {
 public:
  void Check(const Match& match, const v1::Frame& frame, const v1::FrameResult& result) {
    ASSERT_EQ(result.verdicts_size(), frame.commands_size());
    for (const v1::Verdict& verdict : result.verdicts()) outcomes.insert(verdict.outcome());
    for (const v1::Hit& hit : result.hits()) {
      causes.insert(hit.cause());
      EXPECT_EQ(hit.factors().rbegin()->damage_after(), hit.damage());
      if (Rides(match, hit.source_id()) && Rides(match, hit.target_id())) {
        causes_aboard.insert(hit.cause());
      }
    }
    CheckDeaths(result);
    CheckVitals(match, result);
    CheckAmmo(match, frame, result);
    CheckFlights(match, result);
    CheckAreas(match, result);
  }

  std::set<v1::Outcome> outcomes;
  std::set<v1::Cause> causes;
  // Of hits by one rider on another.
  std::set<v1::Cause> causes_aboard;
  std::set<uint32_t> dead_lives;
  int rests = 0;

 private:
  static bool Rides(const Match& match, uint32_t actor_id) {
    const Actor* actor = match.actors().Find(actor_id);
    return actor != nullptr && match.scene().CarrierOf(*actor, match.clock().now_us) != nullptr;
  }

  void CheckDeaths(const v1::FrameResult& result) {
    for (const v1::Damage& damage : result.damages()) {
      EXPECT_GT(damage.amount(), 0);
      EXPECT_FALSE(dead_lives.contains(damage.target_life())) << "the dead take no damage";
      EXPECT_EQ(damage.fatal(), damage.has_health_left() && damage.health_left() == 0);
    }
    for (const auto& death : result.cosmetics().deaths()) {
      EXPECT_TRUE(dead_lives.insert(death.life()).second);
    }
  }

  void CheckVitals(const Match& match, const v1::FrameResult& result) {
    for (const v1::ActorChange& change : result.changes()) {
      for (const auto& attribute : change.attributes()) {
        mirror_[{change.life(), attribute.attribute()}] = attribute.value();
      }
    }
    for (const auto& [id, slot] : match.actors().slots_by_id()) {
      const Actor& actor = match.actors()[slot];
      for (const Index vital : match.rules().vitals) {
        if (!IsKept(match.rules(), actor, vital)) continue;
        const double value = ValueAt(match.rules(), actor, vital, result.time_us());
        EXPECT_GE(value, 0);
        EXPECT_LE(value, MaximumOf(match.rules(), actor, vital));
        EXPECT_EQ((mirror_[{actor.life, match.rules().attributes.names[vital]}]), value);
        EXPECT_TRUE(vital != kHealth || actor.alive() == (value > 0));
      }
    }
  }

  // Bullets come only with a spawn, and go only by being fired or with a life that leaves.
  void CheckAmmo(const Match& match, const v1::Frame& frame, const v1::FrameResult& result) {
    constexpr int64_t kAtSpawn = 30 + 6 + 6;
    const NameTable& items = match.rules().items.names;
    int64_t held = 0;
    for (const Actor& actor : match.actors().all()) {
      int64_t own = CountOf(actor, items.Find("bullets"));
      for (const ItemState& item : actor.items) own += item.count > 0 ? item.rounds : 0;
      if (actor.gone_frame == result.frame_index()) bullets_ -= own;
      if (!actor.gone()) held += own;
    }
    for (const v1::Spawn& spawn : frame.spawns()) {
      bullets_ += spawn.archetype() == "fighter" ? kAtSpawn : 0;
    }
    for (int i = 0; i < frame.commands_size(); ++i) {
      const std::string& weapon = frame.commands(i).fire().weapon();
      if (result.verdicts(i).outcome() == v1::OUTCOME_ACCEPTED &&
          (weapon == "rifle" || weapon == "shotgun")) {
        --bullets_;
      }
    }
    EXPECT_EQ(held, bullets_);
  }

  void CheckFlights(const Match& match, const v1::FrameResult& result) {
    using Flight = v1::CosmeticBatch::Flight;
    for (const Flight& flight : result.cosmetics().flights()) {
      EXPECT_GT(flight.position().z(), 0) << "nothing falls through the floor";
      if (flight.kind() == Flight::KIND_LAUNCH) {
        EXPECT_GT(flight.projectile_id(), std::exchange(last_projectile_, flight.projectile_id()));
        flying_[flight.projectile_id()] = flight.cue();
      }
      EXPECT_TRUE(flying_.contains(flight.projectile_id()));
      if (flight.kind() == Flight::KIND_END) flying_.erase(flight.projectile_id());
      rests += flight.kind() == Flight::KIND_REST ? 1 : 0;
    }
    for (const v1::PoolChange& pool : result.pools()) {
      if (pool.pool() == "grenades") grenades_left_ = pool.left();
    }
    EXPECT_EQ(flying_.size(), match.projectiles().all().size());
    EXPECT_EQ(4 - grenades_left_, std::count_if(flying_.begin(), flying_.end(), [](const auto& f) {
                return f.second == "grenade";
              }));
  }

  // Each begins once and ends once, in time.
  void CheckAreas(const Match& match, const v1::FrameResult& result) {
    for (const auto& area : result.cosmetics().areas()) {
      EXPECT_EQ(area_ends_us_.erase(area.area_id()), area.ended() ? 1U : 0U);
      if (!area.ended()) area_ends_us_[area.area_id()] = area.ends_us();
    }
    for (const auto& [id, ends_us] : area_ends_us_) EXPECT_GT(ends_us, result.time_us());
    EXPECT_EQ(std::ssize(area_ends_us_),
              std::ranges::count(match.scene().areas(), false, &AreaState::is_over));
  }

  std::map<uint64_t, int64_t> area_ends_us_;
  std::map<std::pair<uint32_t, std::string>, double> mirror_;
  std::map<uint64_t, std::string> flying_;
  uint64_t last_projectile_ = 0;
  int64_t grenades_left_ = 4;
  int64_t bullets_ = 0;
};

TEST(Simulation, RandomMatchesKeepTheInvariantsAndSurviveCheckpoints) {
  std::set<v1::Cause> causes_aboard;
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const v1::SimulateRequest match =
        (seed <= 6 ? RandomMatch : AnimatedMatch)({.seed = seed, .frames = 3000});
    const std::vector<v1::FrameResult> first_run = PlayUnbroken(match);
    ContentCache content;
    const SessionHost host{&content};
    HoppingSession session(host);
    ASSERT_OK(session.Open(match.setup()));
    Random random(seed);
    Auditor auditor;
    for (int i = 0; i < match.frames_size() && !HasFailure(); ++i) {
      v1::FrameResult result;
      ASSERT_OK(session.Step(match.frames(i), result));
      ASSERT_EQ(result.SerializeAsString(), first_run[i].SerializeAsString()) << "frame " << i;
      auditor.Check(session.match(), match.frames(i), result);
      ASSERT_OK(random.Chance(0.05) ? session.Hop() : absl::OkStatus());
    }
    // So that the checks above had something to check.
    EXPECT_EQ(auditor.causes.size(), 8U);
    EXPECT_GE(auditor.outcomes.size(), 14U);
    EXPECT_GE(auditor.dead_lives.size(), 20U);
    EXPECT_GT(auditor.rests, 0);
    causes_aboard.merge(auditor.causes_aboard);
  }
  EXPECT_THAT(causes_aboard, testing::IsSupersetOf({v1::CAUSE_HITSCAN, v1::CAUSE_PROJECTILE,
                                                    v1::CAUSE_BLAST, v1::CAUSE_MELEE}));
}

// In slow motion, with too little memory for what the bodies play.
TEST(Simulation, AnimatedHistoryIsThinnedTheSameAfterAFailover) {
  v1::SimulateRequest match = AnimatedMatch({.frames = 700, .fighters = 60});
  match.mutable_setup()->mutable_limits()->set_max_history_mib(1);
  for (v1::Frame& frame : *match.mutable_frames()) {
    frame.set_time_us(frame.time_us() / 8);
    for (v1::Command& command : *frame.mutable_commands()) {
      command.set_client_time_us(command.client_time_us() / 8);
    }
  }
  const std::vector<v1::FrameResult> first_run = PlayUnbroken(match);
  ContentCache content;
  const SessionHost host{&content};
  HoppingSession session(host);
  ASSERT_OK(session.Open(match.setup()));
  int thinnings = 0;
  for (int i = 0; i < match.frames_size(); ++i) {
    v1::FrameResult result;
    ASSERT_OK(session.Step(match.frames(i), result));
    ASSERT_EQ(result.SerializeAsString(), first_run[i].SerializeAsString()) << "frame " << i;
    ASSERT_LE(session.match().memory_bytes(), 1U << 20) << "frame " << i;
    session.match().Validate();
    if (std::ranges::count(result.problems(), v1::Problem::KIND_HISTORY, &v1::Problem::kind) > 0) {
      ++thinnings;
    }
    ASSERT_OK(i % 37 == 0 ? session.Hop() : absl::OkStatus());
  }
  EXPECT_GT(thinnings, 3);
}

}  // namespace
}  // namespace hindsight
