#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "service/content/problems.h"

namespace hindsight {

// A value in a YAML or JSON file, or in a table's cell. Scalars stay text until a field says what
// they are, so `010` is ten and `no` can be a name.
struct Node {
  using Ptr = std::shared_ptr<const Node>;
  enum class Kind { kNull, kScalar, kList, kMap };
  struct Member {
    std::string key;
    int line = 0;
    Ptr value;
    bool bare_key = false;
  };

  static Ptr Scalar(std::string text, int line) {
    return std::make_shared<const Node>(Node{Kind::kScalar, line, std::move(text)});
  }
  // Null if it is not a map with this key.
  const Node* Find(absl::string_view key) const;

  Kind kind = Kind::kNull;
  int line = 0;
  std::string text;
  std::vector<Ptr> items;
  std::vector<Member> members;
  // Written without quotes. For a null, true if it is spelt `null` or `~` and false if left blank.
  bool bare = false;
};

inline constexpr size_t kDeepestNesting = 64;

enum class OnlyComments { kIsAProblem, kIsEmptyMap };

// Reads YAML, and so JSON, resolving aliases and `<<`. Null if it cannot be parsed, nests too deep
// or expands out of all proportion. A duplicate key is a problem, and is left out.
Node::Ptr ParseDocument(const std::string& text, const std::string& file, FileProblems& problems,
                        OnlyComments only_comments = OnlyComments::kIsAProblem);
Node::Ptr LoadDocument(const std::filesystem::path& path, FileProblems& problems,
                       OnlyComments only_comments = OnlyComments::kIsAProblem);

}  // namespace hindsight
