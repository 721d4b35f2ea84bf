#include "service/engine/attacks/origins.h"

#include "service/engine/attacks/own_path.h"
#include "service/engine/attacks/sight.h"

namespace hindsight {
namespace {

struct ClaimCheck {
  // From the nearest point of the eye's path.
  double distance = 0;
  // Nothing if it is too far, or behind cover.
  std::optional<Vec3> origin;
};

ClaimCheck CheckClaim(const Request& request, const View& view, const Vec3& claim,
                      std::span<const uint32_t> ignored) {
  FrameContext& context = request.context;
  const double allowed = context.rules.fairness.max_origin_error;
  const OwnPath path(context, *request.actor, view);
  const Sight sight(view, context.budget, {.source_id = request.actor->id, .ignored = ignored});
  const auto check_from = [&](const OwnPath::Eye& eye) {
    const double distance = Distance(eye.position, claim);
    return ClaimCheck{distance,
                      distance <= allowed ? sight.Reach(eye.position, claim) : std::nullopt};
  };
  // A client predicts its own movement, so nearly every honest origin passes here.
  const ClaimCheck present = check_from(path.EyeNow());
  return present.origin ? present : check_from(path.EyeNearestTo(claim));
}

// A passenger's client may draw the vehicle at the rewind time, like any other actor, and itself on
// it. A driver's may have it anywhere since, which only a claim that is far off can show.
View ViewWithCarrierBehind(const Request& request, const View& view, const Vec3& claim,
                           bool is_far_off) {
  Viewpoint viewpoint = view.viewpoint();
  const OwnPath in_world(request.context, *request.actor, View(view.scene(), viewpoint, {}));
  viewpoint.own_us =
      is_far_off ? std::max(in_world.EyeNearestTo(claim).time_us, view.seen_us()) : view.seen_us();
  return View::Of(view.scene(), request.actor, viewpoint);
}

}  // namespace

std::optional<Refusal> FindEye(const FrameContext& context, const Actor& actor, Vec3& eye) {
  const std::optional<PosedBody> pose = context.scene.PoseAt(actor, context.clock.now_us);
  if (!pose) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "actor ", actor.id, " has no pose yet, and so no eye");
  }
  eye = context.scene.EyeOf(actor, *pose);
  return std::nullopt;
}

std::optional<Refusal> ChooseMuzzle(const Request& request, const std::optional<Vec3>& claim,
                                    std::span<const uint32_t> ignored, Muzzle& muzzle) {
  const FrameContext& context = request.context;
  const Actor& shooter = *request.actor;
  const double allowed = context.rules.fairness.max_origin_error;
  if (claim && allowed == 0) {
    muzzle.origin = *claim;
    return std::nullopt;
  }
  RETURN_IF_REFUSED(FindEye(context, shooter, muzzle.origin));
  if (!claim || *claim == muzzle.origin) return std::nullopt;

  ClaimCheck check = CheckClaim(request, muzzle.view, *claim, ignored);
  if (!muzzle.view.frames().empty()) {
    const bool is_too_far = check.distance > allowed;
    const View view = ViewWithCarrierBehind(request, muzzle.view, *claim, is_too_far);
    const ClaimCheck second = CheckClaim(request, view, *claim, ignored);
    // A muzzle is some way off the eye too, so a slightly better fit proves nothing.
    constexpr double kFarBetterFit = 0.1;
    if (second.origin && (is_too_far || second.distance < kFarBetterFit * check.distance)) {
      check = second;
      muzzle.view = view;
    }
  }
  if (check.distance > allowed) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "the origin is ", check.distance,
                  " from the shooter's eye, and max_origin_error is ", allowed);
  }
  if (!check.origin) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "a wall stands in the ", check.distance,
                  " between the shooter's eye and the origin");
  }
  muzzle.origin = *check.origin;
  muzzle.is_claimed = true;
  return std::nullopt;
}

}  // namespace hindsight
