#include "absl/strings/str_cat.h"
#include "tests/bench/contenders.h"
#include "tests/bench/figures.h"

namespace hindsight {
namespace {

struct Tally {
  double hits = 0;
  double same = 0;
  double extra = 0;
};

Tally Compare(const Workload& workload, Contender& peer) {
  const std::unique_ptr<Contender> ours = MakeHistoryContender(workload);
  Tally tally;
  for (int64_t tick = 0; tick < int64_t{2} * Workload::kTicks; ++tick) {
    ours->Ingest(tick);
    peer.Ingest(tick);
    if (tick < Workload::kTicks) continue;
    for (const Workload::Shot& shot : workload.ShotsAt(tick)) {
      const int64_t time_us = tick * Workload::kTickUs - shot.age_us;
      const std::optional<Struck> hit = ours->Cast(shot.ray, time_us);
      const std::optional<Struck> theirs = peer.Cast(shot.ray, time_us);
      tally.hits += hit ? 1 : 0;
      tally.same += hit && theirs && hit->actor == theirs->actor &&
                            std::abs(hit->distance - theirs->distance) < 0.5
                        ? 1
                        : 0;
      tally.extra += theirs && !hit ? 1 : 0;
    }
  }
  return tally;
}

}  // namespace

void MeasureAgreement(Figures& figures) {
  const Workload workload({.rays = 128});
  const auto check = [&](const std::string& name, Contender& peer, double most_extra) {
    const Tally tally = Compare(workload, peer);
    figures["rays_that_hit_percent"] = 100 * tally.hits / (128 * Workload::kTicks);
    figures[name + "_same_hits_percent"] = 100 * tally.same / tally.hits;
    figures[name + "_extra_hits_percent"] = 100 * tally.extra / tally.hits;
    if (!(tally.same > 0.98 * tally.hits) || tally.extra > most_extra * tally.hits) {
      throw std::runtime_error(absl::StrCat(name, " finds ", tally.same, " of ", tally.hits,
                                            " hits, and ", tally.extra, " more"));
    }
  };
  // Embree moves a capsule's ends in straight lines, not arcs. Bullet's cast finds more at the
  // edges.
  check("embree", *MakeEmbreeContender(workload), 0.02);
  check("bullet", *MakeBulletContender(workload), 0.12);
}

}  // namespace hindsight
