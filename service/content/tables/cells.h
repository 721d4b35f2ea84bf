#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "service/content/document.h"

namespace hindsight {

// Takes Unreal's wrappers off a cell, or off a value of a JSON export: a struct in parentheses
// becomes a map or a list, a gameplay tag its name, a tag container a list of names, and NSLOCTEXT
// its text. Text that only looks like one of those stays as it is.
Node::Ptr Unwrap(const Node::Ptr& cell);

// The member with this name in any case. Null if there is none.
Node::Ptr LooseMember(const Node& map, absl::string_view name);

// Follows a path such as `Stats.Hits[0]` into a cell. Null if a member or an item is not there. An
// index of something that is no array is an error.
absl::StatusOr<Node::Ptr> Descend(Node::Ptr cell, absl::string_view path);

// The key, if the text is LOCTABLE("table", "key").
std::optional<std::string> StringTableKey(const std::string& text);

// A message about one of a column's cells.
std::string InColumn(absl::string_view header, absl::string_view message);

inline bool IsBlank(const Node::Ptr& node) {
  return !node || (node->text.empty() && node->items.empty() && node->members.empty());
}

}  // namespace hindsight
