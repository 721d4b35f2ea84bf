#pragma once

#include <string>
#include <vector>

namespace hindsight {

// One thing that the doctor has to say.
struct Remark {
  enum class Kind : uint8_t { kSound, kUnknown, kFault };

  Kind kind = Kind::kSound;
  std::string text;
};
using Remarks = std::vector<Remark>;

}  // namespace hindsight
