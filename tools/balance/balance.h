#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/engine/match/match.h"
#include "tools/report/text_table.h"

namespace hindsight {

// What one weapon does to one zone at one range, when every pellet lands.
struct Duel {
  // Of the first shot, to health.
  double damage = 0;
  // Unset if it never kills.
  std::optional<int> shots_to_kill;
  // From the first shot, with reloads and flight. Unset too where a move, not the weapon, sets the
  // pace.
  std::optional<double> time_to_kill_ms;
};

// Asks the real engine, by playing small matches against a stand-in for one archetype that has all
// its armour, attributes and effects.
class BalanceRange {
 public:
  // `target` may be empty: the first archetype that has a body and health.
  static absl::StatusOr<BalanceRange> Create(const Rules& rules, const std::string& target);

  const Rules& rules() const { return *rules_; }
  const std::string& target() const { return target_; }
  std::vector<Index> weapons() const;
  // One for each set of tags that the target's hitboxes have.
  const std::vector<std::string>& zones() const { return zones_; }

  absl::StatusOr<Duel> Fight(Index weapon, size_t zone, double range, int max_shots = 200) const;
  // Where some first shots' pellets go, in degrees right of and above the aim.
  std::vector<std::pair<double, double>> Pattern(Index weapon, int shots) const;

  absl::StatusOr<TextTable> Table(const std::vector<double>& ranges) const;

 private:
  std::shared_ptr<const Rules> rules_;
  std::string target_;
  std::vector<std::string> zones_;
  // The ones that are melee in the designer's own rules.
  std::vector<bool> is_melee_;
};

// The table, with falloff curves and pellet patterns, as one self-contained HTML page.
absl::StatusOr<std::string> BalancePage(const BalanceRange& range,
                                        const std::vector<double>& ranges);

}  // namespace hindsight
