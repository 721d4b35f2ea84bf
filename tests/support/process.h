#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/eventually.h"
#include "tests/support/fixtures.h"

namespace hindsight {

// A child process, with both of its outputs in one file. It is killed when this is destroyed, or if
// the test dies.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  // Its exit code, or 128 and the signal that ended it.
  int Wait();
  std::string output() const;
  double CpuSeconds() const;
  double ResidentBytes() const;

 private:
  ScratchFolder folder_;
  pid_t pid_ = 0;
};

// `hindsight serve` on free loopback ports, once it is listening.
class ServerProcess : public Process {
 public:
  explicit ServerProcess(std::vector<std::string> flags = {},
                         const std::string& listen = "127.0.0.1:0");

  const std::string& address() const { return address_; }
  // From its `listening` line.
  std::string Logged(const std::string& key) const;
  double Metric(const std::string& name, const std::string& labels = "") const;

 private:
  std::string address_;
};

// The sum of the series that have this name, and this text among their labels.
double MetricAt(const std::string& address, const std::string& name,
                const std::string& labels = "");

// 127.0.0.1 with a port that the kernel gives to nobody else while this process runs. So a server
// can start on it late, or stop and start again.
std::string ReserveAddress();

}  // namespace hindsight
