#include "service/engine/attacks/origins.h"

#include "service/engine/attacks/own_path.h"
#include "service/engine/attacks/sight.h"

namespace hindsight {

std::optional<Refusal> FindEye(const FrameContext& context, const Actor& actor, Vec3& eye) {
  const std::optional<PosedBody> pose = context.scene.PoseAt(actor, context.clock.now_us);
  if (!pose) {
    return Refuse(v1::OUTCOME_BAD_ORIGIN, "actor ", actor.id, " has no pose yet, and so no eye");
  }
  eye = context.scene.EyeOf(actor, *pose);
  return std::nullopt;
}

std::optional<Refusal> ChooseMuzzle(FrameContext& context, const Actor& shooter, const View& view,
                                    const std::optional<Vec3>& claim, const TargetFilter& cover,
                                    Muzzle& muzzle) {
  const double allowed = context.rules.fairness.max_origin_error;
  if (claim && allowed == 0) {
    muzzle.origin = *claim;
    return std::nullopt;
  }
  Vec3 eye;
  RETURN_IF_REFUSED(FindEye(context, shooter, eye));
  if (!claim || *claim == eye) {
    muzzle.origin = eye;
    return std::nullopt;
  }

  const Sight sight(view, context.budget, cover);
  // A client predicts its own movement, so nearly every honest origin passes here.
  std::optional<Vec3> seen;
  if (Distance(eye, *claim) <= allowed) seen = sight.Reach(eye, *claim);
  if (!seen) {
    const Vec3 nearest = OwnPath(context, shooter, view).EyeNearestTo(*claim).position;
    const double distance = Distance(nearest, *claim);
    if (distance > allowed) {
      const bool rides = context.scene.CarrierOf(shooter, context.clock.now_us) != nullptr;
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "the origin is ", distance,
                    " from the shooter's eye, and max_origin_error is ", allowed,
                    rides ? "; a rider's must be given for its carrier's pose in this frame" : "");
    }
    seen = sight.Reach(nearest, *claim);
    if (!seen) {
      return Refuse(v1::OUTCOME_BAD_ORIGIN, "a wall stands in the ", distance,
                    " between the shooter's eye and the origin");
    }
  }
  muzzle = {*seen, /*is_claimed=*/true};
  return std::nullopt;
}

}  // namespace hindsight
