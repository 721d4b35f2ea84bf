#include "service/content/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace hindsight {
namespace {

// By the number of decimals.
constexpr std::array kLastPlaceValues = {1.0,  1e-1, 1e-2,  1e-3,  1e-4,  1e-5,  1e-6,  1e-7,
                                         1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15};

absl::string_view TakeDigits(absl::string_view& rest) {
  const char* const end = std::find_if_not(rest.begin(), rest.end(), absl::ascii_isdigit);
  const absl::string_view digits = rest.substr(0, end - rest.begin());
  rest.remove_prefix(digits.size());
  return digits;
}

// Nothing if it overflows. No digits make 0.
std::optional<uint64_t> ValueOfDigits(absl::string_view digits) {
  uint64_t value = 0;
  const std::errc error = std::from_chars(digits.begin(), digits.end(), value).ec;
  if (error == std::errc::result_out_of_range) return std::nullopt;
  return value;
}

}  // namespace

std::optional<float> ReadDecimal(absl::string_view text) {
  const bool is_negative = absl::ConsumePrefix(&text, "-");
  if (!is_negative) absl::ConsumePrefix(&text, "+");
  const absl::string_view whole_digits = TakeDigits(text);
  absl::string_view decimals;
  if (absl::ConsumePrefix(&text, ".")) {
    decimals = TakeDigits(text).substr(0, kLastPlaceValues.size() - 1);
  }
  if (whole_digits.empty() && decimals.empty()) return std::nullopt;
  const std::optional<uint64_t> whole = ValueOfDigits(whole_digits);
  const std::optional<uint64_t> fraction = ValueOfDigits(decimals);
  if (!whole || !fraction) return std::nullopt;

  float size = static_cast<float>(*whole);
  size += static_cast<float>(static_cast<double>(*fraction) * kLastPlaceValues[decimals.size()]);
  if (!text.empty()) {
    int exponent = 0;
    if (absl::ascii_tolower(text[0]) != 'e' || !absl::SimpleAtoi(text.substr(1), &exponent)) {
      return std::nullopt;
    }
    size *= std::pow(10.0F, static_cast<float>(exponent));
  }
  return is_negative ? -size : size;
}

}  // namespace hindsight
