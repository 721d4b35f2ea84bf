#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace hindsight {

// Sorts by a number of 32 bits. Past a few dozen items, a sort that compares spends most of its
// time on branches that the CPU guessed wrong. `spare` is room to work in.
template <typename Item, typename KeyOf>
void RadixSort(std::vector<Item>& items, std::vector<Item>& spare, KeyOf key_of) {
  constexpr int kDigitBits = 5;
  constexpr uint32_t kDigits = 1 << kDigitBits;
  if (items.size() <= kDigits) {
    std::sort(items.begin(), items.end(), [&](Item a, Item b) { return key_of(a) < key_of(b); });
    return;
  }
  uint32_t differing_bits = 0;
  for (const Item item : items) differing_bits |= key_of(item) ^ key_of(items.front());
  spare.resize(items.size());
  for (int shift = 0; differing_bits != 0; shift += kDigitBits, differing_bits >>= kDigitBits) {
    const auto digit = [&](Item item) { return (key_of(item) >> shift) % kDigits; };
    std::array<uint32_t, kDigits> places = {};
    for (const Item item : items) ++places[digit(item)];
    uint32_t before = 0;
    for (uint32_t& place : places) before += std::exchange(place, before);
    for (const Item item : items) spare[places[digit(item)]++] = item;
    std::copy(spare.begin(), spare.end(), items.begin());
  }
}

}  // namespace hindsight
