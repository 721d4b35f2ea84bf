// What each weapon does on average, from many fights in the real engine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/balance/fight.h"
#include "tools/report/text_table.h"

namespace hindsight {

// Means, over all the luck that the rules have.
struct Expectation {
  // Of the first attack alone: to health and shields, and to armour.
  double damage = 0;
  double absorbed = 0;
  // Unset if some fight does not end in a kill.
  std::optional<double> shots_to_kill;
  // These two are unset too where the rules set no pace, unless one attack always kills.
  std::optional<double> time_to_kill_ms;
  std::optional<double> damage_per_second;
  double hit_percent = 0;
  // A sample of the pellets' directions, through whole fights.
  std::vector<Vec3> pellets;
  // As in FightResult.
  std::string refusal;
};

inline constexpr uint32_t kDefaultFights = 200;
inline constexpr int kMaxAttacksInFight = 200;

// In order. It uses every core.
std::vector<Expectation> Expect(std::span<const Bout> bouts, uint32_t fights);

struct BalanceRow {
  std::string weapon;
  std::string action;
  std::string attacker;
  std::string zone;
  double range = 0;
  Expectation figures;
};
// For each attack, each zone and each range.
std::vector<BalanceRow> BalanceRows(const ProvingGround& ground, std::span<const Zone> zones,
                                    std::span<const double> ranges, uint32_t fights);

TextTable BalanceTable(std::span<const BalanceRow> rows);
// Only the rows that read differently, or that one side lacks.
TextTable BalanceChanges(std::span<const BalanceRow> rows, std::span<const BalanceRow> others);

// A ruleset, and what has been worked out for it.
struct Balance {
  std::string name;
  ProvingGround ground;
  std::vector<BalanceRow> rows;
};
// Charts, patterns and the table, as one self-contained HTML page. `other` may be null.
std::string BalancePage(const Balance& balance, const Balance* other,
                        std::span<const double> ranges, uint32_t fights);

}  // namespace hindsight
