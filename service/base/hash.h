#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "service/base/vec3.h"

namespace hindsight {

// A 64-bit hash of values that is the same on every host and in every release: level hashes,
// checksums and random draws depend on it. It is not for secrets.
class Hasher {
 public:
  Hasher() = default;
  explicit Hasher(uint64_t state) : state_(state) {}

  template <typename... Values>
  Hasher& Add(const Values&... values) {
    (AddOne(values), ...);
    return *this;
  }

  uint64_t value() const { return state_; }

 private:
  template <typename T>
  void AddOne(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      Mix(std::bit_cast<uint64_t>(value + 0.0));  // adding zero folds -0 into 0
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      Mix(static_cast<uint64_t>(value));
    } else if constexpr (std::is_same_v<T, Vec3>) {
      Add(value.x, value.y, value.z);
    } else {
      AddBytes({value.data(), value.size()});
    }
  }

  void AddBytes(std::string_view bytes) {
    Mix(bytes.size());
    for (size_t start = 0; start < bytes.size(); start += 8) {
      uint64_t word = 0;
      for (const char byte : bytes.substr(start, 8)) word = word << 8 | static_cast<uint8_t>(byte);
      Mix(word);
    }
  }

  // The constants are SplitMix64's.
  void Mix(uint64_t word) {
    uint64_t bits = (state_ ^ word) + 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    state_ = bits ^ (bits >> 31);
  }

  uint64_t state_ = 0;
};

// Several times quicker than Hasher for many numbers, since each step waits on one multiplication.
// A change to any one of them always shows. Pass its value through a Hasher.
class WordSum {
 public:
  template <typename T>
  void Add(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      Add(std::bit_cast<uint64_t>(value + 0.0));
    } else {
      const auto word = static_cast<uint64_t>(value);
      // The factor is always odd, and its powers do not repeat.
      factor_ *= 0xbf58476d1ce4e5b5;
      sum_ += (word ^ (word >> 32)) * factor_;
    }
  }

  uint64_t value() const { return sum_; }

 private:
  uint64_t sum_ = 0;
  uint64_t factor_ = 1;
};

}  // namespace hindsight
