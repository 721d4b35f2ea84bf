// Takes what a ray may enter nearest first. The next is found by a vector minimum, since every
// branch of a sort would be a coin toss. Highway includes this once for each CPU target.
#if defined(HINDSIGHT_SHORTLIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_SHORTLIST_INL_H
#undef HINDSIGHT_SHORTLIST_INL_H
#else
#define HINDSIGHT_SHORTLIST_INL_H
#endif

#include <bit>
#include <cstdint>

#include "service/engine/rewind/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// The bits of a distance, with the lowest given over to an index. Keys order as distances do.
struct Key {
  static constexpr uint32_t kIndices = 64;
  static constexpr uint32_t kGroups = kIndices / kLanes;
  static constexpr uint32_t kNone = UINT32_MAX;

  // No key whose earliest() is within `range` comes after it, and kNone does.
  static Key LastWithin(double range) {
    return {std::bit_cast<uint32_t>(static_cast<float>(range)) | (kIndices - 1)};
  }

  uint32_t index() const { return bits % kIndices; }
  // The ray does not enter it sooner.
  float earliest() const { return std::bit_cast<float>(bits - index()); }
  bool operator<=(Key other) const { return bits <= other.bits; }

  uint32_t bits = kNone;
};
using Keys = hn::Vec<Words>;

// `earliest` must not be negative.
HWY_INLINE Keys KeysOf(hn::Mask<Wide> missed, Floats earliest, Keys indices) {
  // This also drops the sign of -0.
  const Keys distance =
      hn::And(hn::BitCast(Words(), earliest), hn::Set(Words(), INT32_MAX - (Key::kIndices - 1)));
  return hn::Or(hn::Or(distance, indices), hn::BitCast(Words(), hn::VecFromMask(Wide(), missed)));
}

HWY_INLINE Key Least(Keys keys) { return {hn::GetLane(hn::MinOfLanes(Words(), keys))}; }

HWY_INLINE Keys Without(Keys keys, Key key) {
  return hn::Or(keys, hn::VecFromMask(Words(), keys == hn::Set(Words(), key.bits)));
}

// A key for each index.
class Shortlist {
 public:
  HWY_INLINE void Clear() {
#pragma GCC unroll 8
    for (size_t i = 0; i < Key::kIndices; i += kWidth) Put(i, hn::Set(Words(), Key::kNone));
  }

  HWY_INLINE void Put(size_t index, Keys keys) { hn::Store(keys, Words(), keys_ + index); }
  HWY_INLINE void Drop(Key key) { keys_[key.index()] = Key::kNone; }

  HWY_INLINE Key Nearest() const {
    Keys least = hn::Load(Words(), keys_);
#pragma GCC unroll 8
    for (size_t i = kWidth; i < Key::kIndices; i += kWidth) {
      least = hn::Min(least, hn::Load(Words(), keys_ + i));
    }
    return Least(least);
  }

 private:
  HWY_ALIGN uint32_t keys_[Key::kIndices];
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
