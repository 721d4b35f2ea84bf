#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "prometheus/counter.h"
#include "prometheus/registry.h"
#include "prometheus/summary.h"

struct MHD_Daemon;

namespace hindsight {

// Serves /metrics over HTTP. prometheus-cpp has a listener, but Debian builds that one without
// IPv6.
class MetricsListener {
 public:
  // `address` is HOST:PORT, with an IPv6 host in brackets. `metrics` must outlive it.
  static absl::StatusOr<std::unique_ptr<MetricsListener>> Start(
      const std::string& address, const prometheus::Collectable& metrics);
  MetricsListener(const MetricsListener&) = delete;
  MetricsListener& operator=(const MetricsListener&) = delete;
  ~MetricsListener();

  int port() const;
  // The text of one scrape.
  std::string Scrape();

 private:
  explicit MetricsListener(const prometheus::Collectable& metrics);

  const prometheus::Collectable& metrics_;
  prometheus::Registry registry_;
  prometheus::Counter& scrapes_;
  prometheus::Counter& bytes_;
  prometheus::Summary& latencies_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace hindsight
