#include "service/engine/rewind/history.h"
#include "tests/bench/contenders.h"

namespace hindsight {
namespace {

class HistoryContender : public Contender {
 public:
  explicit HistoryContender(const Workload& workload) : workload_(workload) {
    for (Slot slot = 0; slot < workload.options().actors; ++slot) {
      history_.Open(slot, &workload.body());
    }
  }

  void Ingest(int64_t tick) override {
    const int64_t time_us = tick * Workload::kTickUs;
    const IngestRules rules{time_us - Workload::kHistoryUs, time_us - Workload::kTickUs,
                            Workload::kHistoryUs};
    Slot slot = 0;
    for (const Workload::ActorPose& pose : workload_.PosesAt(tick)) {
      history_.Add(slot++, {.time_us = time_us, .root = pose.root, .bones = FloatBones{pose.bones}},
                   rules);
    }
    history_.FinishFrame();
  }

  std::optional<Struck> Cast(const Ray& ray, int64_t time_us) override {
    const CastResult cast =
        history_.RaycastFirst(ray, Workload::kRange, time_us, [](Slot) { return true; });
    std::optional<Struck> nearest;
    for (const HitboxHit& hit : cast.hits) {
      if (!nearest || hit.distance < nearest->distance) nearest = {hit.slot, hit.distance};
    }
    return nearest;
  }

 private:
  const Workload& workload_;
  History history_;
};

}  // namespace

std::unique_ptr<Contender> MakeHistoryContender(const Workload& workload) {
  return std::make_unique<HistoryContender>(workload);
}

}  // namespace hindsight
