#include "service/server/telemetry/process.h"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "absl/time/clock.h"

namespace hindsight {
namespace {

const absl::Time kStarted = absl::Now();

double CountEntries(const char* folder) {
  std::error_code error;
  double count = 0;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    ++count;
  }
  return count;
}

}  // namespace

std::vector<prometheus::MetricFamily> CollectProcessMetrics() {
  std::vector<prometheus::MetricFamily> families;
  const auto add = [&](const std::string& name, const char* help, double value) {
    prometheus::ClientMetric metric;
    metric.counter.value = value;
    metric.gauge.value = value;
    families.push_back(
        {name,
         help,
         name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge,
         {metric}});
  };
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  double virtual_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
  const auto page_bytes = static_cast<double>(sysconf(_SC_PAGESIZE));

  add("process_cpu_seconds_total", "User and system CPU time.",
      absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                            absl::DurationFromTimeval(usage.ru_stime)));
  add("process_resident_memory_bytes", "Resident memory.", resident_pages * page_bytes);
  add("process_virtual_memory_bytes", "Virtual memory.", virtual_pages * page_bytes);
  add("process_open_fds", "Open file descriptors.", CountEntries("/proc/self/fd"));
  add("process_max_fds", "The limit on open file descriptors.",
      static_cast<double>(files.rlim_cur));
  add("process_threads", "Threads.", CountEntries("/proc/self/task"));
  add("process_start_time_seconds", "When the process started, since the Unix epoch.",
      absl::ToDoubleSeconds(kStarted - absl::UnixEpoch()));
  return families;
}

}  // namespace hindsight
