#pragma once

#include <prometheus/client_metric.h>

#include <atomic>
#include <vector>

namespace hindsight {

// prometheus-cpp's own takes a mutex that a scrape also holds. This one takes none.
class Histogram {
 public:
  explicit Histogram(std::vector<double> upper_bounds)
      : bounds_(std::move(upper_bounds)), counts_(bounds_.size() + 1) {}

  void Observe(double value);
  prometheus::ClientMetric Collect() const;

 private:
  const std::vector<double> bounds_;
  std::vector<std::atomic<uint64_t>> counts_;
  std::atomic<double> sum_ = 0;
};

}  // namespace hindsight
