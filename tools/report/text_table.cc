#include "tools/report/text_table.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace hindsight {
namespace {

size_t CharacterCount(const std::string& text) {
  // In UTF-8, every byte but a continuation byte (10xxxxxx) starts a character.
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(text.begin(), text.end(), starts_character);
}

std::string CsvText(const std::string& text) {
  // A spreadsheet would run these as formulas.
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(text);
  const bool formula =
      !start.empty() && absl::string_view("=+-@").find(start.front()) != absl::string_view::npos;
  std::string safe = formula ? "'" + text : text;
  if (safe.find_first_of(",;\"\n\r\t") == std::string::npos) return safe;
  return "\"" + absl::StrReplaceAll(safe, {{"\"", "\"\""}}) + "\"";
}

}  // namespace

std::string TextTable::Aligned() const {
  std::vector<size_t> widths(rows_.front().size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], CharacterCount(Printable(row[i])));
    }
  }
  std::string out;
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      const std::string padding(widths[i] - CharacterCount(cell), ' ');
      if (i > 0) out += "  ";
      out += IsText(i) ? cell + padding : padding + cell;
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string TextTable::Csv() const {
  std::string out;
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) out += ',';
      if (IsText(i)) {
        out += CsvText(row[i]);
      } else if (row[i] != "-") {
        out += row[i];
      }
    }
    out += '\n';
  }
  return out;
}

std::string Figure(double value) { return absl::StrFormat("%.15g", std::round(value * 100) / 100); }

std::string Percent(double part, double whole) {
  return whole > 0 ? absl::StrFormat("%.0f%%", 100 * part / whole) : "-";
}

std::string Printable(absl::string_view text) {
  std::string out;
  for (const char c : text) {
    if (absl::ascii_iscntrl(c)) {
      absl::StrAppendFormat(&out, "\\x%02x", c);
    } else {
      out += c;
    }
  }
  return out;
}

std::string HtmlEscaped(absl::string_view text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace hindsight
