#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "service/base/assert.h"

namespace hindsight {

// Times in rising order, which are quick to search if they are about evenly spaced.
class Timeline {
 public:
  int64_t size() const { return size_; }
  int64_t operator[](int64_t index) const { return times_us_[first_ + index]; }
  int64_t last() const { return times_us_.back(); }

  void Append(int64_t time_us) {
    HINDSIGHT_ASSERT(size_ == 0 || time_us > last());
    times_us_.push_back(time_us);
    ++size_;
    if (size_ > 1) {
      per_us_ = static_cast<double>(size_ - 1) / static_cast<double>(time_us - (*this)[0]);
    }
  }
  void DropFirst() {
    HINDSIGHT_ASSERT(size_ > 0);
    --size_;
    ++first_;
    // Erasing only once half are dropped keeps this constant on average.
    if (first_ <= size_) return;
    times_us_.erase(times_us_.begin(), times_us_.begin() + first_);
    first_ = 0;
  }

  // How many are no later than `time_us`.
  int64_t CountUpTo(int64_t time_us) const {
    const int64_t* const times_us = times_us_.data() + first_;
    if (size_ == 0 || time_us < times_us[0]) return 0;
    if (time_us >= times_us[size_ - 1]) return size_;
    const auto guess = static_cast<int64_t>(static_cast<double>(time_us - times_us[0]) * per_us_);
    const int64_t index = std::min(guess, size_ - 2);
    if (times_us[index] <= time_us && time_us < times_us[index + 1]) [[likely]] {
      return index + 1;
    }
    return std::upper_bound(times_us, times_us + size_, time_us) - times_us;
  }

 private:
  std::vector<int64_t> times_us_;
  int64_t first_ = 0;
  int64_t size_ = 0;
  double per_us_ = 0;
};

}  // namespace hindsight
