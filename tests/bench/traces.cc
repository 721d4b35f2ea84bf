#include "tests/bench/traces.h"

#include <map>

#include "service/engine/rules/wire.h"
#include "tests/bench/rifle_range.h"

namespace hindsight {
namespace {

constexpr double kRayRange = 100;
// A step is told of only as far as it got, where a touch would be a matter of rounding.
constexpr double kPastContact = 0.3;

std::shared_ptr<const Body> CapsuleBody() {
  return std::make_shared<const Body>(RifleRange({.actors = 1, .rays = 0}).body());
}

// A bot's id is its actor's index and 1.
class TraceKeeper : public MatchWatcher {
 public:
  TraceKeeper(uint32_t bots, Traces& traces) : bots_(bots), traces_(traces) {}

  void OnFrame(const v1::Frame& frame) override {
    Traces::Tick tick{traces_.ticks.empty() ? std::vector<Traces::ActorPose>(bots_)
                                            : traces_.ticks.back().poses};
    for (Traces::ActorPose& pose : tick.poses) pose.is_alive = false;
    for (const v1::Pose& given : frame.poses()) {
      if (given.actor_id() > bots_) continue;
      Traces::ActorPose& pose = tick.poses[given.actor_id() - 1];
      pose = {.root = {FromWire(given.position()), FromWire(given.rotation())}, .is_alive = true};
      std::ranges::copy(given.bones(), pose.bones.begin());
    }
    traces_.ticks.push_back(std::move(tick));
  }

  void OnTrace(const Trace& trace) override {
    const uint32_t actor = trace.credit.actor_id - 1;
    const int64_t seen_us = trace.view.seen_us();
    const Ray ray = RayThrough(trace.from, trace.to);
    if (trace.kind == Trace::Kind::kRay) {
      traces_.ticks.back().rays.push_back({{ray, kRayRange, 0, seen_us, seen_us}, actor});
    } else if (trace.kind == Trace::Kind::kFlightStep) {
      const double length = Distance(trace.from, trace.to) + (trace.obstruction ? kPastContact : 0);
      const MovingBall ball{ray, length, trace.radius, seen_us - trace.duration_us, seen_us};
      traces_.ticks.back().flight_steps.push_back({ball, actor});
    } else if (trace.kind == Trace::Kind::kBlade) {
      AddBlade(actor, trace);
    }
  }

  void OnBlast(const BlastTrace& blast) override {
    const auto& rules = blast.view.scene().rules().weapon(blast.weapon).blast;
    if (!rules) return;
    traces_.ticks.back().blasts.push_back(
        {blast.center, rules->outer_radius, blast.view.seen_us()});
  }

  void OnHit(const HitTrace& hit) override {
    const uint32_t target_id = hit.view.scene().actors()[hit.target].id;
    swings_[hit.credit.actor_id - 1].victims.push_back(target_id - 1);
  }

 private:
  // A swing is told of as its blade at several times. One span a tick covers them.
  void AddBlade(uint32_t actor, const Trace& trace) {
    const int64_t own_us = trace.view.viewpoint().own_us;
    Traces::Swing& last = swings_[actor];
    if (own_us <= last.to_us) return;
    const int64_t tick_began_us = (own_us - 1) / kTickUs * kTickUs;
    if (last.to_us < tick_began_us) last.victims.clear();
    last.to_us = own_us;

    std::vector<Traces::Swing>& swings = traces_.ticks.back().swings;
    if (!swings.empty() && swings.back().attacker == actor &&
        swings.back().from_us == tick_began_us) {
      swings.back().to_us = own_us;
      return;
    }
    const Rules& rules = trace.view.scene().rules();
    const auto& melee = std::get<MeleeRules>(rules.weapon(trace.weapon).delivery);
    const Blade blade{rules.rigs[rules.rigs.names.Find("humanoid")]->bones.Find(melee.bone),
                      melee.blade};
    swings.push_back(
        {actor, blade, tick_began_us, own_us, own_us - trace.view.seen_us(), last.victims});
  }

  const uint32_t bots_;
  Traces& traces_;
  // By attacker: its end so far, and its victims.
  std::map<uint32_t, Traces::Swing> swings_;
};

}  // namespace

Traces TracesOf(const MatchPlan& plan) {
  HINDSIGHT_CHECK(plan.by_bones);
  Traces traces{CapsuleBody()};
  TraceKeeper keeper(plan.crowd.bots, traces);
  Record(plan, &keeper);
  return traces;
}

Traces TracesOfRifles(uint32_t rays, int ticks) {
  const RifleRange range({.rays = rays});
  Traces traces{CapsuleBody()};
  for (int index = 0; index < ticks; ++index) {
    Traces::Tick& tick = traces.ticks.emplace_back();
    for (const auto& [root, bones] : range.PosesAt(index)) {
      tick.poses.push_back({root, bones, true});
    }
    for (const auto& [ray, age_us] : range.ShotsAt(index)) {
      const int64_t time_us = index * kTickUs - age_us;
      tick.rays.push_back({{ray, kRayRange, 0, time_us, time_us}, /*shooter=*/UINT32_MAX});
    }
  }
  return traces;
}

}  // namespace hindsight
