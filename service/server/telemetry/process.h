#pragma once

#include <prometheus/metric_family.h>

#include <vector>

namespace hindsight {

// The usual process_* metrics, which prometheus-cpp lacks.
std::vector<prometheus::MetricFamily> CollectProcessMetrics();

}  // namespace hindsight
