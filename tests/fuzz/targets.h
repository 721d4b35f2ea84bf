#pragma once

#include <map>
#include <string>
#include <vector>

namespace hindsight {

struct FuzzTarget {
  // True if the input was taken as good. It must never crash or hang.
  bool (*run)(const std::string& input);
  std::vector<std::string> (*seeds)();
};

const std::map<std::string, FuzzTarget>& FuzzTargets();

}  // namespace hindsight
