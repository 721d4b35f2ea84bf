#include "service/server/telemetry/histogram.h"

#include <algorithm>
#include <limits>

namespace hindsight {

void Histogram::Observe(double value) {
  const auto bucket = std::lower_bound(bounds_.begin(), bounds_.end(), value) - bounds_.begin();
  counts_[bucket].fetch_add(1, std::memory_order_relaxed);
  sum_.fetch_add(value, std::memory_order_relaxed);
}

prometheus::ClientMetric Histogram::Collect() const {
  prometheus::ClientMetric metric;
  for (size_t i = 0; i < counts_.size(); ++i) {
    metric.histogram.sample_count += counts_[i].load(std::memory_order_relaxed);
    auto& bucket = metric.histogram.bucket.emplace_back();
    bucket.cumulative_count = metric.histogram.sample_count;
    bucket.upper_bound = i < bounds_.size() ? bounds_[i] : std::numeric_limits<double>::infinity();
  }
  metric.histogram.sample_sum = sum_.load(std::memory_order_relaxed);
  return metric;
}

}  // namespace hindsight
