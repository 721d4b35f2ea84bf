#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "hindsight/v1/geometry.pb.h"
#include "service/engine/level/level.h"

namespace hindsight {

// INVALID_ARGUMENT names the block or mesh at fault.
absl::StatusOr<std::shared_ptr<const Level>> BuildLevel(const v1::Level& wire);

// Appending every primitive in order gives a message that builds a level with the same hash.
void AppendPrimitive(const Level& level, uint32_t primitive, v1::Level& wire);
void ToWire(const Level& level, v1::Level* wire);

// As in formats/packed_level.h.
std::string PackLevel(const Level& level);
absl::StatusOr<std::shared_ptr<const Level>> BuildPackedLevel(std::string_view packed,
                                                              uint64_t max_primitives = UINT32_MAX);

}  // namespace hindsight
