#include "service/content/tables/cells.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

char Unescaped(char letter) {
  return letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter;
}

// Unreal's text form of a property. Each method returns null where the text is not in that form.
class StructParser {
 public:
  StructParser(absl::string_view text, int line) : rest_(text), line_(line) {}

  Node::Ptr ParseAll() {
    Node::Ptr value = Value(0);
    return Trimmed(rest_).empty() ? value : nullptr;
  }

 private:
  // Skips spaces, then the token if it comes next.
  bool Consume(absl::string_view token) {
    rest_ = Trimmed(rest_);
    return absl::ConsumePrefix(&rest_, token);
  }

  Node::Ptr Value(size_t depth) {
    if (depth > kDeepestNesting) return nullptr;
    if (Consume("NSLOCTEXT(") || Consume("LOCTEXT(") || Consume("INVTEXT(")) {
      const Node::Ptr arguments = Group(depth);
      return arguments && !arguments->items.empty() ? arguments->items.back() : nullptr;
    }
    // Its text is in another file, so it stays as it is until its column is read.
    if (const absl::string_view start = rest_; Consume("LOCTABLE(")) {
      if (!Group(depth)) return nullptr;
      return Node::Scalar(std::string(start.data(), rest_.data()), line_);
    }
    if (Consume("(")) return Group(depth);
    if (Consume("\"")) return QuotedText();
    const absl::string_view bare = rest_.substr(0, rest_.find_first_of(",()="));
    rest_.remove_prefix(bare.size());
    return Node::Scalar(std::string(Trimmed(bare)), line_);
  }

  // The opening quote has been consumed.
  Node::Ptr QuotedText() {
    std::string text;
    for (size_t i = 0; i < rest_.size(); ++i) {
      if (rest_[i] == '"') {
        rest_.remove_prefix(i + 1);
        return Node::Scalar(text, line_);
      }
      if (rest_[i] == '\\' && i + 1 < rest_.size()) {
        ++i;
        text += Unescaped(rest_[i]);
      } else {
        text += rest_[i];
      }
    }
    return nullptr;
  }

  // A list `(a, b)` or a struct `(A=a, B=b)`. The opening parenthesis has been consumed.
  Node::Ptr Group(size_t depth) {
    Node group{Node::Kind::kList, line_};
    while (!Consume(")")) {
      const bool is_first = group.items.empty() && group.members.empty();
      if (!is_first && !Consume(",")) return nullptr;
      Node::Ptr first = Value(depth + 1);
      if (!first || rest_.empty()) return nullptr;
      if (!Consume("=")) {
        group.items.push_back(std::move(first));
      } else if (Node::Ptr value = Value(depth + 1)) {
        group.kind = Node::Kind::kMap;
        group.members.push_back({first->text, line_, std::move(value)});
      } else {
        return nullptr;
      }
    }
    if (!group.items.empty() && !group.members.empty()) return nullptr;
    return std::make_shared<const Node>(std::move(group));
  }

  absl::string_view rest_;
  int line_;
};

Node::Ptr UnwrapAt(const Node::Ptr& cell, bool parse_text) {
  if (cell->kind == Node::Kind::kScalar) {
    const std::string text(Trimmed(cell->text));
    const bool wrapped = text.starts_with("(") || text.starts_with("NSLOCTEXT(") ||
                         text.starts_with("LOCTEXT(") || text.starts_with("INVTEXT(");
    const Node::Ptr parsed =
        parse_text && wrapped ? StructParser(text, cell->line).ParseAll() : nullptr;
    if (!parsed) return cell;
    // "(old)" parses as a list but may be meant for a string field, so the text is kept too.
    Node unwrapped = *UnwrapAt(parsed, /*parse_text=*/false);
    if (unwrapped.kind != Node::Kind::kScalar && unwrapped.kind == parsed->kind &&
        !IsBlank(parsed)) {
      unwrapped.text = text;
    }
    return std::make_shared<const Node>(std::move(unwrapped));
  }
  if (const Node::Ptr tags = LooseMember(*cell, "GameplayTags")) return UnwrapAt(tags, parse_text);
  if (const Node::Ptr tag = LooseMember(*cell, "TagName")) {
    return Node::Scalar(tag->text == "None" ? "" : tag->text, cell->line);
  }
  Node copy = *cell;
  for (Node::Ptr& item : copy.items) item = UnwrapAt(item, parse_text);
  for (Node::Member& member : copy.members) member.value = UnwrapAt(member.value, parse_text);
  return std::make_shared<const Node>(std::move(copy));
}

}  // namespace

Node::Ptr Unwrap(const Node::Ptr& cell) { return UnwrapAt(cell, /*parse_text=*/true); }

Node::Ptr LooseMember(const Node& map, absl::string_view name) {
  if (map.members.empty()) return nullptr;
  const std::string wanted = LooseName(name);
  for (const Node::Member& member : map.members) {
    if (LooseName(member.key) == wanted) return member.value;
  }
  return nullptr;
}

absl::StatusOr<Node::Ptr> Descend(Node::Ptr cell, absl::string_view path) {
  for (absl::string_view step : absl::StrSplit(path, absl::ByAnyChar(".["), absl::SkipEmpty())) {
    if (!cell) break;
    size_t index = 0;
    if (!absl::ConsumeSuffix(&step, "]") || !absl::SimpleAtoi(step, &index)) {
      cell = LooseMember(*cell, step);
    } else if (cell->kind == Node::Kind::kList || IsBlank(cell)) {
      cell = index < cell->items.size() ? cell->items[index] : Node::Scalar("", cell->line);
    } else {
      return absl::InvalidArgumentError(Quoted(cell->text) + " is not an array");
    }
  }
  return cell;
}

std::optional<std::string> StringTableKey(const std::string& text) {
  absl::string_view arguments = text;
  if (!absl::ConsumePrefix(&arguments, "LOCTABLE")) return std::nullopt;
  const Node::Ptr list = StructParser(arguments, 0).ParseAll();
  if (!list || list->items.size() != 2) return std::nullopt;
  return list->items.back()->text;
}

std::string InColumn(absl::string_view header, absl::string_view message) {
  return absl::StrCat("column ", Quoted(header), ": ", message);
}

}  // namespace hindsight
