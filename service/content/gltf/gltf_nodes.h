// Where the nodes of a glTF file are.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/affine.h"
#include "service/content/gltf/gltf_accessor.h"

namespace hindsight {

struct PlacedNode {
  // An index of the file's nodes.
  int node = 0;
  // A position in the same list, or -1 for a root.
  int parent = -1;
  Affine placement;
};

// The nodes of the default scene, at rest and breadth first.
absl::StatusOr<std::vector<PlacedNode>> PlaceNodes(const tinygltf::Model& model);

// How many times a node's mesh is drawn: once, or as EXT_mesh_gpu_instancing says.
uint64_t StatedInstances(const GltfFile& file, int node);
// Where each of those is.
absl::StatusOr<std::vector<Affine>> PlaceInstances(GltfAccessors& accessors,
                                                   const PlacedNode& placed);

// For a message: its name in quotes, or its number.
std::string DescribeNode(const tinygltf::Model& model, int node);

}  // namespace hindsight
