// Whom a blade, or a reach and an arc, meets over a span of time.
#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

struct Swing {
  Index weapon = kNone;
  Credit credit;
  // In the attacker's own poses. Targets are taken `lag_us` earlier, as the attacker saw them.
  int64_t from_us = 0;
  int64_t to_us = 0;
  // An arc is tested at fixed steps either side of this, so the tick rate does not matter.
  int64_t grid_us = 0;
  int64_t lag_us = 0;
  // The middle of an arc. Zero: the way the attacker faces.
  Vec3 aim;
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
