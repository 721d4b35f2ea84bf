// A record is `Name: value, value { children }`, and an array is `*2 { a: 7, 8 }`. A comment runs
// from a semicolon to the end of its line.
#include "service/content/fbx/fbx_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "service/base/status_macros.h"
#include "service/content/decimal.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

struct FbxToken {
  enum class Kind : uint8_t { kEnd, kOpen, kClose, kName, kString, kWord };

  Kind kind = Kind::kEnd;
  absl::string_view text;
};

// Commas say nothing that the order of the tokens does not.
bool IsFbxSpace(char c) { return c == ',' || c == '\0' || absl::ascii_isspace(c); }

bool EndsFbxWord(char c) {
  return IsFbxSpace(c) || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
}

template <typename Predicate>
absl::string_view TakeUntil(absl::string_view& rest, Predicate is_end) {
  const absl::string_view taken = rest.substr(0, std::ranges::find_if(rest, is_end) - rest.begin());
  rest.remove_prefix(taken.size());
  return taken;
}

void SkipFbxSpace(absl::string_view& rest) {
  while (true) {
    TakeUntil(rest, [](char c) { return !IsFbxSpace(c); });
    if (!absl::StartsWith(rest, ";")) return;
    TakeUntil(rest, [](char c) { return c == '\n' || c == '\r'; });
  }
}

FbxToken TakeFbxToken(absl::string_view& rest) {
  SkipFbxSpace(rest);
  if (rest.empty()) return {};
  if (absl::ConsumePrefix(&rest, "{")) return {FbxToken::Kind::kOpen};
  if (absl::ConsumePrefix(&rest, "}")) return {FbxToken::Kind::kClose};
  if (absl::ConsumePrefix(&rest, "\"")) {
    const absl::string_view text = TakeUntil(rest, [](char c) { return c == '"'; });
    return {absl::ConsumePrefix(&rest, "\"") ? FbxToken::Kind::kString : FbxToken::Kind::kEnd,
            text};
  }
  const absl::string_view word = TakeUntil(rest, EndsFbxWord);
  SkipFbxSpace(rest);
  return {absl::ConsumePrefix(&rest, ":") ? FbxToken::Kind::kName : FbxToken::Kind::kWord, word};
}

FbxValue ValueOfWord(absl::string_view word) {
  if (int64_t integer = 0; absl::SimpleAtoi(word, &integer)) return integer;
  // Some exporters write ids as unsigned.
  if (uint64_t id = 0; absl::SimpleAtoi(word, &id)) return static_cast<int64_t>(id);
  if (const std::optional<float> number = ReadDecimal(word)) return *number;
  return word;
}

class TextFbxParser {
 public:
  explicit TextFbxParser(absl::string_view text) : text_(text), rest_(text) {}

  absl::StatusOr<FbxRecord> Parse() {
    FbxRecord root;
    Advance();
    if (token_.kind != FbxToken::Kind::kName) {
      return absl::InvalidArgumentError("it is not an FBX file");
    }
    RETURN_IF_ERROR(ReadChildren(root, 0));
    if (token_.kind != FbxToken::Kind::kEnd) return Unexpected();
    return root;
  }

 private:
  void Advance() { token_ = TakeFbxToken(rest_); }

  absl::Status Unexpected() const {
    if (token_.kind == FbxToken::Kind::kEnd) {
      return absl::InvalidArgumentError("it is cut short: a { is still open at the end of file");
    }
    const auto line = 1 + std::count(text_.begin(), rest_.begin(), '\n');
    return absl::InvalidArgumentError(absl::StrCat("it is damaged near line ", line));
  }

  absl::Status Expect(FbxToken::Kind kind) {
    if (token_.kind != kind) return Unexpected();
    Advance();
    return absl::OkStatus();
  }

  absl::StatusOr<FbxValue> TakeValue() {
    const FbxToken first = token_;
    Advance();
    if (first.kind == FbxToken::Kind::kString) return first.text;
    absl::string_view count = first.text;
    if (!absl::ConsumePrefix(&count, "*")) return ValueOfWord(first.text);

    FbxArray array;
    if (!absl::SimpleAtoi(count, &array.count)) return Unexpected();
    RETURN_IF_ERROR(Expect(FbxToken::Kind::kOpen));
    if (token_.kind == FbxToken::Kind::kName) {
      const absl::string_view start = rest_;
      for (Advance(); token_.kind == FbxToken::Kind::kWord; Advance()) {
        array.bytes = start.substr(0, start.size() - rest_.size());
      }
    }
    RETURN_IF_ERROR(Expect(FbxToken::Kind::kClose));
    return array;
  }

  absl::Status ReadChildren(FbxRecord& parent, int depth) {
    while (token_.kind == FbxToken::Kind::kName) {
      RETURN_IF_ERROR(limits_.Count(depth));
      FbxRecord& record = parent.children.emplace_back();
      record.name = token_.text;
      Advance();
      while (token_.kind == FbxToken::Kind::kString || token_.kind == FbxToken::Kind::kWord) {
        RETURN_IF_ERROR(limits_.Count(depth));
        ASSIGN_OR_RETURN(record.values.emplace_back(), TakeValue());
      }
      if (token_.kind != FbxToken::Kind::kOpen) continue;
      Advance();
      RETURN_IF_ERROR(ReadChildren(record, depth + 1));
      RETURN_IF_ERROR(Expect(FbxToken::Kind::kClose));
    }
    return absl::OkStatus();
  }

  const absl::string_view text_;
  absl::string_view rest_;
  FbxToken token_;
  FbxRecordLimits limits_;
};

template <typename T>
std::optional<T> ReadElement(absl::string_view word) {
  if constexpr (std::is_floating_point_v<T>) {
    return ReadDecimal(word);
  } else {
    T value = 0;
    return absl::SimpleAtoi(word, &value) ? std::optional(value) : std::nullopt;
  }
}

}  // namespace

absl::StatusOr<FbxRecord> ParseTextFbx(absl::string_view text) {
  return TextFbxParser(text).Parse();
}

template <typename T>
absl::StatusOr<std::vector<T>> UnpackTextArray(const FbxArray& array) {
  std::vector<T> elements;
  absl::string_view rest = array.bytes;
  while (elements.size() <= array.count) {
    const FbxToken token = TakeFbxToken(rest);
    if (token.kind == FbxToken::Kind::kEnd) break;
    const std::optional<T> element = ReadElement<T>(token.text);
    if (!element) {
      const std::string word = DecodeText(std::string(token.text), "ISO-8859-1").value_or("");
      return absl::InvalidArgumentError(Quoted(word) + " is not a number that it can have");
    }
    elements.push_back(*element);
  }
  if (elements.size() == array.count) return elements;
  return absl::InvalidArgumentError(
      absl::StrCat("it should have ", array.count, " numbers, and has ",
                   elements.size() < array.count ? "fewer" : "more, as decimal commas would give"));
}

template absl::StatusOr<std::vector<float>> UnpackTextArray(const FbxArray&);
template absl::StatusOr<std::vector<int32_t>> UnpackTextArray(const FbxArray&);
template absl::StatusOr<std::vector<int64_t>> UnpackTextArray(const FbxArray&);

}  // namespace hindsight
