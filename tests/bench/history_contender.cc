// Ours, called as the engine's attacks call it.
#include "service/engine/attacks/targets.h"
#include "service/engine/rewind/history.h"
#include "tests/bench/contenders.h"

namespace hindsight {
namespace {

std::optional<uint32_t> FirstOf(const HitboxHits& hits) {
  if (hits.empty()) return std::nullopt;
  return std::ranges::min(hits, {}, &HitboxHit::distance).slot;
}

class HistoryContender : public Contender {
 public:
  explicit HistoryContender(const Traces& traces) : traces_(traces), targets_(traces) {
    for (Slot slot = 0; slot < traces.actor_count(); ++slot) history_.Open(slot, traces.body.get());
  }

  void Ingest(int64_t tick) override {
    const int64_t time_us = tick * kTickUs;
    const IngestRules rules{time_us - kTicksPerSecond * kTickUs, time_us - kTickUs, kTickUs};
    const uint8_t* const was_there = targets_.At(std::max<int64_t>(time_us - kTickUs, 0));
    Slot slot = 0;
    for (const auto& [root, bones, is_alive] : traces_.ticks[tick].poses) {
      if (is_alive) {
        history_.Add(slot, {time_us, root, FloatBones{bones}, was_there[slot] == 0}, rules);
      }
      ++slot;
    }
    history_.FinishFrame();
  }

  std::optional<uint32_t> Cast(const Traces::Shot& ray) override {
    const uint8_t* const is_there = targets_.At(ray.ball.from_us);
    const auto accept = [&](Slot slot) { return slot != ray.shooter && is_there[slot] != 0; };
    return FirstOf(
        history_.RaycastFirst(ray.ball.path, ray.ball.length, ray.ball.from_us, accept).hits);
  }

  std::optional<uint32_t> Sweep(const Traces::Shot& step) override {
    const uint8_t* const is_there = targets_.At(step.ball.to_us);
    const auto accept = [&](Slot slot) { return slot != step.shooter && is_there[slot] != 0; };
    return FirstOf(history_.Sweep(step.ball, accept).hits);
  }

  void Swing(const Traces::Swing& swing, std::vector<uint32_t>& struck) override {
    const std::optional<Motion> motion = history_.MotionAt(swing.attacker, swing.from_us);
    if (!motion) return;
    const BladeSweep::Settings settings{swing.blade, swing.lag_us};
    const BladeSweep sweep(settings, *motion, swing.from_us, swing.to_us, budget_);
    const auto& [a, b, radius] = sweep.bounds();
    const int64_t from_us = swing.from_us - swing.lag_us;
    const int64_t to_us = swing.to_us - swing.lag_us;
    const uint8_t* const is_there = targets_.At(to_us);
    for (const Slot slot :
         history_.Touching({RayThrough(a, b), Distance(a, b), radius, from_us, to_us})) {
      if (slot == swing.attacker || is_there[slot] == 0 ||
          std::ranges::count(swing.victims, slot) > 0) {
        continue;
      }
      bool is_struck = false;
      const auto search = [&](const Motion& theirs, int64_t begin_us, int64_t end_us) {
        if (is_struck) return;
        is_struck = sweep.FindTouches({theirs, begin_us, end_us}, kForeverUs,
                                      [](const BladeTouch& /*touch*/) { return true; });
      };
      history_.ForEachMotion(slot, from_us, to_us, search);
      if (is_struck) struck.push_back(slot);
    }
  }

  void Blast(const Traces::Blast& blast, std::vector<uint32_t>& struck) override {
    const auto& [center, radius, time_us] = blast;
    const uint8_t* const is_there = targets_.At(time_us);
    for (const Slot slot : history_.Near({{center, {1, 0, 0}}, 0, radius, time_us, time_us})) {
      const std::optional<PosedBody> pose =
          is_there[slot] != 0 ? history_.PoseAt(slot, time_us) : std::nullopt;
      if (pose && NearestWithin(*pose, center, radius, budget_)) struck.push_back(slot);
    }
  }

 private:
  const Traces& traces_;
  const Targets targets_;
  History history_;
  WorkBudget budget_;
};

}  // namespace

std::unique_ptr<Contender> MakeHistoryContender(const Traces& traces) {
  return std::make_unique<HistoryContender>(traces);
}

}  // namespace hindsight
