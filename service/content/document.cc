#include "service/content/document.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// Aliases can expand a small file without bound, so each node has a weight: roughly its size in
// bytes with every alias written out. The limit on it grows with the file.
constexpr size_t kWeightPerNode = 4;
constexpr size_t kBaseWeightLimit = 2'000'000;
constexpr size_t kWeightLimitPerByte = 20;

// Builds from yaml-cpp's events, since its own tree keeps duplicate keys and cyclic aliases.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& file, absl::string_view text, FileProblems& problems)
      : file_(file),
        text_(text),
        max_weight_(kBaseWeightLimit + kWeightLimitPerByte * text.size()),
        problems_(problems) {}

  Node::Ptr root;

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // One more than "null", to see where the word ends.
    constexpr size_t kLookahead = 5;
    const absl::string_view ahead = absl::ClippedSubstr(text_, mark.pos).substr(0, kLookahead);
    const absl::string_view word = ahead.substr(0, ahead.find_first_of(" \t\n,]}"));
    const bool spelt = absl::EqualsIgnoreCase(word, "null") || word == "~";
    Add(mark, anchor, {std::make_shared<const Node>(Node{.line = mark.line + 1, .bare = spelt})});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    // yaml-cpp gives the tag "?" to a scalar with no quotes.
    Node node{
        .kind = Node::Kind::kScalar, .line = mark.line + 1, .text = value, .bare = tag == "?"};
    const size_t weight = kWeightPerNode + value.size();
    Add(mark, anchor, {std::make_shared<const Node>(std::move(node)), weight});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias contains itself");
    Add(mark, YAML::NullAnchor, found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    Open(mark, anchor, Node::Kind::kList);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    Open(mark, anchor, Node::Kind::kMap);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Subtree {
    Node::Ptr node;
    // Both are measured with every alias written out.
    size_t weight = kWeightPerNode;
    size_t depth = 0;
  };
  struct OpenCollection {
    YAML::Mark mark;
    YAML::anchor_t anchor;
    Node node;
    Subtree totals;
  };

  void Open(const YAML::Mark& mark, YAML::anchor_t anchor, Node::Kind kind) {
    if (open_.size() >= kDeepestNesting) throw YAML::ParserException(mark, "it nests over 64 deep");
    open_.push_back({mark, anchor, {kind, mark.line + 1}, {}});
  }

  void Add(const YAML::Mark& mark, YAML::anchor_t anchor, const Subtree& subtree) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = subtree;
    if (open_.empty()) {
      if (root && root->kind != Node::Kind::kNull && subtree.node->kind != Node::Kind::kNull) {
        throw YAML::ParserException(mark, "a second document starts here; a file holds one");
      }
      if (!root || root->kind == Node::Kind::kNull) root = subtree.node;
      return;
    }
    Subtree& totals = open_.back().totals;
    totals.weight += subtree.weight;
    totals.depth = std::max(totals.depth, subtree.depth + 1);
    if (totals.weight > max_weight_) {
      throw YAML::ParserException(mark, "its aliases expand too far");
    }
    if (totals.depth > kDeepestNesting) throw YAML::ParserException(mark, "it nests over 64 deep");
    open_.back().node.items.push_back(subtree.node);
  }

  void Close() {
    OpenCollection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.node.kind == Node::Kind::kMap) PairUp(closed.node);
    closed.totals.node = std::make_shared<const Node>(std::move(closed.node));
    Add(closed.mark, closed.anchor, closed.totals);
  }

  // A map's keys and values arrive as alternate items. This turns them into members.
  void PairUp(Node& map) {
    const std::vector<Node::Ptr> items = std::move(map.items);
    map.items.clear();
    absl::flat_hash_set<std::string> keys;
    std::vector<Node::Ptr> merged;
    for (size_t i = 0; i + 1 < items.size(); i += 2) {
      const Node& key = *items[i];
      const Node::Ptr& value = items[i + 1];
      if (key.kind != Node::Kind::kScalar) {
        problems_.Add({file_, key.line}, "a key must be plain text");
      } else if (!keys.insert(key.text).second) {
        problems_.Add({file_, key.line},
                      absl::StrCat("the key ", Quoted(key.text), " appears twice"));
      } else if (key.text == "<<") {
        merged = value->kind == Node::Kind::kList ? value->items : std::vector{value};
      } else {
        map.members.push_back({key.text, key.line, value, key.bare});
      }
    }
    for (const Node::Ptr& other : merged) {
      if (other->kind != Node::Kind::kMap) {
        problems_.Add({file_, map.line}, "`<<` merges maps only");
      }
      for (const Node::Member& member : other->members) {
        if (keys.insert(member.key).second) map.members.push_back(member);
      }
    }
  }

  const std::string& file_;
  const absl::string_view text_;
  const size_t max_weight_;
  FileProblems& problems_;
  std::vector<OpenCollection> open_;
  absl::flat_hash_map<YAML::anchor_t, Subtree> anchors_;
};

// JSON writes a character beyond 16 bits as two escapes, and YAML as one.
std::string JoinSurrogates(const std::string& text) {
  constexpr size_t kEscapeLength = 6;  // a backslash, a `u` and four hex digits
  constexpr uint32_t kHighSurrogate = 0xD800;
  constexpr uint32_t kLowSurrogate = 0xDC00;
  constexpr int kPayloadBits = 10;
  constexpr uint32_t kPayloadMask = (1U << kPayloadBits) - 1;
  constexpr uint32_t kFirstSupplementary = 0x10000;
  // The UTF-16 code unit that is escaped at `i`, or 0.
  const auto escape_at = [&](size_t i) {
    uint32_t unit = 0;
    const bool found = i + kEscapeLength <= text.size() && text.compare(i, 2, "\\u") == 0 &&
                       absl::SimpleHexAtoi(absl::string_view(text).substr(i + 2, 4), &unit);
    return found ? unit : 0;
  };
  std::string joined;
  joined.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      joined += text[i];
      continue;
    }
    const uint32_t high = escape_at(i);
    const uint32_t low = escape_at(i + kEscapeLength);
    if ((high & ~kPayloadMask) == kHighSurrogate && (low & ~kPayloadMask) == kLowSurrogate) {
      const uint32_t code_point =
          kFirstSupplementary + ((high & kPayloadMask) << kPayloadBits) + (low & kPayloadMask);
      absl::StrAppendFormat(&joined, "\\U%08X", code_point);
      i += 2 * kEscapeLength - 1;
    } else {
      // The next character is copied too, so an escaped backslash cannot start an escape.
      joined.append(text, i, 2);
      ++i;
    }
  }
  return joined;
}

// yaml-cpp's message says what the parser found. This adds the mistake that probably caused it.
std::string WithLikelyCause(const std::string& message, const std::string& text,
                            const std::string& file) {
  if (message == YAML::ErrorMsg::DOC_IN_SCALAR) return "a quote before here is never closed";
  const bool is_json = absl::EndsWithIgnoreCase(file, ".json");
  const auto has = [&](absl::string_view needle) { return absl::StrContains(text, needle); };
  if (has("```")) return message + " (it has a Markdown code fence)";
  if (has("\u00A0")) return message + " (it has no-break spaces, which are not spaces here)";
  if (is_json && (has("//") || has("/*"))) return message + " (JSON cannot have comments)";
  if (!is_json && has("\n\t")) {
    return message + " (YAML is indented with spaces, and this has tabs)";
  }
  return message;
}

}  // namespace

const Node* Node::Find(absl::string_view key) const {
  for (const Member& member : members) {
    if (member.key == key) return member.value.get();
  }
  return nullptr;
}

Node::Ptr ParseDocument(const std::string& text, const std::string& file, FileProblems& problems,
                        OnlyComments only_comments) {
  // yaml-cpp scans a whole run of `[` before its first event, too late for the builder's check.
  if (absl::StrContains(text, std::string(kDeepestNesting + 1, '['))) {
    problems.Add({file}, "it nests over 64 deep");
    return nullptr;
  }
  // With no end marker, yaml-cpp lets an open quote take the rest of the file.
  const std::string marked =
      absl::StrCat(JoinSurrogates(text), text.ends_with('\n') ? "" : "\n", "...\n");
  std::istringstream stream(marked);
  TreeBuilder builder(file, marked, problems);
  try {
    YAML::Parser parser(stream);
    // On some broken input it finds empty documents without end.
    constexpr int kMaxDocuments = 8;
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == kMaxDocuments) {
        throw YAML::ParserException(YAML::Mark::null_mark(), "it is not YAML or JSON");
      }
    }
  } catch (const YAML::Exception& error) {
    const auto last_line = static_cast<int>(std::count(marked.begin(), marked.end(), '\n')) - 1;
    problems.Add({file, std::min(error.mark.line + 1, last_line)},
                 WithLikelyCause(error.msg, text, file));
    return nullptr;
  }
  if (!builder.root || builder.root->kind == Node::Kind::kNull) {
    // A file with nothing at all in it may be one that is still being saved.
    if (only_comments == OnlyComments::kIsEmptyMap && !Trimmed(text).empty()) {
      return std::make_shared<const Node>(Node{Node::Kind::kMap, 1});
    }
    problems.Add({file}, "the file is empty");
    return nullptr;
  }
  return builder.root;
}

Node::Ptr LoadDocument(const std::filesystem::path& path, FileProblems& problems,
                       OnlyComments only_comments) {
  absl::StatusOr<std::string> text = ReadFile(path);
  if (text.ok()) text = DecodeText(*text);
  if (text.ok()) return ParseDocument(*text, path.string(), problems, only_comments);
  problems.Add({path.string()}, text.status().message());
  return nullptr;
}

}  // namespace hindsight
