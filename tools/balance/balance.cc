#include "tools/balance/balance.h"

#include <atomic>
#include <thread>

#include "service/base/time.h"

namespace hindsight {
namespace {

constexpr size_t kPelletsKept = 300;

// Sums over the fights of one bout.
struct Totals {
  void Add(const FightResult& fight) {
    ++fights;
    damage += fight.damage + fight.effect_damage;
    attacks += fight.attacks;
    attacks_landed += fight.attacks_landed;
    always_kills = always_kills && fight.kill_us.has_value();
    has_pace = has_pace && fight.pace_us.has_value();
    kill_us += static_cast<double>(fight.kill_us.value_or(0));
    pace_us += static_cast<double>(fight.pace_us.value_or(0));
  }

  double fights = 0;
  double damage = 0;
  double attacks = 0;
  double attacks_landed = 0;
  double kill_us = 0;
  double pace_us = 0;
  bool always_kills = true;
  bool has_pace = true;
};

// Where nothing is left to chance, one fight stands for all.
bool HasLuck(const Rules& rules, const WeaponRules& weapon) {
  const auto has_chance = [](const std::vector<OutcomeRules>& outcomes) {
    return std::ranges::any_of(outcomes, [](const OutcomeRules& one) { return one.chance < 1; });
  };
  const auto is_lucky = [&](const WeaponRules& one) {
    return one.spread.half_angle_degrees + one.spread.bloom_degrees + one.critical.chance > 0 ||
           has_chance(one.outcomes) || has_chance(one.end_outcomes);
  };
  const auto is_lucky_area = [&](const AreaRules& area) {
    return has_chance(area.outcomes) ||
           (area.trigger && is_lucky(rules.weapon(area.trigger->weapon)));
  };
  const auto launches_another = [&](const MoveRules& move) {
    return std::ranges::any_of(move.moments, [&](const MoveRules::Moment& moment) {
      return moment.weapon != kNone && is_lucky(rules.weapon(moment.weapon));
    });
  };
  return is_lucky(weapon) || rules.damage.critical_chance != kNone ||
         rules.damage.block_chance != kNone || has_chance(rules.damage.outcomes) ||
         std::ranges::any_of(rules.areas.rows, is_lucky_area) ||
         std::ranges::any_of(rules.moves, launches_another);
}

Expectation ExpectationOf(const Bout& bout, uint32_t most_fights) {
  const Rules& rules = *bout.ground.rules;
  const uint32_t fights = HasLuck(rules, rules.weapon(bout.attack.weapon)) ? most_fights : 1;
  Expectation expected;
  Totals totals;
  for (uint32_t index = 0; index < fights && expected.refusal.empty(); ++index) {
    const FightResult first = Fight(bout, {index, fights}, /*max_attacks=*/1);
    expected.damage += first.damage / fights;
    expected.absorbed += first.absorbed / fights;
    expected.refusal = first.refusal;
    // One fight that runs to the limit has given as many attacks as the rest would.
    if (!totals.always_kills) continue;
    const FightResult fight = Fight(bout, {index, fights}, kMaxAttacksInFight);
    totals.Add(fight);
    if (expected.pellets.size() >= kPelletsKept) continue;
    expected.pellets.insert(expected.pellets.end(), fight.pellets.begin(), fight.pellets.end());
  }
  if (totals.attacks > 0) expected.hit_percent = 100 * totals.attacks_landed / totals.attacks;
  if (totals.has_pace && totals.pace_us > 0) {
    expected.damage_per_second = totals.damage / totals.pace_us * kUsPerSecond;
  }
  if (!totals.always_kills) return expected;
  expected.shots_to_kill = totals.attacks / totals.fights;
  if (totals.has_pace || totals.attacks == totals.fights) {
    expected.time_to_kill_ms = totals.kill_us / totals.fights / 1000;
  }
  return expected;
}

}  // namespace

std::vector<Expectation> Expect(std::span<const Bout> bouts, uint32_t fights) {
  std::vector<Expectation> expectations(bouts.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < bouts.size(); i = next++) {
      expectations[i] = ExpectationOf(bouts[i], fights);
    }
  };
  std::vector<std::thread> helpers;
  for (unsigned core = 1; core < std::thread::hardware_concurrency(); ++core) {
    helpers.emplace_back(work);
  }
  work();
  for (std::thread& helper : helpers) helper.join();
  return expectations;
}

std::vector<BalanceRow> BalanceRows(const ProvingGround& ground, std::span<const Zone> zones,
                                    std::span<const double> ranges, uint32_t fights) {
  std::vector<Bout> bouts;
  for (const ProvingGround::Attack& attack : ground.attacks) {
    for (const Zone& zone : zones) {
      for (const double range : ranges) bouts.push_back({ground, attack, zone, range});
    }
  }
  std::vector<BalanceRow> rows;
  for (Expectation& figures : Expect(bouts, fights)) {
    const Bout& bout = bouts[rows.size()];
    rows.push_back({ground.NameOf(bout.attack), ground.ActionOf(bout.attack), bout.attack.attacker,
                    bout.zone.name, bout.range, std::move(figures)});
  }
  return rows;
}

}  // namespace hindsight
