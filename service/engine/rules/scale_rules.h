// Compiled scales. outcomes.proto says what each field means.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "service/engine/rules/curve.h"
#include "service/engine/rules/names.h"

namespace hindsight {

// No attribute, damage or other figure grows beyond this, so none becomes infinite.
inline constexpr double kMaxFigure = 1e15;

struct ScaleRules {
  enum class Input : uint8_t { kAttribute, kVictimAttribute, kTimeHeld, kDistance };

  Input input = Input::kAttribute;
  Index attribute = kNone;
  std::optional<Curve> curve;
  // For Hit.factors.
  std::string name;

  double FactorAt(double x) const { return std::clamp(curve ? curve->At(x) : x, 0.0, kMaxFigure); }
};
using Scales = std::vector<ScaleRules>;

struct WeaponScalingRules {
  Scales damage;
  Scales fire_interval;
  Scales magazine;
  Scales reload;
  Scales speed;
  Scales critical_chance;
  Scales spread;
};

}  // namespace hindsight
