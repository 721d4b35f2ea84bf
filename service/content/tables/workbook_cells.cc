#include "service/content/tables/workbook_cells.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// Empty cells before a row's last count too. So does each 32 bytes of text, since any number of
// cells can share one long string.
constexpr size_t kMaxSheetCells = 4'000'000;
constexpr size_t kBytesPerCell = 32;

// A character that XML cannot hold is written as in _x000D_.
std::string WithoutHexEscapes(const std::string& text) {
  constexpr size_t kEscapeSize = 7;
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint16_t code = 0;
    const char* const last = text.data() + std::min(i + kEscapeSize - 1, text.size());
    if (text.compare(i, 2, "_x") == 0 && *last == '_' &&
        std::from_chars(&text[i + 2], last, code, 16).ptr == last) {
      icu::UnicodeString(static_cast<char16_t>(code)).toUTF8String(plain);
      i += kEscapeSize - 1;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

// Its runs are joined, and its phonetic guides are left out.
std::string TextOfString(pugi::xml_node item) {
  std::string text = item.child("t").text().get();
  for (const pugi::xml_node run : item.children("r")) text += run.child("t").text().get();
  return std::string(Trimmed(WithoutHexEscapes(text)));
}

CellKind KindOfFormat(absl::string_view code) {
  for (size_t i = 0; i < code.size(); ++i) {
    const char c = absl::ascii_tolower(code[i]);
    // As in [ss] or [h]:mm.
    const absl::string_view in_brackets =
        code.substr(i + 1, c == '[' ? code.find(']', i) - i - 1 : 0);
    if (!in_brackets.empty() &&
        in_brackets.find_first_not_of("hmsHMS") == absl::string_view::npos) {
      return CellKind::kDate;
    }
    if (c == '"' || c == '[') {
      i = std::min(code.find(c == '"' ? '"' : ']', i + 1), code.size());
    } else if (c == '\\' || c == '_' || c == '*') {
      // The next character is shown as it is, or pads the cell.
      ++i;
    } else if (c == '%') {
      return CellKind::kPercent;
    } else if (absl::StrContains("ymdhs", c)) {
      return CellKind::kDate;
    }
  }
  return CellKind::kNumber;
}

CellKind KindOfBuiltInFormat(int id) {
  if (id == 9 || id == 10) return CellKind::kPercent;
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                       (id >= 50 && id <= 58);
  return is_date ? CellKind::kDate : CellKind::kNumber;
}

struct CellPlace {
  // From 0.
  size_t column = 0;
  // From 1.
  int row = 0;
};

// As in AB12.
std::optional<CellPlace> ParseReference(absl::string_view reference) {
  constexpr size_t kMaxLetters = 3;
  CellPlace place;
  size_t letters = 0;
  for (; letters < reference.size() && absl::ascii_isupper(reference[letters]); ++letters) {
    place.column = place.column * 26 + (reference[letters] - 'A' + 1);
  }
  if (letters == 0 || letters > kMaxLetters ||
      !absl::SimpleAtoi(reference.substr(letters), &place.row)) {
    return std::nullopt;
  }
  --place.column;
  return place;
}

absl::Status DamagedSheet(absl::string_view how) {
  return absl::InvalidArgumentError(absl::StrCat("the workbook is damaged: ", how));
}

class WorksheetReader {
 public:
  explicit WorksheetReader(const WorkbookTables& tables) : tables_(tables) {}

  absl::StatusOr<Sheet> Read(pugi::xml_node root) {
    int row_number = 0;
    for (const pugi::xml_node row : root.child("sheetData").children("row")) {
      constexpr int kLastRow = 1 << 20;
      row_number = row.attribute("r").as_int(row_number + 1);
      if (row_number < 1 || row_number > kLastRow) return DamagedSheet("a row is out of range");
      RETURN_IF_ERROR(ReadRow(row, row_number));
    }
    for (const pugi::xml_node range : root.child("mergeCells").children("mergeCell")) {
      RETURN_IF_ERROR(FillMerged(range.attribute("ref").value()));
    }
    Sheet sheet;
    for (auto& [line, cells] : rows_) sheet.push_back({line, std::move(cells)});
    return sheet;
  }

 private:
  absl::Status ReadRow(pugi::xml_node row, int row_number) {
    size_t column = 0;
    for (const pugi::xml_node cell : row.children("c")) {
      if (const pugi::xml_attribute reference = cell.attribute("r")) {
        const std::optional<CellPlace> place = ParseReference(reference.value());
        if (!place) return DamagedSheet(Quoted(reference.value()) + " is no cell");
        column = place->column;
      }
      ASSIGN_OR_RETURN(SheetCell value, ValueOf(cell));
      if (!value.text.empty()) RETURN_IF_ERROR(Put(rows_[row_number], column, std::move(value)));
      ++column;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<SheetCell> ValueOf(pugi::xml_node cell) const {
    const absl::string_view type = cell.attribute("t").as_string("n");
    const std::string stored = cell.child("v").text().get();
    if (type == "inlineStr") return SheetCell{TextOfString(cell.child("is"))};
    // A formula may give empty text. Programs that run no formulas store nothing, or 0.
    if (!cell.child("f").empty() &&
        (stored.empty() ? type != "str" : tables_.is_uncalculated && stored == "0")) {
      return SheetCell{absl::StrCat("=", cell.child("f").text().get()),
                       CellKind::kFormulaWithNoValue};
    }
    if (stored.empty()) return SheetCell{};
    if (type == "s") {
      size_t index = 0;
      if (absl::SimpleAtoi(stored, &index) && index < tables_.strings.size()) {
        return SheetCell{tables_.strings[index]};
      }
      return DamagedSheet("a cell's text is missing");
    }
    if (type == "b") return SheetCell{stored == "0" ? "FALSE" : "TRUE"};
    if (type == "e") return SheetCell{stored, CellKind::kError};
    if (type == "d") return SheetCell{stored, CellKind::kDate};
    double number = 0;
    if (type != "n" || !absl::SimpleAtod(stored, &number)) {
      return SheetCell{std::string(Trimmed(WithoutHexEscapes(stored)))};
    }
    const size_t style = cell.attribute("s").as_uint();
    // A spreadsheet keeps 15 digits. Those after them are the rounding of its formulas.
    return SheetCell{absl::StrFormat("%.15g", number), style < tables_.number_kinds.size()
                                                           ? tables_.number_kinds[style]
                                                           : CellKind::kNumber};
  }

  absl::Status Put(std::vector<SheetCell>& row, size_t column, SheetCell value) {
    cells_ += std::max(column, row.size()) - row.size() + 1 + value.text.size() / kBytesPerCell;
    if (cells_ > kMaxSheetCells) {
      return absl::InvalidArgumentError(
          absl::StrCat("the sheet spans over ", kMaxSheetCells, " cells"));
    }
    row.resize(std::max(row.size(), column + 1));
    row[column] = std::move(value);
    return absl::OkStatus();
  }

  // Only the first cell of a merged range has its value. Text across columns is a heading, so only
  // a number counts for each of them.
  absl::Status FillMerged(absl::string_view range) {
    const std::pair<absl::string_view, absl::string_view> ends = absl::StrSplit(range, ':');
    const std::optional<CellPlace> first = ParseReference(ends.first);
    const std::optional<CellPlace> last = ParseReference(ends.second);
    auto row = first ? rows_.find(first->row) : rows_.end();
    if (!first || !last || row == rows_.end() || first->column >= row->second.size()) {
      return absl::OkStatus();
    }
    const SheetCell value = row->second[first->column];
    const size_t last_column =
        value.kind == CellKind::kText ? first->column : std::max(first->column, last->column);
    for (; row != rows_.end() && row->first <= last->row; ++row) {
      for (size_t column = first->column; column <= last_column; ++column) {
        RETURN_IF_ERROR(Put(row->second, column, value));
      }
    }
    return absl::OkStatus();
  }

  const WorkbookTables& tables_;
  // By number, those with something in them.
  std::map<int, std::vector<SheetCell>> rows_;
  size_t cells_ = 0;
};

}  // namespace

std::vector<std::string> ReadSharedStrings(pugi::xml_node root) {
  std::vector<std::string> strings;
  for (const pugi::xml_node item : root.children("si")) strings.push_back(TextOfString(item));
  return strings;
}

std::vector<CellKind> ReadNumberKinds(pugi::xml_node root) {
  std::map<int, CellKind> custom;
  for (const pugi::xml_node format : root.child("numFmts").children("numFmt")) {
    custom[format.attribute("numFmtId").as_int()] =
        KindOfFormat(format.attribute("formatCode").value());
  }
  std::vector<CellKind> kinds;
  for (const pugi::xml_node style : root.child("cellXfs").children("xf")) {
    const int id = style.attribute("numFmtId").as_int();
    kinds.push_back(custom.contains(id) ? custom[id] : KindOfBuiltInFormat(id));
  }
  return kinds;
}

absl::StatusOr<Sheet> ReadWorksheet(pugi::xml_node root, const WorkbookTables& tables) {
  return WorksheetReader(tables).Read(root);
}

}  // namespace hindsight
