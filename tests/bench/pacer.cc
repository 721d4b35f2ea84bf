#include "tests/bench/pacer.h"

#include <sched.h>
#include <sys/prctl.h>

#include <span>
#include <thread>

namespace hindsight {

namespace {

void Pin(pid_t process, std::span<const int> cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  for (const auto& thread :
       std::filesystem::directory_iterator(absl::StrCat("/proc/", process, "/task"))) {
    sched_setaffinity(std::stoi(thread.path().filename()), sizeof set, &set);
  }
}

// Linux tends to wake a reader on its writer's core, where each would wait for the other.
void KeepApart(const Process& server, size_t server_cores) {
  static const auto& usable = *new std::vector<int>([] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) cores.push_back(core);
    }
    return cores;
  }());
  const std::span<const int> all = usable;
  const bool enough = all.size() > server_cores;
  Pin(server.pid(), enough ? all.last(server_cores) : all);
  Pin(getpid(), enough ? all.first(all.size() - server_cores) : all);
}

}  // namespace

Pacer::Pacer(std::unique_ptr<Carrier> carrier, size_t matches, int64_t tick_us, size_t server_cores)
    : carrier_(std::move(carrier)), tick_us_(tick_us), lateness_(matches) {
  KeepApart(server(), server_cores);
  // Linux would otherwise oversleep by 50 microseconds.
  prctl(PR_SET_TIMERSLACK, 1UL);
  PacedRound ignored;
  while (++tick_ * tick_us < Workload::kHistoryUs * 5 / 4) {
    for (size_t match = 0; match < matches; ++match) Send(match, Clock::now(), ignored);
    Finish(ignored);
  }
}

PacedRound Pacer::Play(double seconds) {
  PacedRound round;
  const double cpu_before = server().CpuSeconds();
  const Clock::duration gap = std::chrono::nanoseconds(tick_us_ * 1000 / lateness_.size());
  Clock::time_point due = Clock::now();
  for (const int64_t end = tick_ + std::llround(seconds * 1e6 / tick_us_); tick_ < end; ++tick_) {
    for (size_t match = 0; match < lateness_.size(); ++match) {
      std::this_thread::sleep_until(due += gap);
      Collect(match, round);
      Send(match, due, round);
    }
  }
  Finish(round);
  round.server_us_per_frame = (server().CpuSeconds() - cpu_before) * 1e6 / round.sends.count();
  return round;
}

void Pacer::Send(size_t match, Clock::time_point due, PacedRound& round) {
  const Clock::time_point start = Clock::now();
  lateness_[match].push_back(start - due);
  carrier_->Send(match, tick_);
  round.sends.Add(Clock::now() - start);
}

bool Pacer::Collect(size_t match, PacedRound& round) {
  answers_.clear();
  const Clock::time_point start = Clock::now();
  carrier_->Collect(match, answers_);
  if (answers_.size() == 1) round.collects.Add(Clock::now() - start);
  for (const Clock::duration round_trip : answers_) {
    round.round_trips.Add(round_trip);
    round.due_trips.Add(round_trip + lateness_[match].front());
    lateness_[match].pop_front();
  }
  return lateness_[match].empty();
}

void Pacer::Finish(PacedRound& round) {
  for (size_t match = 0; match < lateness_.size(); ++match) {
    if (!Eventually([&] { return Collect(match, round); })) {
      throw std::runtime_error("a frame got no answer");
    }
  }
}

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace hindsight
