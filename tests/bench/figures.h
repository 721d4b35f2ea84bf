#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tools/report/text_table.h"

namespace hindsight {

struct Report {
  // By name, which carries the unit unless it is a ratio.
  std::map<std::string, double> figures;
  // The same figures for people, each table under its title.
  std::vector<std::pair<std::string, TextTable>> tables;

  // Keeps a figure, and gives it as a table's cell.
  std::string Keep(const std::string& name, double value) {
    figures[name] = value;
    return Figure(value < 100 ? value : std::round(value));
  }
};

inline double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// Throws if a peer finds too few of our hits for its speed to be compared.
void MeasurePeers(bool quick, Report& report);
void MeasureEngine(bool quick, Report& report);
void MeasureTransport(bool quick, Report& report);
void MeasureFleet(Report& report);
void MeasureLevels(Report& report);

}  // namespace hindsight
