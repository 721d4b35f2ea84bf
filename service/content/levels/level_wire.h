#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "hindsight/v1/geometry.pb.h"
#include "service/engine/level/level.h"
#include "service/engine/rules/wire.h"

namespace hindsight {

// INVALID_ARGUMENT names the part at fault.
absl::StatusOr<std::shared_ptr<const Level>> BuildLevel(const v1::Level& wire);

// All but the heights, from a Level.Heightfield or a LevelImport.Heightmap.
template <typename Wire>
HeightGrid PlacementOfGrid(const Wire& wire) {
  return {.origin = FromWire(wire.origin()),
          .column_step = FromWire(wire.column_step()),
          .row_step = FromWire(wire.row_step()),
          .height_step = FromWire(wire.height_step()),
          .columns = wire.columns(),
          .flip_diagonals = wire.flip_diagonals()};
}

// A triangle of a terrain goes in as one of a mesh.
void AppendPrimitive(const Level& level, uint32_t primitive, v1::Level& wire);
// The message builds a level with the same hash.
void ToWire(const Level& level, v1::Level* wire);

// As in formats/packed_level.h.
std::string PackLevel(const Level& level);
absl::StatusOr<std::shared_ptr<const Level>> BuildPackedLevel(std::string_view packed,
                                                              uint64_t max_primitives = UINT32_MAX);

}  // namespace hindsight
