#include "service/content/tables/sheet_rows.h"

#include <algorithm>
#include <optional>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "service/content/tables/cells.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

// A header is looked for this far down, past any titles and notes.
constexpr size_t kMaxTitleRows = 50;

struct ColumnMatch {
  size_t index = 0;
  // The path to the wanted value inside that column's struct or array.
  std::string members;
  // Another column has the same header.
  bool duplicated = false;
};

// One for each wanted column.
using ColumnMatches = std::vector<std::optional<ColumnMatch>>;

// `names` are a row's cells, as LooseName gives them.
std::optional<ColumnMatch> FindColumn(const std::vector<std::string>& names,
                                      const std::string& wanted) {
  for (const size_t length : {wanted.size(), std::min(wanted.find_first_of(".["), wanted.size())}) {
    const std::string name = LooseName(wanted.substr(0, length));
    if (name.empty()) continue;
    const auto found = std::find(names.begin(), names.end(), name);
    if (found != names.end()) {
      return ColumnMatch{static_cast<size_t>(found - names.begin()), wanted.substr(length),
                         std::count(found + 1, names.end(), name) > 0};
    }
    // A header may be marked as a comment is.
    if (names.front() == "#" + name) return ColumnMatch{0, wanted.substr(length)};
  }
  return std::nullopt;
}

ColumnMatches FindNamedColumns(const SheetRow& row, const WantedColumns& wanted) {
  std::vector<std::string> names;
  names.reserve(row.cells.size());
  for (const SheetCell& cell : row.cells) names.push_back(LooseName(cell.text));
  ColumnMatches matches;
  for (const std::string& column : wanted) matches.push_back(FindColumn(names, column));
  return matches;
}

// Unreal heads the row names with `---` or with nothing.
ColumnMatches FindColumns(const SheetRow& header, const WantedColumns& wanted) {
  ColumnMatches matches = FindNamedColumns(header, wanted);
  const auto is_named = [](const SheetCell& cell) { return !LooseName(cell.text).empty(); };
  const size_t unnamed = std::ranges::find_if(header.cells, is_named) - header.cells.begin();
  for (size_t i = 0; i < wanted.size() && unnamed > 0; ++i) {
    const std::string name = LooseName(wanted[i]);
    const bool is_row_name = name.empty() || (name == "name" && wanted[i] == wanted.front());
    if (!matches[i] && is_row_name) matches[i] = ColumnMatch{unnamed - 1};
  }
  return matches;
}

int64_t CountFound(std::span<const std::optional<ColumnMatch>> matches) {
  return std::ranges::count_if(matches, [](const auto& match) { return match.has_value(); });
}

bool IsColor(absl::string_view text) {
  return absl::ConsumePrefix(&text, "#") && (text.size() == 6 || text.size() == 8) &&
         std::all_of(text.begin(), text.end(), absl::ascii_isxdigit);
}

bool IsNumbered(const std::string& text) {
  return text.starts_with('#') && absl::ascii_isdigit(text[1]);
}

bool StartsLikeNote(const std::string& text) {
  return text.starts_with('#') || text.starts_with("//");
}

class ColumnPicker {
 public:
  ColumnPicker(const WantedColumns& wanted, const Location& source, FileProblems& problems)
      : wanted_(wanted), problems_(problems), table_{.source = source} {}

  // False, with a report, if the rows under it cannot be read.
  bool UseHeader(const SheetRow& header, const ColumnMatches& matches) {
    std::vector<std::string> texts;
    texts.reserve(header.cells.size());
    for (const SheetCell& cell : header.cells) texts.push_back(cell.text);
    const auto is_name = [](const std::string& text) { return LooseName(text) == "name"; };
    if (is_name(wanted_.front()) && texts.front() == "---" && std::ranges::any_of(texts, is_name)) {
      Report(header,
             "\"Name\" could be the row names or the column so headed; map \"---\" to id, or "
             "rename that column");
      return false;
    }
    columns_.clear();
    layout_ = {.header = &header};
    for (size_t i = 0; i < wanted_.size(); ++i) {
      const std::optional<ColumnMatch>& match = matches[i];
      if (!match) {
        Report(header, "no column is headed " + Quoted(wanted_[i]) + DidYouMean(wanted_[i], texts));
      } else if (match->duplicated) {
        Report(header, "two columns are headed " + Quoted(wanted_[i]));
      } else {
        columns_.push_back(*match);
        layout_.cells.push_back(match->index);
      }
    }
    return columns_.size() == wanted_.size();
  }

  // False if the rows after it cannot be read.
  bool Read(const SheetRow& row,
            absl::FunctionRef<std::string(const SheetRow&, const RowLayout&)> fault_in) {
    const bool is_note = IsNote(row);
    const std::optional<ColumnMatches> header = is_note ? std::nullopt : AsHeader(row);
    layout_.is_skipped = is_note || header || &row == layout_.header;
    if (const std::string fault = fault_in(row, layout_); !fault.empty()) {
      Report(row, fault);
    } else if (header) {
      return UseHeader(row, *header);
    } else if (!layout_.is_skipped) {
      AddRow(row);
    }
    return true;
  }

  TableRows Finish() { return std::move(table_); }

 private:
  void Report(const SheetRow& row, absl::string_view message) {
    problems_.Add(table_.source.AtLine(row.line), message);
  }

  bool IsNote(const SheetRow& row) {
    if (&row == layout_.header) return false;
    const std::string& first = row.cells.front().text;
    const size_t id_index = layout_.cells.front();
    const std::string& id = id_index < row.cells.size() ? row.cells[id_index].text : "";
    if (StartsLikeNote(id) && !IsNumbered(id)) return true;
    if (!StartsLikeNote(first) && !StartsLikeNote(id)) return false;
    if (id.empty() || first == "#" || first == "//" || first.starts_with("##")) return true;
    if (IsColor(first)) return false;
    if (IsNumbered(first) || !StartsLikeNote(first)) {
      problems_.Warn(
          table_.source.AtLine(row.line),
          "this row is read, though it has a # in front; to switch it off, write \"# \"");
      return false;
    }
    const bool first_is_data = std::ranges::count(layout_.cells, 0) > 0 ||
                               LooseName(layout_.header->cells.front().text) == "name";
    const bool is_whole = row.cells.size() > std::ranges::max(layout_.cells);
    if (!first_is_data && is_whole) {
      Report(row,
             "this row starts like a note, and has an id; remove one or the other, or put a # "
             "before the id to switch the row off");
    }
    return true;
  }

  // Sheets are often several tables, one under another, whose first header names the section.
  std::optional<ColumnMatches> AsHeader(const SheetRow& row) const {
    if (&row == layout_.header) return std::nullopt;
    const auto same_text = [](const SheetCell& a, const SheetCell& b) { return a.text == b.text; };
    if (std::ranges::equal(row.cells, layout_.header->cells, same_text)) {
      return ColumnMatches(columns_.begin(), columns_.end());
    }
    ColumnMatches matches = FindNamedColumns(row, wanted_);
    const int64_t found = CountFound(matches);
    if (found < 2 || 2 * found <= std::ssize(wanted_)) return std::nullopt;
    for (size_t i = 0; i < matches.size(); ++i) {
      if (!matches[i] && columns_[i].index == columns_.front().index) matches[i] = columns_[i];
    }
    return matches;
  }

  void AddRow(const SheetRow& row) {
    TableRows::Row& out = table_.rows.emplace_back(TableRows::Row{row.line});
    for (size_t i = 0; i < columns_.size(); ++i) {
      const ColumnMatch& column = columns_[i];
      const SheetCell cell =
          column.index < row.cells.size() ? row.cells[column.index] : SheetCell{};
      const absl::StatusOr<Node::Ptr> value =
          Descend(Unwrap(Node::Scalar(cell.text, row.line)), column.members);
      if (!value.ok()) Report(row, InColumn(wanted_[i], value.status().message()));
      out.cells.push_back({value.value_or(nullptr), cell.kind});
    }
  }

  const WantedColumns& wanted_;
  FileProblems& problems_;
  TableRows table_;
  // Of the latest header.
  std::vector<ColumnMatch> columns_;
  RowLayout layout_;
};

}  // namespace

HeaderMatch FindHeader(const Sheet& sheet, const WantedColumns& wanted) {
  HeaderMatch best;
  for (size_t row = 0; row < std::min(sheet.size(), kMaxTitleRows); ++row) {
    const int64_t found = CountFound(FindColumns(sheet[row], wanted));
    if (found > best.columns_found) best = {row, found};
  }
  return best;
}

TableRows PickColumns(const Sheet& sheet, const WantedColumns& wanted, const Location& source,
                      FileProblems& problems,
                      absl::FunctionRef<std::string(const SheetRow&, const RowLayout&)> fault_in) {
  if (sheet.empty()) {
    problems.Add(source, "the table is empty");
    return {};
  }
  const auto rows = std::span(sheet).subspan(FindHeader(sheet, wanted).row);
  ColumnPicker picker(wanted, source, problems);
  if (!picker.UseHeader(rows.front(), FindColumns(rows.front(), wanted))) return {};
  for (const SheetRow& row : rows) {
    if (!picker.Read(row, fault_in)) return {};
  }
  return picker.Finish();
}

}  // namespace hindsight
