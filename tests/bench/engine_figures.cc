#include <benchmark/benchmark.h>
#include <malloc.h>

#include <chrono>
#include <cstring>
#include <deque>

#include "google/protobuf/arena.h"
#include "hindsight/packed_poses.h"
#include "service/engine/match/match.h"
#include "service/formats/packed_pose.h"
#include "service/session/checkpoint.h"
#include "tests/bench/contenders.h"
#include "tests/bench/figures.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

// A round of ticks. It keeps its state between rounds, so each finds a full second of history.
using Job = std::function<void(benchmark::State&)>;

template <typename Tick>
Job Repeating(Tick tick) {
  return [tick](benchmark::State& state) mutable {
    while (state.KeepRunning()) tick();
  };
}

constexpr int64_t kWarmTicks = int64_t{2} * Workload::kTicks;

Job Rewinding(const Workload& workload, const std::shared_ptr<Contender>& contender, bool ingests,
              bool casts) {
  for (int64_t tick = 0; tick <= kWarmTicks; ++tick) contender->Ingest(tick);
  return Repeating([=, &workload, tick = kWarmTicks]() mutable {
    ++tick;
    if (ingests) contender->Ingest(tick);
    if (!casts) return;
    // Without ingest, history stays put, and the rays go round the ticks that it holds.
    const int64_t now = ingests ? tick : kWarmTicks - tick % 48;
    for (const Workload::Shot& shot : workload.ShotsAt(now)) {
      benchmark::DoNotOptimize(contender->Cast(shot.ray, now * Workload::kTickUs - shot.age_us));
    }
  });
}

Job Copying(const Workload& workload) {
  const size_t actors = workload.options().actors;
  return Repeating([&workload, actors, ring = std::vector<Workload::ActorPose>(actors * kTicksKept),
                    tick = int64_t{0}]() mutable {
    ++tick;
    std::memcpy(&ring[tick % kTicksKept * actors], workload.PosesAt(tick).data(),
                actors * sizeof ring[0]);
    benchmark::ClobberMemory();
  });
}

struct Stream {
  bool packed = false;
  // As the SDK asks by default. It adds the state digest to each frame.
  bool resumable = true;
  // They take turns, and push each other out of the cache.
  size_t matches = 1;
};

// All that the engine does with a frame: ingest, fairness, rays, damage, cosmetics and the result.
class Stepper {
 public:
  Stepper(const Workload::Options& options, Stream stream) : workload_(options) {
    for (int tick = 0; tick < Workload::kTicks; ++tick) {
      frames_.push_back(workload_.FrameAt(Workload::kTicks + tick));
      if (stream.packed) sdk::PackPoses(v1::Frame(frames_.back()), 1, frames_.back());
    }
    for (; turn_ < stream.matches; ++turn_) {
      matches_.emplace_back(MatchConfig{
          .rules = workload_.rules(), .level = workload_.level(), .resumable = stream.resumable});
      Resolve(workload_.FrameAt(0));
    }
    while (tick_ < kWarmTicks) Resolve(NextFrame());
  }

  // Fresh in the arena, as the server's parser leaves one.
  const v1::Frame& NextFrame() {
    arena_.Reset();
    auto& frame = *static_cast<v1::Frame*>(v1::Frame::default_instance().New(&arena_));
    if (++turn_ >= matches_.size()) {
      turn_ = 0;
      ++tick_;
    }
    frame = frames_[tick_ % Workload::kTicks];
    workload_.Restamp(tick_, frame);
    return frame;
  }

  void Resolve(const v1::Frame& frame) {
    auto& result = *static_cast<v1::FrameResult*>(v1::FrameResult::default_instance().New(&arena_));
    if (!matches_[turn_].Step(frame, result).ok() || result.problems_size() > 0) {
      throw std::runtime_error("a frame was refused");
    }
  }

  void Checkpoint() const {
    v1::Checkpoint checkpoint;
    EncodeCheckpoint(matches_[turn_].TakeSnapshot(), checkpoint);
  }

 private:
  Workload workload_;
  std::deque<Match> matches_;
  size_t turn_ = 0;
  std::vector<v1::Frame> frames_;
  std::vector<char> block_ = std::vector<char>(size_t{1} << 20);
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  int64_t tick_ = 0;
};

template <typename Work>
void TimeOnly(benchmark::State& state, Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  state.SetIterationTime(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

Job Stepping(const Workload::Options& options, Stream stream = {}) {
  return [stepper = std::make_shared<Stepper>(options, stream)](benchmark::State& state) {
    while (state.KeepRunning()) {
      const v1::Frame& frame = stepper->NextFrame();
      TimeOnly(state, [&] { stepper->Resolve(frame); });
    }
  };
}

Job Checkpointing(const Workload::Options& options, Stream stream) {
  return [stepper = std::make_shared<Stepper>(options, stream)](benchmark::State& state) {
    while (state.KeepRunning()) {
      stepper->Resolve(stepper->NextFrame());
      TimeOnly(state, [&] { stepper->Checkpoint(); });
    }
  };
}

// Whatever else the machine is doing can only add time.
class QuickestKeeper : public benchmark::BenchmarkReporter {
 public:
  explicit QuickestKeeper(Figures& figures) : figures_(figures) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& quickest = figures_.try_emplace(run.run_name.function_name, HUGE_VAL).first->second;
      quickest = std::min(quickest, run.GetAdjustedRealTime());
    }
  }

 private:
  Figures& figures_;
};

// Rounds of all the jobs are shuffled together, so that a noisy moment does not fall on one of
// them.
void Time(std::map<std::string, Job>& jobs, bool quick, Figures& figures) {
  for (auto& [name, job] : jobs) {
    auto* const rounds = benchmark::RegisterBenchmark(name.c_str(), std::ref(job));
    rounds->Unit(benchmark::kMicrosecond)->MinTime(0.02)->Repetitions(quick ? 20 : 100);
    if (name.starts_with("engine_")) rounds->UseManualTime();
  }
  std::string program = "bench";
  std::string shuffle = "--benchmark_enable_random_interleaving=true";
  char* arguments[] = {program.data(), shuffle.data()};
  int count = 2;
  benchmark::Initialize(&count, arguments);
  QuickestKeeper keeper(figures);
  benchmark::RunSpecifiedBenchmarks(&keeper);
}

void MeasurePacking(const Workload& workload, Figures& figures) {
  v1::Frame packed;
  sdk::PackPoses(workload.FrameAt(1), 1, packed);
  const auto bytes_per_actor =
      static_cast<double>(packed.packed_poses().size()) / workload.options().actors;
  figures["packed_bytes_per_bone"] = bytes_per_actor / (kHumanoidBones + 1);
  figures["packed_bytes_per_actor"] = bytes_per_actor;
}

// Of the heap, for a match that has played long enough to fill its history. Rules are shared.
double BytesOfMatch(const Workload& workload) {
  const auto in_use = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const double before = in_use();
  const auto match =
      std::make_unique<Match>(MatchConfig{.rules = workload.rules(), .resumable = true});
  for (int64_t tick = 0; tick < 4 * kWarmTicks; ++tick) {
    v1::FrameResult result;
    std::ignore = match->Step(workload.FrameAt(tick), result);
  }
  return in_use() - before;
}

void MeasureSizesOfLayers(Figures& figures) {
  const auto frame_bytes = [](const Workload& workload, bool is_packed) {
    v1::Frame frame = workload.FrameAt(kWarmTicks);
    if (is_packed) sdk::PackPoses(frame, 1, frame);
    return static_cast<double>(frame.ByteSizeLong());
  };
  const Workload layers({.posing = Workload::Posing::kLayers});
  const Workload bones({.posing = Workload::Posing::kLayersAsBones});
  figures["layers_frame_bytes"] = frame_bytes(layers, false);
  figures["layers_packed_frame_bytes"] = frame_bytes(layers, true);
  figures["layers_every_frame_bytes"] =
      frame_bytes(Workload({.posing = Workload::Posing::kLayersEveryFrame}), false);
  figures["layers_as_bones_frame_bytes"] = frame_bytes(bones, false);
  figures["layers_match_bytes"] = BytesOfMatch(layers);
  figures["layers_as_bones_match_bytes"] = BytesOfMatch(bones);
}

}  // namespace

void MeasureEngine(bool quick, Figures& figures) {
  const Workload usual({});
  const Workload busy({.rays = 128});
  std::map<std::string, Job> jobs = {
      {"history_usual_tick_us", Rewinding(usual, MakeHistoryContender(usual), true, true)},
      {"history_busy_tick_us", Rewinding(busy, MakeHistoryContender(busy), true, true)},
      {"history_busy_rays_us", Rewinding(busy, MakeHistoryContender(busy), false, true)},
      {"history_ingest_us", Rewinding(usual, MakeHistoryContender(usual), true, false)},
      {"embree_usual_tick_us", Rewinding(usual, MakeEmbreeContender(usual), true, true)},
      {"embree_busy_rays_us", Rewinding(busy, MakeEmbreeContender(busy), false, true)},
      {"bullet_busy_tick_us", Rewinding(busy, MakeBulletContender(busy), true, true)},
      {"memcpy_us", Copying(usual)},
      {"engine_usual_tick_us", Stepping({})},
      {"engine_busy_tick_us", Stepping({.rays = 128})},
      {"engine_10_actors_tick_us", Stepping({.actors = 10, .rays = 3})},
      {"engine_640_actors_tick_us", Stepping({.actors = 640, .rays = 160})},
      {"engine_level_tick_us", Stepping({.with_level = true})},
      {"engine_obstacles_tick_us", Stepping({.obstacles = 10'000})},
      {"engine_50_matches_tick_us", Stepping({}, {.matches = 50})},
      {"engine_50_matches_checkpoint_us", Checkpointing({}, {.matches = 50})},
      {"engine_no_failover_tick_us", Stepping({}, {.resumable = false})},
      {"engine_packed_tick_us", Stepping({}, {.packed = true})},
      {"engine_layers_tick_us", Stepping({.posing = Workload::Posing::kLayers})},
      {"engine_layers_every_frame_tick_us",
       Stepping({.posing = Workload::Posing::kLayersEveryFrame})},
      {"engine_layers_as_bones_tick_us", Stepping({.posing = Workload::Posing::kLayersAsBones})},
      {"engine_layers_50_matches_tick_us",
       Stepping({.posing = Workload::Posing::kLayers}, {.matches = 50})}};
  Time(jobs, quick, figures);
  MeasureSizesOfLayers(figures);
  const auto ratio = [&](const char* name, const char* over, const char* under) {
    if (figures.contains(over) && figures.contains(under)) {
      figures[name] = figures[over] / figures[under];
    }
  };
  ratio("tick_vs_embree", "embree_usual_tick_us", "history_usual_tick_us");
  ratio("tick_vs_bullet", "bullet_busy_tick_us", "history_busy_tick_us");
  ratio("ray_vs_embree", "embree_busy_rays_us", "history_busy_rays_us");
  ratio("ingest_vs_memcpy", "history_ingest_us", "memcpy_us");
  ratio("scale_10x", "engine_640_actors_tick_us", "engine_usual_tick_us");
  ratio("layers_time_vs_bones", "engine_layers_tick_us", "engine_layers_as_bones_tick_us");
  ratio("layers_memory_vs_bones", "layers_match_bytes", "layers_as_bones_match_bytes");
  MeasurePacking(usual, figures);
}

}  // namespace hindsight
