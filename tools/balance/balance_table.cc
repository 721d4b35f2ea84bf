#include <map>

#include "tools/balance/balance.h"

namespace hindsight {
namespace {

// The figures that a comparison shows, which are the first in the table too.
constexpr const char* kMainColumns[] = {"damage", "shots_to_kill", "time_to_kill_ms",
                                        "damage_per_second"};

std::string Rounded(const std::optional<double>& value, double step) {
  return value ? Figure(std::round(*value / step) * step) : "-";
}

std::vector<std::string> MainCells(const BalanceRow* row) {
  if (row == nullptr) return {std::size(kMainColumns), "-"};
  const Expectation& figures = row->figures;
  return {Figure(figures.damage), Rounded(figures.shots_to_kill, 0.01),
          Rounded(figures.time_to_kill_ms, 1), Rounded(figures.damage_per_second, 0.1)};
}

auto KeyOfRow(const BalanceRow& row) {
  return std::tie(row.weapon, row.action, row.zone, row.range);
}

}  // namespace

TextTable BalanceTable(std::span<const BalanceRow> rows) {
  std::vector<std::string> header = {"weapon", "zone", "range"};
  header.insert(header.end(), std::begin(kMainColumns), std::end(kMainColumns));
  header.insert(header.end(), {"hit_percent", "absorbed", "attacker", "action"});
  TextTable table(std::move(header), /*text_columns=*/2, /*last_text_columns=*/2);
  for (const BalanceRow& row : rows) {
    std::vector<std::string> cells = {row.weapon, row.zone, Figure(row.range)};
    std::ranges::move(MainCells(&row), std::back_inserter(cells));
    cells.insert(cells.end(), {Rounded(row.figures.hit_percent, 1), Figure(row.figures.absorbed),
                               row.attacker, row.action});
    table.Add(std::move(cells));
  }
  return table;
}

TextTable BalanceChanges(std::span<const BalanceRow> rows, std::span<const BalanceRow> others) {
  std::vector<std::string> header = {"weapon", "zone", "range"};
  for (const char* column : kMainColumns) header.insert(header.end(), {column, "other"});
  header.emplace_back("action");
  TextTable table(std::move(header), /*text_columns=*/2, /*last_text_columns=*/1);
  const auto add = [&](const BalanceRow& row, const BalanceRow* first, const BalanceRow* second) {
    const std::vector<std::string> before = MainCells(first);
    const std::vector<std::string> after = MainCells(second);
    if (before == after) return;
    std::vector<std::string> cells = {row.weapon, row.zone, Figure(row.range)};
    for (size_t i = 0; i < before.size(); ++i) cells.insert(cells.end(), {before[i], after[i]});
    cells.push_back(row.action);
    table.Add(std::move(cells));
  };
  std::map<decltype(KeyOfRow(rows[0])), const BalanceRow*> unmatched;
  for (const BalanceRow& other : others) unmatched.emplace(KeyOfRow(other), &other);
  for (const BalanceRow& row : rows) {
    const auto other = unmatched.extract(KeyOfRow(row));
    add(row, &row, other ? other.mapped() : nullptr);
  }
  for (const BalanceRow& other : others) {
    if (unmatched.contains(KeyOfRow(other))) add(other, nullptr, &other);
  }
  return table;
}

}  // namespace hindsight
