#pragma once

#include "service/content/document.h"

namespace hindsight {

// Takes Unreal's wrappers off a cell, or off a value of a JSON export: a struct in parentheses
// becomes a map or a list, a gameplay tag its name, a tag container a list of names, and NSLOCTEXT
// its text. Text that only looks like one of those stays as it is.
Node::Ptr Unwrap(const Node::Ptr& cell);

// The member with this name in any case. Null if there is none.
Node::Ptr LooseMember(const Node& map, absl::string_view name);

inline bool IsBlank(const Node::Ptr& node) {
  return !node || (node->text.empty() && node->items.empty() && node->members.empty());
}

}  // namespace hindsight
