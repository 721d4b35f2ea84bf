#include "service/content/obj_text.h"

#include <cmath>
#include <span>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "service/content/text.h"
#include "service/rules/names.h"
#include "service/rules/status_macros.h"

namespace hindsight {
namespace {

using Words = std::span<const absl::string_view>;

// These return what is wrong, or nothing.
std::string AddObjVertex(Words words, std::string& out) {
  if (words.size() < 3) return "a vertex needs three numbers";
  out += 'v';
  for (const absl::string_view word : words.first(3)) {
    double value = 0;
    if (!absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}), &value) ||
        !std::isfinite(value)) {
      return absl::StrCat(Quoted(word), " is not a number");
    }
    absl::StrAppendFormat(&out, " %.12g", value);
  }
  out += '\n';
  return "";
}

std::string AddObjFace(Words words, int64_t vertices, std::string& out) {
  if (words.size() < 3) return "a face needs three corners";
  out += 'f';
  for (const absl::string_view word : words) {
    int64_t index = 0;
    if (!absl::SimpleAtoi(word.substr(0, word.find('/')), &index) || index == 0 ||
        index > vertices || index < -vertices) {
      return absl::StrCat(Quoted(word), " is not one of the ", vertices, " vertices so far");
    }
    absl::StrAppend(&out, " ", index > 0 ? index : vertices + 1 + index);
  }
  out += '\n';
  return "";
}

}  // namespace

absl::StatusOr<std::string> PlainObj(const std::string& bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, "ISO-8859-1"));
  std::string out;
  std::string statement;
  int64_t vertices = 0;
  bool has_faces = false;
  int line_number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++line_number;
    absl::StrAppend(&statement, Trimmed(line));
    if (statement.ends_with('\\') && !statement.starts_with('#')) {
      statement.back() = ' ';
      continue;
    }
    std::vector<absl::string_view> words =
        absl::StrSplit(statement, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    const absl::string_view keyword = words.empty() ? "" : words.front();
    words.erase(std::find_if(words.begin(), words.end(),
                             [](absl::string_view word) { return word[0] == '#'; }),
                words.end());
    std::string fault;
    if (keyword == "v") {
      fault = AddObjVertex(Words(words).subspan(1), out);
      ++vertices;
    } else if (keyword == "f") {
      fault = AddObjFace(Words(words).subspan(1), vertices, out);
      has_faces = true;
    } else if (keyword == "usemtl" && words.size() > 1) {
      const char* const end = words.back().data() + words.back().size();
      absl::StrAppend(&out, "usemtl ", absl::string_view(words[1].data(), end - words[1].data()),
                      "\n");
    }
    if (!fault.empty())
      return absl::InvalidArgumentError(absl::StrCat("line ", line_number, ": ", fault));
    statement.clear();
  }
  if (!has_faces) return absl::InvalidArgumentError("it has no triangles");
  return out;
}

}  // namespace hindsight
