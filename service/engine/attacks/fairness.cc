#include "service/engine/attacks/fairness.h"

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

constexpr int64_t kMaxLatencyUs = 60'000'000;

// Finds the point nearest to a claim on the path of an actor's eye. Teleports leave gaps in it.
class EyePath {
 public:
  EyePath(FrameContext& context, const Actor& actor, const Vec3& claim, const Vec3& eye)
      : context_(context), actor_(actor), claim_(claim), nearest_(eye) {}

  Vec3 NearestSince(int64_t from_us) {
    const auto search = [&](const Motion& motion, int64_t begin_us, int64_t end_us) {
      Search(motion, EyeAt(motion, motion.BlendAt(begin_us)), EyeAt(motion, motion.BlendAt(end_us)),
             kMaxHalvings);
    };
    context_.scene.ForEachMotion(actor_, from_us, context_.clock.now_us, search);
    return nearest_;
  }

 private:
  static constexpr int kMaxHalvings = 6;
  static constexpr double kToleranceMeters = 1e-3;

  struct Eye {
    double blend;
    Vec3 position;
  };

  Eye EyeAt(const Motion& motion, double blend) const {
    return {blend, context_.scene.EyeOf(actor_, motion.AtBlend(blend))};
  }

  // The eye of an actor that rotates goes round an arc, which is halved until a chord will do.
  void Search(const Motion& motion, const Eye& from, const Eye& to, int halvings_left) {
    const Eye middle = EyeAt(motion, (from.blend + to.blend) / 2);
    const double bulge = Distance(middle.position, (from.position + to.position) / 2);
    const Vec3 point = NearestOnSegment(from.position, to.position, claim_);
    const double gain = Distance(nearest_, claim_) - Distance(point, claim_);
    if (halvings_left == 0 || bulge <= kToleranceMeters * context_.rules.units_per_meter) {
      if (gain > 0) nearest_ = point;
      return;
    }
    const bool may_come_nearer = gain + 2 * bulge > 0;
    if (!may_come_nearer) return;
    context_.budget.Charge(kEyePathHalvingCost);
    Search(motion, from, middle, halvings_left - 1);
    Search(motion, middle, to, halvings_left - 1);
  }

  FrameContext& context_;
  const Actor& actor_;
  Vec3 claim_;
  Vec3 nearest_;
};

}  // namespace

std::optional<Refusal> CheckTimes(const v1::Command& command) {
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

RewindTime ChooseRewind(const FairnessRules& fairness, const MatchClock& clock,
                        const v1::Command& command, const Actor* actor, bool is_attack) {
  const int64_t now_us = clock.now_us;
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
  raise_to(clock.start_us, v1::Rewind::LIMIT_MATCH_START);

  if (late && is_attack) {
    rewind.too_late = fairness.late_policy == v1::Fairness::LATE_POLICY_REJECT;
    if (fairness.late_policy == v1::Fairness::LATE_POLICY_PRESENT) rewind.used_us = now_us;
  }
  return rewind;
}

bool IsTrade(const FairnessRules& fairness, int64_t now_us, const Actor& actor,
             const RewindTime& rewind) {
  const int64_t window_us = fairness.trade_window_us;
  return window_us > 0 && now_us - actor.ended_us <= window_us && rewind.used_us <= actor.ended_us;
}

int64_t TooSoonByUs(const Rules& rules, const TwoClocks& clocks, const TwoClocks& ready) {
  const FairnessRules& fairness = rules.fairness;
  const int64_t by_claim_us = ready.asked_us - clocks.asked_us;
  const int64_t by_frame_us = ready.frame_us - clocks.frame_us - fairness.max_rewind_us;
  return std::max<int64_t>(std::max(by_claim_us, by_frame_us) - fairness.tolerance_us, 0);
}

std::optional<Refusal> ChooseOrigin(FrameContext& context, const Actor& shooter,
                                    const std::optional<Vec3>& claim, int64_t rewind_us,
                                    std::span<const uint32_t> ignored, Vec3& origin) {
  const double allowed = context.rules.fairness.max_origin_error;
  if (claim) origin = *claim;
  if (claim && allowed == 0) return std::nullopt;
  const std::optional<PosedBody> pose = context.scene.PoseAt(shooter, context.clock.now_us);
  if (!pose) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "actor ", shooter.id, " has no pose yet, and so no eye");
  }
  const Vec3 eye = context.scene.EyeOf(shooter, *pose);
  if (!claim) {
    origin = eye;
    return std::nullopt;
  }
  const Sight sight(context.scene, context.budget, rewind_us,
                    {.source_id = shooter.id, .ignored = ignored});
  // A client predicts its own movement, so nearly every honest origin passes here.
  std::optional<Vec3> seen;
  if (Distance(eye, origin) <= allowed) seen = sight.Reach(eye, origin);
  if (!seen) {
    const Vec3 nearest = EyePath(context, shooter, origin, eye).NearestSince(rewind_us);
    if (Distance(nearest, origin) > allowed) {
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "the origin is ", Distance(nearest, origin),
                    " from the shooter's eye, and max_origin_error is ", allowed);
    }
    seen = sight.Reach(nearest, origin);
    if (!seen) {
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "a wall stands in the ", Distance(nearest, origin),
                    " between the shooter's eye and the origin");
    }
  }
  origin = *seen;
  return std::nullopt;
}

}  // namespace hindsight
