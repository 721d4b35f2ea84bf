#include "service/content/levels/obj_scene.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/base/status_macros.h"
#include "service/content/decimal.h"
#include "service/content/levels/polygon.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

constexpr int kCoordinateDigits = 12;

// The word without trailing zeros, if %.12g would spell it so. This spares most numbers a round
// trip.
std::optional<absl::string_view> AsPlainlySpelt(absl::string_view word) {
  const absl::string_view digits = absl::StripPrefix(word, "-");
  const auto is_plain = [](char c) { return c == '.' || absl::ascii_isdigit(c); };
  if (digits.size() > kCoordinateDigits || !std::ranges::all_of(digits, is_plain)) {
    return std::nullopt;
  }
  if (absl::StrContains(word, '.')) {
    while (absl::EndsWith(word, "0")) word.remove_suffix(1);
  }
  const absl::string_view kept = absl::StripPrefix(word, "-");
  const bool needs_exponent = absl::StartsWith(kept, "0.0000") || absl::StartsWith(kept, ".");
  return needs_exponent ? std::nullopt : std::optional(word);
}

// A coordinate is taken as %.12g would spell it, which is how most files spell it already.
std::optional<float> ReadCoordinate(absl::string_view word) {
  if (const std::optional<absl::string_view> plain = AsPlainlySpelt(word)) {
    if (const std::optional<float> value = ReadDecimal(*plain)) return value;
  }
  double value = 0;
  if (!absl::SimpleAtod(word, &value) &&
      !absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}), &value)) {
    return std::nullopt;
  }
  if (!std::isfinite(value)) return std::nullopt;
  std::array<char, 32> spelt;
  const char* const end = std::to_chars(spelt.begin(), spelt.end(), value,
                                        std::chars_format::general, kCoordinateDigits)
                              .ptr;
  return ReadDecimal(absl::string_view(spelt.data(), end - spelt.data()));
}

// Takes the first word off. Empty at the end.
absl::string_view TakeWord(absl::string_view& rest) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const char* const start = std::find_if_not(rest.begin(), rest.end(), is_space);
  const char* const end = std::find_if(start, rest.end(), is_space);
  rest.remove_prefix(end - rest.begin());
  return {start, static_cast<size_t>(end - start)};
}

absl::string_view WithoutComment(absl::string_view line) {
  if (!absl::StrContains(line, '#')) return line;
  return line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

class ObjReader {
 public:
  absl::StatusOr<MeshScene> Read(absl::string_view text) {
    UseMaterial("");
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      ++line_number_;
      RETURN_IF_ERROR(WithLine(ReadLine(line)));
    }
    // The last statement may end in a backslash.
    RETURN_IF_ERROR(WithLine(ReadLine("")));
    scene_.meshes.push_back(std::move(mesh_));
    scene_.instances.emplace_back();
    cutter_.WarnOfCrossedFaces(scene_);
    return std::move(scene_);
  }

 private:
  absl::Status WithLine(absl::Status status) const {
    if (status.ok()) return status;
    return absl::InvalidArgumentError(absl::StrCat("line ", line_number_, ": ", status.message()));
  }

  absl::Status ReadLine(absl::string_view line) {
    line = Trimmed(line);
    if (continued_.empty()) {
      absl::string_view rest = line;
      const absl::string_view keyword = TakeWord(rest);
      // A name can have a # in it.
      if (keyword == "usemtl") UseMaterial(Trimmed(rest));
      if (keyword == "surf") {
        return absl::InvalidArgumentError("a curved surface cannot be read; export it as polygons");
      }
      if (keyword != "v" && keyword != "f") return absl::OkStatus();
    }
    line = WithoutComment(line);
    if (absl::ConsumeSuffix(&line, "\\")) {
      absl::StrAppend(&continued_, line, " ");
      return absl::OkStatus();
    }
    if (continued_.empty()) return ReadStatement(line);
    return ReadStatement(std::exchange(continued_, "").append(line.data(), line.size()));
  }

  absl::Status ReadStatement(absl::string_view statement) {
    const absl::string_view keyword = TakeWord(statement);
    return keyword == "f" ? ReadFace(statement) : ReadVertex(statement);
  }

  absl::Status ReadVertex(absl::string_view rest) {
    for (float& coordinate : mesh_.vertices.emplace_back()) {
      const absl::string_view word = TakeWord(rest);
      if (word.empty()) return absl::InvalidArgumentError("a vertex needs three numbers");
      const std::optional<float> value = ReadCoordinate(word);
      if (!value) return absl::InvalidArgumentError(Quoted(word) + " is not a number");
      coordinate = *value;
    }
    return absl::OkStatus();
  }

  absl::Status ReadFace(absl::string_view rest) {
    const int64_t vertices = std::ssize(mesh_.vertices);
    corners_.clear();
    for (absl::string_view word = TakeWord(rest); !word.empty(); word = TakeWord(rest)) {
      int64_t index = 0;
      const char* const end =
          std::from_chars(absl::StripPrefix(word, "+").begin(), word.end(), index).ptr;
      if ((end != word.end() && *end != '/') || index == 0 || index > vertices ||
          index < -vertices) {
        return absl::InvalidArgumentError(
            absl::StrCat(Quoted(word), " is not one of the ", vertices, " vertices so far"));
      }
      corners_.push_back(static_cast<uint32_t>(index > 0 ? index - 1 : vertices + index));
    }
    if (corners_.size() < 3) return absl::InvalidArgumentError("a face needs three corners");
    RETURN_IF_ERROR(CheckPrimitiveCount(mesh_.faces.size() + corners_.size() - 2));
    return cutter_.Add(corners_, material_, mesh_,
                       [&] { return absl::StrCat("on line ", line_number_); });
  }

  void UseMaterial(absl::string_view in_file) {
    const std::string name = MaterialName(in_file);
    const auto [entry, is_new] = materials_.try_emplace(name, scene_.materials.size());
    if (is_new) scene_.materials.emplace_back(name);
    material_ = entry->second;
  }

  MeshScene scene_;
  IndexedMesh mesh_;
  FaceCutter cutter_;
  absl::flat_hash_map<std::string, uint32_t> materials_;
  uint32_t material_ = 0;
  int line_number_ = 0;
  // The lines so far of a statement that backslashes carry on.
  std::string continued_;
  // Kept between faces for its memory.
  std::vector<uint32_t> corners_;
};

}  // namespace

absl::StatusOr<MeshScene> ReadObjScene(std::string bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::move(bytes), "ISO-8859-1"));
  return ObjReader().Read(text);
}

}  // namespace hindsight
