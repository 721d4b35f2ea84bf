#include "service/content/tables/sheet_rows.h"

#include <algorithm>
#include <optional>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "service/content/tables/cells.h"
#include "service/content/tables/notes.h"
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

class ColumnPicker {
 public:
  ColumnPicker(const WantedColumns& wanted, const Location& source, FileProblems& problems)
      : wanted_(wanted), problems_(problems), table_{.source = source} {}

  // Returns what keeps the rows under it from being read. The columns that it has are used anyway.
  std::vector<std::string> UseHeader(const SheetRow& header, ColumnMatches matches) {
    std::vector<std::string> texts;
    texts.reserve(header.cells.size());
    for (const SheetCell& cell : header.cells) texts.push_back(cell.text);
    std::vector<std::string> faults;
    const auto is_name = [](const std::string& text) { return LooseName(text) == "name"; };
    if (is_name(wanted_.front()) && texts.front() == "---" && std::ranges::any_of(texts, is_name)) {
      faults.emplace_back(
          "\"Name\" could be the row names or the column so headed; map \"---\" to id, or rename "
          "that column");
    }
    layout_ = {.header = &header};
    for (size_t i = 0; i < wanted_.size(); ++i) {
      const std::optional<ColumnMatch>& match = matches[i];
      if (!match) {
        faults.push_back("no column is headed " + Quoted(wanted_[i]) +
                         DidYouMean(wanted_[i], texts));
        continue;
      }
      if (match->duplicated) faults.push_back("two columns are headed " + Quoted(wanted_[i]));
      layout_.cells.push_back(match->index);
    }
    columns_ = std::move(matches);
    header_fault_ = faults.empty() ? ""
                                   : absl::StrCat("under the header on line ", header.line, ", ",
                                                  faults.front());
    return faults;
  }

  void Read(const SheetRow& row,
            absl::FunctionRef<std::string(const SheetRow&, const RowLayout&)> fault_in) {
    const std::optional<ColumnMatches> header = AsHeader(row);
    const bool is_note = !header && IsNote(row);
    layout_.is_skipped = is_note || header || &row == layout_.header;
    if (const std::string fault = fault_in(row, layout_); !fault.empty()) {
      Report(row, fault);
    } else if (header) {
      UseHeader(row, *header);
    } else if (!layout_.is_skipped) {
      AddRow(row);
    }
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
    const Mark mark = std::max(MarkOf(first), MarkOf(id));
    if (mark == Mark::kUnmarked) return false;
    const auto is_filled = [&](size_t i) {
      return i < row.cells.size() && !row.cells[i].text.empty();
    };
    const bool has_data = !id.empty() && std::ranges::count_if(layout_.cells, is_filled) > 1;
    if (!has_data && (id.empty() || mark != Mark::kNumberSign)) return true;
    const Location where = table_.source.AtLine(row.line);
    if (mark == Mark::kNumberSign) {
      problems_.Warn(where, kNumberSignWarning);
      return false;
    }
    const bool first_is_remark = MarkOf(id) < Mark::kSwitch && first != "#" && first != "//" &&
                                 !first.starts_with("##") &&
                                 std::ranges::count(layout_.cells, 0) == 0 &&
                                 LooseName(layout_.header->cells.front().text) != "name";
    if (first_is_remark && row.cells.size() > std::ranges::max(layout_.cells)) {
      Report(row,
             "this row starts like a note, and has an id; remove one or the other, or put a # "
             "before the id to switch the row off");
    } else if (mark == Mark::kSwitch && !has_warned_of_switch_) {
      problems_.Warn(where, kSwitchWarning);
      has_warned_of_switch_ = true;
    }
    return true;
  }

  // Sheets are often several tables, one under another, whose first header names the section.
  std::optional<ColumnMatches> AsHeader(const SheetRow& row) const {
    const std::string& first = row.cells.front().text;
    if (&row == layout_.header || first.starts_with("# ") || first.starts_with("//")) {
      return std::nullopt;
    }
    const std::vector<SheetCell>& earlier = layout_.header->cells;
    const auto same_text = [](const SheetCell& a, const SheetCell& b) { return a.text == b.text; };
    if (std::ranges::equal(row.cells, earlier, same_text)) return columns_;
    ColumnMatches matches = FindNamedColumns(row, wanted_);
    const int64_t found = CountFound(matches);
    if (found < 2 || (!matches.front() && 2 * found <= std::ssize(wanted_))) return std::nullopt;

    // The ids stay where they were, unless their place now has the header of another column.
    const size_t id_index = layout_.cells.front();
    const auto is_there = [&](const SheetCell& cell) {
      return id_index < row.cells.size() && &cell != &earlier[id_index] && !cell.text.empty() &&
             same_text(cell, row.cells[id_index]);
    };
    for (size_t i = 0; i < matches.size() && std::ranges::none_of(earlier, is_there); ++i) {
      const std::optional<ColumnMatch>& before = columns_[i];
      if (!matches[i] && before && before->index == id_index) matches[i] = before;
    }
    // The notes under a header often repeat some of its words.
    if (MarkOf(first) != Mark::kUnmarked && CountFound(matches) < std::ssize(wanted_)) {
      return std::nullopt;
    }
    return matches;
  }

  void AddRow(const SheetRow& row) {
    TableRows::Row& out =
        table_.rows.emplace_back(TableRows::Row{.line = row.line, .fault = header_fault_});
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::optional<ColumnMatch>& found = columns_[i];
      if (!found) {
        out.cells.emplace_back();
        continue;
      }
      const ColumnMatch& column = *found;
      const SheetCell cell =
          column.index < row.cells.size() ? row.cells[column.index] : SheetCell{};
      const absl::StatusOr<Node::Ptr> value =
          Descend(Unwrap(Node::Scalar(cell.text, row.line)), column.members);
      if (!value.ok()) out.fault = InColumn(wanted_[i], value.status().message());
      out.cells.push_back({value.value_or(nullptr), cell.kind});
    }
  }

  const WantedColumns& wanted_;
  FileProblems& problems_;
  TableRows table_;
  // Of the latest header.
  ColumnMatches columns_;
  std::string header_fault_;
  RowLayout layout_;
  bool has_warned_of_switch_ = false;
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
  const std::vector<std::string> faults =
      picker.UseHeader(rows.front(), FindColumns(rows.front(), wanted));
  for (const std::string& fault : faults) problems.Add(source.AtLine(rows.front().line), fault);
  if (!faults.empty()) return {};
  for (const SheetRow& row : rows) picker.Read(row, fault_in);
  return picker.Finish();
}

}  // namespace hindsight
