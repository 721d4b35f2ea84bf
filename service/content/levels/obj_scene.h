#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Reads the vertices, faces and material names of an OBJ file. An error names the line. Libraries
// for this format skip a vertex that they cannot parse, which shifts every later index.
absl::StatusOr<MeshScene> ReadObjScene(std::string bytes);

}  // namespace hindsight
