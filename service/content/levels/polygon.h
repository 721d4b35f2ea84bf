#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Cuts the faces of one file into triangles, the same way on every system.
class FaceCutter {
 public:
  // `corners` are three or more indices of the mesh's vertices, and `place` says where the face is
  // in the file. An error means that the file's faces have taken all the steps that they may.
  absl::Status Add(std::span<const uint32_t> corners, uint32_t material, IndexedMesh& mesh,
                   absl::FunctionRef<std::string()> place);

  // No triangles can match a face that crosses itself. It is covered all the same.
  void WarnOfCrossedFaces(MeshScene& scene) const;

 private:
  int64_t steps_left_ = 200'000'000;
  int64_t crossed_faces_ = 0;
  std::string first_crossed_place_;
};

}  // namespace hindsight
