#include "tests/bench/recorded_match.h"

#include <chrono>

#include "google/protobuf/arena.h"
#include "service/content/content_cache.h"
#include "service/engine/match/match.h"
#include "tests/support/fixtures.h"
#include "tools/bots/bot_match.h"

namespace hindsight {
namespace {

ContentCache& SampleContent() {
  static ContentCache& content = *[] {
    auto* const cache = new ContentCache(kSampleContent);
    cache->Reload();
    return cache;
  }();
  return content;
}

// The arena's floor and walls go round the whole field, and its pillars and fences repeat.
std::shared_ptr<const Level> LevelFor(const Battlefield& field) {
  std::shared_ptr<const Level> arena = Must(SampleContent().FindLevel("arena", 0));
  if (field.scale == 1) return arena;
  LevelGeometry geometry{.surfaces = arena->geometry().surfaces};
  const auto add = [&](LevelGeometry::Face face, double scale, double x, double y) {
    for (size_t first = 0; first < face.corners.size(); first += 3) {
      face.corners[first] = static_cast<float>(x + face.corners[first] * scale);
      face.corners[first + 1] = static_cast<float>(y + face.corners[first + 1] * scale);
    }
    geometry.faces.push_back(face);
  };
  for (const LevelGeometry::Face& face : arena->geometry().faces) {
    if (MaxAbs(face.triangle()[0]) > Battlefield::kYardHalfWidth) {
      add(face, field.scale, 0, 0);
      continue;
    }
    for (int tile = 0; tile < field.strips() * field.strips(); ++tile) {
      add(face, field.strip_scale(), field.MiddleOfStrip(tile % field.strips()),
          field.MiddleOfStrip(tile / field.strips()));
    }
  }
  return Level::Build(std::move(geometry));
}

// Plays frames as the server does, in an arena, and times the engine's part.
class TimedMatch {
 public:
  explicit TimedMatch(const MatchConfig& config) : match_(config) {}

  const v1::FrameResult& Step(const std::string& bytes, TraceObserver* observer = nullptr) {
    arena_.Reset();
    auto& frame = *static_cast<v1::Frame*>(v1::Frame::default_instance().New(&arena_));
    auto& result = *static_cast<v1::FrameResult*>(v1::FrameResult::default_instance().New(&arena_));
    if (!frame.ParseFromString(bytes)) throw std::runtime_error("a frame cannot be read");
    const auto start = std::chrono::steady_clock::now();
    const absl::Status status = match_.Step(frame, result, observer);
    if (ticks_ >= kWarmTicks) spent_ += std::chrono::steady_clock::now() - start;
    ++ticks_;
    if (!status.ok()) throw std::runtime_error(status.ToString());
    for (const v1::Problem& problem : result.problems()) {
      if (problem.kind() == v1::Problem::KIND_WORK) throw std::runtime_error(problem.detail());
    }
    return result;
  }

  double mean_us() const { return spent_.count() / (ticks_ - kWarmTicks); }

 private:
  Match match_;
  std::vector<char> block_ = std::vector<char>(size_t{1} << 20);
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  std::chrono::duration<double, std::micro> spent_ = {};
  int ticks_ = 0;
};

}  // namespace

RecordedMatch Record(const MatchPlan& plan, MatchWatcher* watcher) {
  const Battlefield field{plan.crowd.field_grows ? std::sqrt(plan.crowd.bots / 64.0) : 1};
  RecordedMatch recorded{{.rules = Must(SampleContent().FindRuleset(plan.ruleset)).value,
                          .level = LevelFor(field),
                          .seed = plan.seed,
                          .resumable = true}};
  TimedMatch match(recorded.config);
  BotMatch bots = Must(BotMatch::Create(recorded.config.rules, {.bots = plan.crowd.bots,
                                                                .tick_rate = kTicksPerSecond,
                                                                .seed = plan.seed,
                                                                .sends_bones = plan.by_bones,
                                                                .field = field}));
  v1::Frame frame;
  for (int tick = 0; tick < plan.ticks; ++tick) {
    bots.NextFrame(frame);
    if (watcher != nullptr) watcher->OnFrame(frame);
    const std::string& bytes = recorded.frames.emplace_back(frame.SerializeAsString());
    const v1::FrameResult& result = match.Step(bytes, watcher);
    bots.Observe(result);
    if (tick < kWarmTicks) continue;
    recorded.frame_bytes += static_cast<double>(bytes.size()) / (plan.ticks - kWarmTicks);
    recorded.result_bytes += static_cast<double>(result.ByteSizeLong()) / (plan.ticks - kWarmTicks);
  }
  recorded.engine_us = match.mean_us();
  return recorded;
}

double TimeReplay(const RecordedMatch& recorded) {
  TimedMatch match(recorded.config);
  for (const std::string& frame : recorded.frames) match.Step(frame);
  return match.mean_us();
}

}  // namespace hindsight
