#pragma once

#include <cfenv>

namespace hindsight::sdk {

// Game engines flush denormals, change the rounding or unmask exceptions, and any of those would
// change or stop our arithmetic. While this lives, the thread is in the default mode.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

}  // namespace hindsight::sdk
