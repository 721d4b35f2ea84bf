#pragma once

#include <algorithm>

namespace hindsight {

// std::erase_if, for absl::InlinedVector, which has none.
template <typename List, typename Test>
void EraseIf(List& list, Test test) {
  list.erase(std::remove_if(list.begin(), list.end(), test), list.end());
}

}  // namespace hindsight
