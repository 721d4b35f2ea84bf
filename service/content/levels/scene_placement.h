#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/levels/mesh_scene.h"
#include "service/engine/level/level.h"

namespace hindsight {

// A level's settings, as they apply to one scene.
struct SceneSettings {
  // From the file's units and axes to the game's.
  Affine to_game;
  // By material. Nothing for one that is ignored.
  std::vector<std::optional<std::string>> surfaces;
};

// An error is a mistake in the settings.
absl::StatusOr<SceneSettings> ResolveSettings(const v1::LevelImport& import,
                                              const MeshScene& scene);

// An error is a fault of the mesh.
absl::StatusOr<LevelGeometry> PlaceScene(const MeshScene& scene, const SceneSettings& settings);

}  // namespace hindsight
