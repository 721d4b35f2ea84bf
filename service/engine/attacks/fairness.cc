#include "service/engine/attacks/fairness.h"

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

constexpr int64_t kMaxLatencyUs = 60'000'000;

// Finds the point nearest to a claim on the path of an actor's eye. Teleports leave gaps in it.
class EyePath {
 public:
  EyePath(World& world, const Actor& actor, const Vec3& claim, const Vec3& eye)
      : world_(world),
        actor_(actor),
        track_(world.history.track(world.SlotOf(actor))),
        claim_(claim),
        nearest_(eye) {}

  Vec3 NearestSince(int64_t from_us) {
    track_.ForEachStretch(from_us, world_.state.now_us,
                          [&](const Stretch& stretch, int64_t begin_us, int64_t end_us) {
                            Search(stretch, EyeAt(stretch, stretch.BlendAt(begin_us)),
                                   EyeAt(stretch, stretch.BlendAt(end_us)), kMostHalvings);
                          });
    return nearest_;
  }

 private:
  static constexpr int kMostHalvings = 6;

  struct Eye {
    double blend;
    Vec3 position;
  };

  Eye EyeAt(const Stretch& stretch, double blend) const {
    return {blend, world_.EyeOf(actor_, PosedBody(track_.body(), stretch, blend))};
  }

  // The eye of an actor that turns goes round an arc, which is followed to a millimetre.
  void Search(const Stretch& stretch, const Eye& from, const Eye& to, int halvings) {
    const Eye middle = EyeAt(stretch, (from.blend + to.blend) / 2);
    const double bulge = Distance(middle.position, (from.position + to.position) / 2);
    const Vec3 point = NearestOnSegment(from.position, to.position, claim_);
    const double gain = Distance(nearest_, claim_) - Distance(point, claim_);
    if (halvings == 0 || bulge <= 1e-3 * world_.rules.units_per_meter) {
      if (gain > 0) nearest_ = point;
    } else if (gain + 2 * bulge > 0 && world_.Spend(1)) {
      Search(stretch, from, middle, halvings - 1);
      Search(stretch, middle, to, halvings - 1);
    }
  }

  World& world_;
  const Actor& actor_;
  const Track& track_;
  Vec3 claim_;
  Vec3 nearest_;
};

}  // namespace

Objection CheckTimes(const v1::Command& command) {
  if (!IsValidTime(command.client_time_us())) {
    return Refuse(v1::OUTCOME_MALFORMED, "client_time_us is ", command.client_time_us(),
                  ", which is beyond 2^53");
  }
  for (const int64_t span_us : {command.latency().rtt_us(), command.latency().interp_delay_us()}) {
    if (span_us < 0 || span_us > kMaxLatencyUs) {
      return Refuse(v1::OUTCOME_MALFORMED, "a latency of ", span_us, " us is outside 0 to 60 s");
    }
  }
  return std::nullopt;
}

RewindTime ChooseRewind(const World& world, const v1::Command& command, const Actor* actor,
                        bool is_attack) {
  const FairnessRules& fairness = world.rules.fairness;
  const int64_t now_us = world.state.now_us;
  const int64_t honest_us =
      now_us - command.latency().rtt_us() - command.latency().interp_delay_us();
  RewindTime rewind{.asked_us =
                        command.has_client_time_us() ? command.client_time_us() : honest_us};
  rewind.used_us = std::min(rewind.asked_us, now_us);
  rewind.clocks = {rewind.used_us, now_us};
  if (rewind.asked_us > now_us) rewind.limit = v1::Rewind::LIMIT_FUTURE;

  bool late = false;
  const auto raise_to = [&](int64_t floor_us, v1::Rewind::Limit limit) {
    if (floor_us <= rewind.used_us) return;
    rewind.used_us = floor_us;
    rewind.limit = limit;
    late = limit != v1::Rewind::LIMIT_MATCH_START;
  };
  raise_to(now_us - fairness.max_rewind_us, v1::Rewind::LIMIT_WINDOW);
  if (command.has_latency()) raise_to(honest_us - fairness.tolerance_us, v1::Rewind::LIMIT_LATENCY);
  if (actor != nullptr) {
    raise_to(actor->latest_client_us - fairness.tolerance_us, v1::Rewind::LIMIT_BACKTRACK);
  }
  raise_to(world.state.start_us, v1::Rewind::LIMIT_MATCH_START);

  if (late && is_attack) {
    rewind.too_late = fairness.late_policy == v1::Fairness::LATE_POLICY_REJECT;
    if (fairness.late_policy == v1::Fairness::LATE_POLICY_PRESENT) rewind.used_us = now_us;
  }
  return rewind;
}

bool IsTrade(const World& world, const Actor& actor, const RewindTime& rewind) {
  const int64_t window_us = world.rules.fairness.trade_window_us;
  return window_us > 0 && world.state.now_us - actor.ended_us <= window_us &&
         rewind.used_us <= actor.ended_us;
}

int64_t TooSoonByUs(const Rules& rules, const TwoClocks& clocks, const TwoClocks& ready) {
  const FairnessRules& fairness = rules.fairness;
  const int64_t by_claim_us = ready.asked_us - clocks.asked_us;
  const int64_t by_frame_us = ready.frame_us - clocks.frame_us - fairness.max_rewind_us;
  return std::max<int64_t>(std::max(by_claim_us, by_frame_us) - fairness.tolerance_us, 0);
}

Objection ChooseOrigin(World& world, const Actor& shooter, const std::optional<Vec3>& claim,
                       int64_t rewind_us, std::span<const uint32_t> ignored, Vec3& origin) {
  const double allowed = world.rules.fairness.max_origin_error;
  if (claim) origin = *claim;
  if (claim && allowed == 0) return std::nullopt;
  const std::optional<PosedBody> pose = world.PoseAt(shooter, world.state.now_us);
  if (!pose) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "actor ", shooter.id, " has no pose yet, and so no eye");
  }
  const Vec3 eye = world.EyeOf(shooter, *pose);
  if (!claim) {
    origin = eye;
    return std::nullopt;
  }
  const TargetFilter filter{.source_id = shooter.id, .ignored = ignored};
  // A client predicts its own movement, so nearly every honest origin passes here.
  std::optional<Vec3> seen;
  if (Distance(eye, origin) <= allowed) seen = SeenFrom(world, eye, origin, rewind_us, filter);
  if (!seen) {
    const Vec3 nearest = EyePath(world, shooter, origin, eye).NearestSince(rewind_us);
    if (Distance(nearest, origin) > allowed) {
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "the origin is ", Distance(nearest, origin),
                    " from the shooter's eye, and max_origin_error is ", allowed);
    }
    seen = SeenFrom(world, nearest, origin, rewind_us, filter);
    if (!seen) {
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "a wall stands in the ", Distance(nearest, origin),
                    " between the shooter's eye and the origin");
    }
  }
  origin = *seen;
  return std::nullopt;
}

}  // namespace hindsight
