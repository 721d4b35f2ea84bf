#include "hindsight/client.h"
#include "tests/bench/carriers.h"
#include "tests/support/sdk_play.h"

namespace hindsight {
namespace {

// The SDK's default.
constexpr int64_t kCheckpointMs = 500;

class ServiceCarrier : public Carrier {
 public:
  ServiceCarrier(const Workload& workload, const ServicePlan& plan)
      : workload_(workload),
        server_({"--workers", std::to_string(plan.workers), "--spin-us",
                 std::to_string(plan.spin_us)}) {
    v1::ClientOptions options;
    options.add_addresses(server_.address());
    options.set_pack_poses_units_per_meter(plan.packs ? 1 : 0);
    options.set_checkpoint_interval_ms(kCheckpointMs);
    // An overloaded server should show as slow, and not set off a failover.
    options.set_silence_timeout_ms(60'000);
    const sdk::Client client =
        Must(sdk::Client::Create(options, [](sdk::Severity, const std::string&) {}));
    v1::MatchSetup setup;
    *setup.mutable_ruleset() = SelfContained(*workload.rules());
    const v1::Frame first = workload.FrameAt(0);
    while (matches_.size() < plan.matches) {
      sdk::Match& match = *matches_.emplace_back(client.Open(setup));
      if (!match.Submit(first).ok() || !Must(match.Wait(result_, kPatience))) {
        throw std::runtime_error("no first result");
      }
    }
    for (int tick = 0; tick < Workload::kTicks; ++tick) {
      frames_.push_back(workload.FrameAt(Workload::kTicks + tick));
    }
  }

  void Send(size_t match, int64_t tick) override {
    // Real matches begin at different times, and so do not all checkpoint in one tick.
    tick += static_cast<int64_t>(match) % (kCheckpointMs * 1000 / workload_.options().tick_us);
    v1::Frame& frame = frames_[tick % Workload::kTicks];
    workload_.Restamp(tick, frame);
    if (const absl::Status status = matches_[match]->Submit(frame); !status.ok()) {
      throw std::runtime_error(status.ToString());
    }
  }

  void Collect(size_t match, std::vector<Clock::duration>& round_trips) override {
    for (auto start = Clock::now(); Must(matches_[match]->Poll(result_)); start = Clock::now()) {
      if (result_.problems_size() > 0) throw std::runtime_error(result_.problems(0).detail());
      // Poll parses the result, so a game that waits for it waits for that too.
      round_trips.push_back(matches_[match]->last_round_trip() + (Clock::now() - start));
    }
  }

  const Process& server() const override { return server_; }

 private:
  const Workload& workload_;
  ServerProcess server_;
  std::vector<std::unique_ptr<sdk::Match>> matches_;
  std::vector<v1::Frame> frames_;
  v1::FrameResult result_;
};

}  // namespace

std::unique_ptr<Carrier> MakeServiceCarrier(const Workload& workload, const ServicePlan& plan) {
  return std::make_unique<ServiceCarrier>(workload, plan);
}

}  // namespace hindsight
