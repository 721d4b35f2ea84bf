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

// Null for a model at the top of the scene.
const FbxObject* FirstParent(const FbxObject& model);

// Those linked to the root, and then those linked to nothing.
std::vector<const FbxObject*> TopModels(const FbxFile& file);

// Every model of the scene, at rest. Levels' hashes depend on the order: see levels/mesh_scene.h.
// It is breadth first, as if each step of a transform that is not plain were a node of its own.
absl::StatusOr<std::vector<PlacedFbxModel>> PlaceFbxModels(FbxFile& file);

}  // namespace hindsight
