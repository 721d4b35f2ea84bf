#pragma once

#include <span>

namespace hindsight::sdk {

// Whether poses can be packed in these units. False for NaN.
constexpr bool IsPackableUnit(double units_per_meter) {
  constexpr double kMinUnitsPerMeter = 1e-6;
  constexpr double kMaxUnitsPerMeter = 1e6;
  return units_per_meter >= kMinUnitsPerMeter && units_per_meter <= kMaxUnitsPerMeter;
}

// Writes packed::kBoneBytes for each bone of seven floats. False, perhaps with some bytes written,
// if one is not finite or is too many steps from the root.
bool PackBones(std::span<const float> bones, float step, char* out);

}  // namespace hindsight::sdk
