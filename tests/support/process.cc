#include "tests/support/process.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

std::vector<std::string> ServeCommand(std::vector<std::string> flags, const std::string& listen) {
  flags.insert(flags.begin(), {HINDSIGHT_PROGRAM, "serve", "--listen", listen, "--metrics-listen",
                               "127.0.0.1:0", "--level-cache", ""});
  return flags;
}

}  // namespace

Process::Process(const std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  const int log = open(folder_.Write("output", "").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  // Not fork, whose handlers would stop and restart gRPC's threads in this process.
  pid_ = _Fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  close(log);
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) const {
  if (pid_ > 0) kill(pid_, signal);
}

int Process::Wait() {
  int status = 0;
  if (pid_ <= 0 || waitpid(std::exchange(pid_, 0), &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string Process::output() const { return Must(ReadFile(folder_ / "output")); }

double Process::CpuSeconds() const {
  clockid_t clock = {};
  timespec used = {};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

double Process::ResidentBytes() const {
  double pages = 0;
  std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

ServerProcess::ServerProcess(std::vector<std::string> flags, const std::string& listen)
    : Process(ServeCommand(std::move(flags), listen)) {
  if (!Eventually([&] { return absl::StrContains(output(), "event=listening"); })) {
    throw std::runtime_error("the server did not start: " + output());
  }
  address_ = Logged("address");
}

std::string ServerProcess::Logged(const std::string& key) const {
  const std::string text = output();
  const size_t start = text.find(" " + key + "=", text.find("event=listening")) + key.size() + 2;
  return text.substr(start, text.find(' ', start) - start);
}

double ServerProcess::Metric(const std::string& name, const std::string& labels) const {
  return MetricAt(Logged("metrics"), name, labels);
}

double MetricAt(const std::string& address, const std::string& name, const std::string& labels) {
  Process curl({"curl", "--globoff", "--silent", "--show-error", "--fail", "--noproxy", "*",
                "--max-time", "30", "http://" + address + "/metrics"});
  if (curl.Wait() != 0) throw std::runtime_error("the scrape failed: " + curl.output());
  const std::string scrape = curl.output();
  double sum = 0;
  for (const absl::string_view line : absl::StrSplit(scrape, '\n')) {
    if (line.substr(0, line.find_first_of("{ ")) != name) continue;
    if (!absl::StrContains(line, labels)) continue;
    double value = 0;
    if (absl::SimpleAtod(line.substr(line.rfind(' ')), &value)) sum += value;
  }
  return sum;
}

std::string ReserveAddress() {
  sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  // Never closed. It does not listen, so a server that also sets SO_REUSEADDR can.
  const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  const bool bound = bind(holder, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                     setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                     getsockname(holder, reinterpret_cast<sockaddr*>(&address), &size) == 0;
  if (!bound) throw std::runtime_error("no port is free");
  return absl::StrCat("127.0.0.1:", ntohs(address.sin_port));
}

}  // namespace hindsight
