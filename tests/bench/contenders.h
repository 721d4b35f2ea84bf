// The ways of keeping a second of poses, and casting rays into it, that the benchmarks compare.
#pragma once

#include <memory>
#include <optional>

#include "tests/bench/workload.h"

namespace hindsight {

struct Struck {
  uint32_t actor = 0;
  double distance = 0;
};

class Contender {
 public:
  virtual ~Contender() = default;
  // Ticks come in order, from 0.
  virtual void Ingest(int64_t tick) = 0;
  // The nearest hit, at a time within the last second.
  virtual std::optional<Struck> Cast(const Ray& ray, int64_t time_us) = 0;
};

// The workload must outlive each.
std::unique_ptr<Contender> MakeHistoryContender(const Workload& workload);
std::unique_ptr<Contender> MakeEmbreeContender(const Workload& workload);
std::unique_ptr<Contender> MakeBulletContender(const Workload& workload);

// Every tick of a second, and the one that the oldest blends from.
inline constexpr int kTicksKept = Workload::kTicks + 1;

}  // namespace hindsight
