#include "service/content/obj_text.h"

#include <assimp/material.h>

#include <cmath>
#include <span>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using Words = std::span<const absl::string_view>;

std::string ObjMaterial(absl::string_view name) {
  // The space keeps a final backslash from joining the next line on.
  return absl::StrCat("usemtl ", name.empty() ? AI_DEFAULT_MATERIAL_NAME : name, " \n");
}

// This and AddObjFace return an error message, which is empty on success.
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
  // Otherwise faces before the first material would be given it.
  std::string out = ObjMaterial("");
  std::string statement;
  int64_t vertices = 0;
  bool has_faces = false;
  int line_number = 0;
  // The extra empty line ends a last statement that has a trailing backslash.
  const std::string lines = text + "\n";
  for (const absl::string_view whole_line : absl::StrSplit(lines, '\n')) {
    ++line_number;
    const absl::string_view line = Trimmed(whole_line);
    const absl::string_view first_word = line.substr(0, line.find_first_of(" \t"));
    if (statement.empty() && first_word != "v" && first_word != "f") {
      // A name can have a # in it.
      if (first_word == "usemtl") out += ObjMaterial(Trimmed(line.substr(first_word.size())));
      continue;
    }
    absl::StrAppend(&statement, line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (statement.ends_with('\\')) {
      statement.back() = ' ';
      continue;
    }
    const std::vector<absl::string_view> words =
        absl::StrSplit(statement, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    const bool is_face = words.front() == "f";
    const std::string fault = is_face ? AddObjFace(Words(words).subspan(1), vertices, out)
                                      : AddObjVertex(Words(words).subspan(1), out);
    if (!fault.empty()) {
      return absl::InvalidArgumentError(absl::StrCat("line ", line_number, ": ", fault));
    }
    if (is_face) {
      has_faces = true;
    } else {
      ++vertices;
    }
    statement.clear();
  }
  if (!has_faces) return absl::InvalidArgumentError("it has no triangles");
  return out;
}

}  // namespace hindsight
