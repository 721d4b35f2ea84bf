#pragma once

#include <vector>

#include "service/engine/rules/checker.h"

namespace hindsight {

using OutcomeList = google::protobuf::RepeatedPtrField<v1::HitOutcome>;

// For a blast or a trigger, which are tested before there is any damage.
ConditionRules CompileTest(const Place& place, const v1::Condition& given, const Rules& rules,
                           EnumSet<HitKind> possible);

// Fills in the weapon's `outcomes` and `end_outcomes`, from its plain fields too.
void CompileWeaponOutcomes(const Place& place, const v1::Weapon& given, const Rules& rules,
                           WeaponRules& weapon);
std::vector<OutcomeRules> CompileAreaOutcomes(const Place& place, const OutcomeList& list,
                                              const Rules& rules);
std::vector<OutcomeRules> CompileCommonOutcomes(const Place& place, const OutcomeList& list,
                                                const Rules& rules);

}  // namespace hindsight
