#pragma once

#include <cstdint>

namespace hindsight {

// Raised whenever the same input would give other results. The golden test holds it to that.
inline constexpr uint32_t kEngineVersion = 9;

}  // namespace hindsight
