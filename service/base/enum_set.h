#pragma once

#include <cstdint>
#include <initializer_list>

namespace hindsight {

// A set of an enum's values, each of which must be below 32.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) Add(value);
  }
  static constexpr EnumSet All() {
    EnumSet all;
    all.bits_ = UINT32_MAX;
    return all;
  }

  constexpr void Add(Enum value) { bits_ |= BitOf(value); }
  constexpr bool Has(Enum value) const { return (bits_ & BitOf(value)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }

  friend bool operator==(const EnumSet&, const EnumSet&) = default;

 private:
  static constexpr uint32_t BitOf(Enum value) { return 1U << static_cast<uint32_t>(value); }

  uint32_t bits_ = 0;
};

}  // namespace hindsight
