#include "tools/balance/balance.h"

#include <iostream>

#include "service/content/ruleset_file.h"
#include "tools/cli/common.h"

namespace hindsight {
namespace {

struct BalanceFlags {
  std::string path;
  std::string target;
  std::vector<double> ranges;
  bool csv = false;
  std::string html;
};

absl::Status Balance(BalanceFlags& flags) {
  ASSIGN_OR_RETURN(const auto rules, LoadRuleset(flags.path));
  ASSIGN_OR_RETURN(const BalanceRange range, BalanceRange::Create(*rules, flags.target));
  if (flags.ranges.empty()) {
    for (const double meters : {1, 10, 25, 50}) {
      flags.ranges.push_back(meters * rules->units_per_meter);
    }
  }
  if (!flags.html.empty()) {
    ASSIGN_OR_RETURN(const std::string page, BalancePage(range, flags.ranges));
    RETURN_IF_ERROR(WritePage(flags.html, page));
  }
  ASSIGN_OR_RETURN(const TextTable table, range.Table(flags.ranges));
  if (!flags.csv) {
    std::cout << "Against " << Quoted(range.target()) << ", with every pellet landing:\n\n";
  }
  std::cout << (flags.csv ? table.Csv() : table.Aligned());
  return absl::OkStatus();
}

}  // namespace

Run DeclareBalance(CLI::App& command) {
  const auto flags = std::make_shared<BalanceFlags>();
  command.add_option("path", flags->path, "A ruleset")->required();
  Flag(command, "target", flags->target,
       "The archetype to shoot at; by default the first that has health");
  Flag(command, "ranges", flags->ranges,
       "In the ruleset's units, between commas; by default 1, 10, 25 and 50 metres")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0.0, kMaxCoordinate).description(""));
  Flag(command, "csv", flags->csv, "Print CSV");
  Flag(command, "html", flags->html,
       "Also write a page here, with falloff curves and pellet patterns");
  return [flags] { return Balance(*flags); };
}

}  // namespace hindsight
