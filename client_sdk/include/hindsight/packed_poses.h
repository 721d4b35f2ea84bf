#pragma once

#include "hindsight/v1/frame.pb.h"

namespace hindsight::sdk {

// Copies `frame` to `packed` with its poses in Frame.packed_poses, at 10 bytes a bone for 28.
// The two may be one frame. ClientOptions.pack_poses_units_per_meter has Submit do this.
//
// A point of a shape within 0.5 m of its bone then moves by less than a millimetre. A pose stays as
// floats if a bone is over 2 m from its root, if its root is over a kilometre from the first one's,
// if it sets an animation, a scale or hidden hitboxes, or if it is malformed, so that the service
// can say why.
void PackPoses(const v1::Frame& frame, double units_per_meter, v1::Frame& packed);

}  // namespace hindsight::sdk
