#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace hindsight {

// Rows under a header, for a terminal or a spreadsheet. Text from a user's files stays text in
// both.
class TextTable {
 public:
  // The first `text_columns` hold text, and the rest numbers.
  TextTable(std::vector<std::string> header, size_t text_columns)
      : rows_{std::move(header)}, text_columns_(text_columns) {}

  void Add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  std::string Aligned() const;
  std::string Csv() const;

 private:
  std::vector<std::vector<std::string>> rows_;
  size_t text_columns_;
};

// To two decimals at most.
std::string Figure(double value);
// "-" where there is no whole.
std::string Percent(double part, double whole);

// With control characters escaped, so that it cannot drive a terminal.
std::string Printable(absl::string_view text);
std::string HtmlEscaped(absl::string_view text);

}  // namespace hindsight
