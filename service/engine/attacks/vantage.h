// A claimed origin may lie round a corner from a shooter who is wholly in cover. Whatever a pellet
// would reach from there must also have a line to the shooter's own body, so that to shoot at
// someone is to show oneself to them.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "service/engine/attacks/discharge.h"
#include "service/engine/attacks/own_path.h"
#include "service/engine/attacks/pellets.h"

namespace hindsight {

// For one shot with a claimed origin, which must outlive it.
class Vantage {
 public:
  Vantage(FrameContext& context, const Discharge& shot);

  // Whether the body has a line to all that the pellet would reach on this path.
  bool Allows(const Pellet& pellet, const PelletPath& path, const PathContents& ahead);
  // Where any other pellet starts: the point of the body that is nearest to the claim.
  Vec3 OriginOnBody();

 private:
  using Points = absl::InlinedVector<Vec3, 12>;

  // Along the shooter's path, and the nearest to the claim first.
  const std::vector<PosedBody>& Poses();
  // Around a body as it is seen from `eye`.
  Points OutlineOf(const PosedBody& pose, const Vec3& eye);

  // Whether the claim has a line to an actor that the body has none to.
  bool GainsSightAlongArc(const ProjectileRules& kind, const PelletPath& aim);
  bool GainsSightOfAnyoneNear(const Vec3& from, const Vec3& to);
  bool GainsSightOf(const Actor& actor, const PosedBody& pose);

  // `target` may be null. A line may go through as much as `penetration` pays for.
  bool HasLineTo(const Vec3& point, const Actor* target, double penetration);
  bool IsOpen(const Vec3& from, const Vec3& to, const Actor* target, double penetration);

  FrameContext& context_;
  const Discharge& shot_;
  const WeaponRules& weapon_;
  const Actor& shooter_;
  const OwnPath path_;
  std::vector<PosedBody> poses_;
  // Those of whom the claim is known to gain no sight.
  absl::flat_hash_set<Slot> cleared_;
};

}  // namespace hindsight
