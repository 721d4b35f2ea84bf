#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "service/content/affine.h"
#include "service/content/fbx/fbx_file.h"

namespace hindsight {

struct PlacedFbxModel {
  const FbxObject* model = nullptr;
  // Of its meshes.
  Affine placement;
};

// Every model of the scene, at rest. Levels' hashes depend on the order: see levels/mesh_scene.h.
// It is breadth first, as if each step of a transform that is not plain were a node of its own.
absl::StatusOr<std::vector<PlacedFbxModel>> PlaceFbxModels(FbxFile& file);

}  // namespace hindsight
