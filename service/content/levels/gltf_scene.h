#pragma once

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/gltf/gltf_file.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// The visible meshes of the default scene, its collision shapes, or both.
absl::StatusOr<MeshScene> ReadGltfScene(GltfFile& file, v1::LevelImport::Geometry geometry);

}  // namespace hindsight
