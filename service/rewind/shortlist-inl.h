// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_SHORTLIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_SHORTLIST_INL_H
#undef HINDSIGHT_SHORTLIST_INL_H
#else
#define HINDSIGHT_SHORTLIST_INL_H
#endif

#include <bit>
#include <cstdint>

#include "service/rewind/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// What a ray may enter among 64 bodies or parts, to be taken nearest first. The next is found by a
// vector minimum, since every branch of a sort would be a coin toss.
class Shortlist {
 public:
  static constexpr uint32_t kRoom = 64;
  static constexpr uint32_t kGroups = kRoom / kLanes;

  // The bits of a distance, with the lowest given over to an index. Keys order as distances do.
  struct Key {
    static constexpr uint32_t kNone = UINT32_MAX;

    uint32_t index() const { return bits % kRoom; }
    // The ray does not enter it sooner. NaN for kNone, so that it is within no range.
    float earliest() const { return std::bit_cast<float>(bits - index()); }

    uint32_t bits = kNone;
  };
  using Keys = hn::Vec<Words>;

  static HWY_INLINE Keys NoKeys() { return hn::Set(Words(), Key::kNone); }
  static HWY_INLINE Key Least(Keys keys) { return {hn::GetLane(hn::MinOfLanes(Words(), keys))}; }

  HWY_INLINE void Clear() {
#pragma GCC unroll 8
    for (size_t i = 0; i < kRoom; i += kWidth) hn::Store(NoKeys(), Words(), keys_ + i);
  }

  // Fills a vector's worth of places. `earliest` must not be negative.
  HWY_INLINE Keys Put(size_t place, hn::Mask<Wide> missed, Floats earliest, Keys indices) {
    // This also drops the sign of -0.
    const Keys distance =
        hn::And(hn::BitCast(Words(), earliest), hn::Set(Words(), INT32_MAX - (kRoom - 1)));
    const Keys keys =
        hn::Or(hn::Or(distance, indices), hn::BitCast(Words(), hn::VecFromMask(Wide(), missed)));
    hn::Store(keys, Words(), keys_ + place);
    return keys;
  }

  HWY_INLINE Key After(Key key) const {
    // Counted from just past `key`, the keys before it wrap round to the top.
    const Keys start = hn::Set(Words(), key.bits + 1);
    Keys least = NoKeys() - start;
#pragma GCC unroll 8
    for (size_t i = 0; i < kRoom; i += kWidth) {
      least = hn::Min(least, hn::Load(Words(), keys_ + i) - start);
    }
    return {Least(least).bits + key.bits + 1};
  }

 private:
  HWY_ALIGN uint32_t keys_[kRoom];
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
