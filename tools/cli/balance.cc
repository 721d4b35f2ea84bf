#include "tools/balance/balance.h"

#include <iostream>
#include <set>

#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

struct BalanceFlags {
  std::string path;
  std::string compare;
  Matchup matchup;
  std::vector<double> ranges;
  uint32_t fights = kDefaultFights;
  bool csv = false;
  std::string html;
};

absl::StatusOr<Balance> Prepare(const std::string& path, const Matchup& matchup) {
  ASSIGN_OR_RETURN(const auto rules, LoadRuleset(path));
  absl::StatusOr<ProvingGround> ground = ProvingGround::Create(*rules, matchup);
  if (!ground.ok()) {
    return absl::Status(ground.status().code(),
                        absl::StrCat(path, ": ", ground.status().message()));
  }
  // A page gets passed around, so it does not say where the file is.
  return Balance{std::filesystem::path(path).filename(), *std::move(ground)};
}

// On standard error, so that a CSV stays whole.
void PrintNotes(const Balance& balance) {
  std::set<std::string> notes;
  for (const BalanceRow& row : balance.rows) {
    if (row.figures.refusal.empty()) continue;
    notes.insert(absl::StrCat(Quoted(row.weapon), " cannot be used: ", row.figures.refusal));
  }
  for (const Zone& zone : balance.ground.zones) {
    if (!zone.is_ball) continue;
    notes.insert(absl::StrCat("a ball ", LengthInWords(2 * kBallRadiusMeters),
                              " wide stands in for ", Quoted(zone.name),
                              ", which is hidden or is on bones that only the game can pose"));
  }
  for (const std::string& note : notes) std::cerr << "Note: " << Printable(note) << ".\n";
}

absl::Status PrintBalance(BalanceFlags& flags) {
  // It passes CLI11's check of a range.
  const auto is_nan = [](double value) { return std::isnan(value); };
  if (is_nan(flags.matchup.hold_ms) || std::ranges::any_of(flags.ranges, is_nan)) {
    return absl::InvalidArgumentError("--ranges and --hold-ms need numbers, and NaN is none");
  }
  if (!flags.html.empty()) RETURN_IF_ERROR(CheckPagePath(flags.html));
  ASSIGN_OR_RETURN(Balance balance, Prepare(flags.path, flags.matchup));
  std::optional<Balance> other;
  if (!flags.compare.empty()) {
    ASSIGN_OR_RETURN(other, Prepare(flags.compare, balance.ground.matchup));
  }
  if (flags.ranges.empty()) {
    for (const double meters : {1, 10, 25, 50}) {
      flags.ranges.push_back(meters * balance.ground.rules->units_per_meter);
    }
  }
  balance.rows = BalanceRows(balance.ground, balance.ground.zones, flags.ranges, flags.fights);
  if (other) {
    other->rows = BalanceRows(other->ground, other->ground.zones, flags.ranges, flags.fights);
  }
  PrintNotes(balance);
  if (!flags.html.empty()) {
    RETURN_IF_ERROR(WritePage(
        flags.html, BalancePage(balance, other ? &*other : nullptr, flags.ranges, flags.fights)));
  }

  const TextTable table =
      other ? BalanceChanges(balance.rows, other->rows) : BalanceTable(balance.rows);
  if (flags.csv) {
    std::cout << table.Csv();
    return absl::OkStatus();
  }
  std::cout << "Against " << Quoted(balance.ground.matchup.target) << ", as the mean of "
            << Counted(flags.fights, "fight") << ":\n\n";
  std::cout << (other && table.row_count() == 0 ? "No figure differs.\n" : table.Aligned());
  return absl::OkStatus();
}

}  // namespace

Run DeclareBalance(CLI::App& command) {
  const auto flags = std::make_shared<BalanceFlags>();
  Matchup& matchup = flags->matchup;
  const auto list = [&](const std::string& name, auto& values, const std::string& help) {
    return Flag(command, name, values, help)->delimiter(',')->allow_extra_args(false);
  };
  command.add_option("path", flags->path, "A ruleset")->required();
  Flag(command, "compare", flags->compare, "Another ruleset: list only what differs");
  list("weapons", matchup.weapons, "Only these, between commas");
  list("zones", matchup.zones, "Only these, between commas; the page draws the first");
  list("ranges", flags->ranges,
       "In the ruleset's units, between commas; by default 1, 10, 25 and 50 metres")
      ->check(CLI::Range(0.0, kMaxCoordinate / 4).description(""));
  Flag(command, "attacker", matchup.attacker,
       "The archetype that attacks; by default the first that has each weapon");
  list("buffs", matchup.buffs, "Effects, tags and items that the attacker starts with");
  Flag(command, "level", matchup.level, "The attacker's level")->check(CLI::Range(1, 1000));
  Flag(command, "hold-ms", matchup.hold_ms, "How long to charge a weapon that has a held_action")
      ->check(CLI::Range(0.0, 60'000.0));
  Flag(command, "target", matchup.target,
       "The archetype to shoot at; by default the first that has health");
  list("target-buffs", matchup.target_buffs, "Effects, tags and items that the target starts with");
  Flag(command, "target-level", matchup.target_level, "The target's level")
      ->check(CLI::Range(1, 1000));
  Flag(command, "fights", flags->fights, "How many each figure is the mean of")
      ->check(CLI::Range(1, 100'000));
  Flag(command, "csv", flags->csv, "Print CSV");
  Flag(command, "html", flags->html, "Also write a page here, with charts and pellet patterns");
  return [flags] { return PrintBalance(*flags); };
}

}  // namespace hindsight
