// The numbers that an attack reads from its source and its victim.
#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/state/actor.h"

namespace hindsight {

// As it is at `time_us`. `actor` is null for nobody.
Source SourceOf(const Rules& rules, const Actor* actor, int64_t time_us, int64_t held_us = 0);

// The attribute must be one of Rules::source_attributes. Nothing if there was nobody.
std::optional<double> ValueOf(const Rules& rules, const Source& source, Index attribute);

// What scales can read.
struct ScaleInputs {
  const Rules& rules;
  const Source& source;
  // These three are for a hit.
  const Actor* victim = nullptr;
  int64_t time_us = 0;
  double distance = 0;

  double FactorOf(const ScaleRules& scale) const;
  // No more than kMaxFigure.
  double Scaled(double value, const Scales& scales) const;
  // A span that is above 0 stays so.
  int64_t ScaledUs(int64_t span_us, const Scales& scales) const;
};

// The rounds that a new or reloaded magazine has for this actor.
uint32_t MagazineOf(const Rules& rules, const Actor& actor, const WeaponRules& weapon,
                    int64_t time_us);

}  // namespace hindsight
