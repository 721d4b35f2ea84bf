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
void KeepApart(const Process& server) {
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
  if (all.size() < 2) return;
  Pin(server.pid(), all.last(1));
  Pin(getpid(), all.first(all.size() - 1));
}

}  // namespace

Pacer::Pacer(std::unique_ptr<Carrier> carrier, size_t matches)
    : carrier_(std::move(carrier)), lateness_(matches) {
  KeepApart(server());
  // Linux would otherwise oversleep by 50 microseconds.
  prctl(PR_SET_TIMERSLACK, 1UL);
  PacedRound ignored;
  for (; tick_ < kWarmTicks; ++tick_) {
    for (size_t match = 0; match < matches; ++match) Send(match, Clock::now(), ignored);
    Finish(ignored);
  }
}

PacedRound Pacer::Play(int ticks) {
  PacedRound round;
  const double cpu_before = server().CpuSeconds();
  const Clock::duration gap = std::chrono::nanoseconds(kTickUs * 1000 / lateness_.size());
  Clock::time_point due = Clock::now();
  for (const int64_t end = tick_ + ticks; tick_ < end; ++tick_) {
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
  carrier_->Collect(match, answers_);
  for (const Clock::duration round_trip : answers_) {
    round.round_trips.Add(round_trip + lateness_[match].front());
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

}  // namespace hindsight
