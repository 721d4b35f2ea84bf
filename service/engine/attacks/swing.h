// Whom a blade, or a reach and an arc, meets over a span of time.
#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/state/frame_context.h"
#include "service/engine/state/view.h"

namespace hindsight {

// The way that an action was pointed.
struct Aim {
  // As in ActionRun.
  Vec3 direction;
  uint32_t carrier_id = 0;
  Vec3 in_carrier;

  static Aim Of(const ActionRun& run) { return {run.aim, run.aim_carrier_id, run.aim_in_carrier}; }

  // It turns with the carrier. With no direction, it is the way that the actor faces.
  Vec3 At(const Scene& scene, const Actor& actor, const PosedBody& pose, int64_t time_us) const;
};

struct Swing {
  Index weapon = kNone;
  Credit credit;
  // In the attacker's own poses. Targets are taken `lag_us` earlier, as the attacker saw them.
  int64_t from_us = 0;
  int64_t to_us = 0;
  // An arc is tested at fixed steps either side of this, so the tick rate does not matter.
  int64_t grid_us = 0;
  int64_t lag_us = 0;
  DrawnSpan drawn;
  Aim aim;

  // At one of the attacker's own times.
  View ViewAt(const Scene& scene, int64_t time_us) const {
    return View::Of(scene, scene.actors().Find(credit), {time_us - lag_us, time_us, drawn});
  }
};

struct BladeContact {
  int64_t time_us = 0;
  Slot slot = 0;
  uint32_t hitbox = 0;
  Vec3 point;
  Vec3 normal;
  // From the attacker toward the victim.
  Vec3 direction;
  Vec3 eye;
};

using BladeContacts = absl::InlinedVector<BladeContact, 4>;

// Each life's first contact that the attacker's eye can see, earliest first. The lives whose
// serials are in `victims` are left out.
BladeContacts FindContacts(FrameContext& context, const Swing& swing,
                           std::span<const uint64_t> victims);

}  // namespace hindsight
