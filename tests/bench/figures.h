#pragma once

#include <map>
#include <string>

namespace hindsight {

// By name, which carries the unit unless it is a ratio.
using Figures = std::map<std::string, double>;

// How often the peers find what history does. It throws if that is too seldom to compare their
// speed.
void MeasureAgreement(Figures& figures);
void MeasureEngine(bool quick, Figures& figures);
void MeasureLevels(Figures& figures);
void MeasureTransport(bool quick, Figures& figures);
void MeasureCapacity(Figures& figures);

}  // namespace hindsight
