#include "hindsight/client.h"
#include "tests/bench/carriers.h"
#include "tests/support/sdk_play.h"

namespace hindsight {
namespace {

constexpr size_t kRecordings = 4;
// Real matches begin at different times, and so do not all checkpoint in one tick.
constexpr int kLongestHeadStart = kTicksPerSecond / 2;

std::vector<v1::Frame> FramesOf(MatchPlan plan) {
  HINDSIGHT_CHECK(!plan.crowd.field_grows || plan.crowd.bots == kSixtyFour.bots);
  plan.ticks += kLongestHeadStart;
  std::vector<v1::Frame> frames;
  for (const std::string& bytes : Record(plan).frames) {
    HINDSIGHT_CHECK(frames.emplace_back().ParseFromString(bytes));
  }
  return frames;
}

class ServiceCarrier : public Carrier {
 public:
  explicit ServiceCarrier(const ServicePlan& plan)
      : server_({"--workers", "1", "--content", kSampleContent}) {
    v1::ClientOptions options;
    options.add_addresses(server_.address());
    options.set_matches_per_stream(plan.matches_per_stream);
    // An overloaded server should show as slow, and not set off a failover.
    options.set_silence_timeout_ms(60'000);
    const sdk::Client client =
        Must(sdk::Client::Create(options, [](sdk::Severity, const std::string&) {}));
    v1::MatchSetup setup;
    setup.set_ruleset_name(plan.match.ruleset);
    setup.set_level_name("arena");
    for (size_t index = 0; index < plan.matches; ++index) {
      MatchPlan recording = plan.match;
      recording.seed += index % kRecordings;
      if (index < kRecordings) recordings_.push_back(FramesOf(recording));
      setup.set_seed(recording.seed);
      sdk::Match& match = *matches_.emplace_back(client.Open(setup));
      for (int tick = 0; tick < HeadStartOf(index); ++tick) {
        Submit(index, tick);
        if (!Must(match.Wait(result_, kPatience))) throw std::runtime_error("no first result");
      }
    }
  }

  void Send(size_t match, int64_t tick) override { Submit(match, tick + HeadStartOf(match)); }

  void Collect(size_t match, std::vector<Clock::duration>& round_trips) override {
    for (auto start = Clock::now(); Must(matches_[match]->Poll(result_)); start = Clock::now()) {
      // Poll parses the result, so a game that waits for it waits for that too.
      round_trips.push_back(matches_[match]->last_round_trip() + (Clock::now() - start));
    }
  }

  const Process& server() const override { return server_; }

 private:
  static int HeadStartOf(size_t match) { return static_cast<int>(match % kLongestHeadStart); }

  void Submit(size_t match, int64_t tick) {
    const absl::Status status = matches_[match]->Submit(recordings_[match % kRecordings].at(tick));
    if (!status.ok()) throw std::runtime_error(status.ToString());
  }

  ServerProcess server_;
  std::vector<std::unique_ptr<sdk::Match>> matches_;
  std::vector<std::vector<v1::Frame>> recordings_;
  v1::FrameResult result_;
};

}  // namespace

std::unique_ptr<Carrier> MakeServiceCarrier(const ServicePlan& plan) {
  return std::make_unique<ServiceCarrier>(plan);
}

}  // namespace hindsight
