#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace hindsight {

// The body of a GET from a server at 127.0.0.1:PORT.
absl::StatusOr<std::string> LoopbackGet(const std::string& address, const std::string& path);

// The sum of the series in a Prometheus scrape that have this name and whose line contains
// `labels`.
double SumOfSeries(const std::string& scrape, const std::string& name,
                   const std::string& labels = "");

}  // namespace hindsight
