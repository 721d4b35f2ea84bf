#pragma once

#include <initializer_list>
#include <string>

#include "service/base/vec3.h"

namespace hindsight {

// For a page's typed arrays. Each is converted to a Number.
template <typename Number, typename Given>
void AppendNumbers(std::initializer_list<Given> numbers, std::string& bytes) {
  for (const Given given : numbers) {
    const auto number = static_cast<Number>(given);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
}

inline void AppendPoint(const Vec3& v, std::string& bytes) {
  AppendNumbers<float>({v.x, v.y, v.z}, bytes);
}

}  // namespace hindsight
