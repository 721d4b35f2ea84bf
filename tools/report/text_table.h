#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace hindsight {

// Rows under a header, for a terminal or a spreadsheet. Text from a user's files stays text in
// both.
class TextTable {
 public:
  // The first `text_columns` and the last `last_text_columns` hold text, and the rest numbers.
  TextTable(std::vector<std::string> header, size_t text_columns, size_t last_text_columns = 0)
      : rows_{std::move(header)},
        first_number_(text_columns),
        end_of_numbers_(rows_.front().size() - last_text_columns) {}

  void Add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  size_t row_count() const { return rows_.size() - 1; }

  std::string Aligned() const;
  std::string Csv() const;

 private:
  bool IsText(size_t column) const { return column < first_number_ || column >= end_of_numbers_; }

  std::vector<std::vector<std::string>> rows_;
  size_t first_number_;
  size_t end_of_numbers_;
};

// To two decimals at most.
std::string Figure(double value);
// "-" where there is no whole.
std::string Percent(double part, double whole);

// With control characters escaped, so that it cannot drive a terminal.
std::string Printable(absl::string_view text);
std::string HtmlEscaped(absl::string_view text);

}  // namespace hindsight
