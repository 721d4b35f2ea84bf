// A character as a file has it, whatever the file's format.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "hindsight/v1/character.pb.h"
#include "service/content/affine.h"
#include "service/engine/animation/character.h"

namespace hindsight {

struct SceneTrack {
  // The numbers in one value.
  int width() const { return path == v1::Character::Track::PATH_ROTATION ? 4 : 3; }

  int32_t joint = 0;
  v1::Character::Track::Path path = v1::Character::Track::PATH_UNSPECIFIED;
  v1::Character::Track::Interpolation interpolation =
      v1::Character::Track::INTERPOLATION_UNSPECIFIED;
  std::vector<float> times;
  std::vector<float> values;
};

struct SceneClip {
  std::string name;
  float duration = 0;
  std::vector<SceneTrack> tracks;
};

// A vertex is the weighted sum of its influences.
struct Influence {
  int32_t joint = 0;
  float weight = 1;
  // Of the vertex, in that joint's space.
  Vec3 position;
};

struct SkinMesh {
  // Its node's.
  std::string name;
  // Otherwise it is fixed to its node, as a helmet or a sword is.
  bool is_skinned = false;
  // By vertex. Each has at least one.
  std::vector<std::vector<Influence>> vertices;
  // Three for each triangle.
  std::vector<uint32_t> indices;
};

// A server has no use for the meshes.
enum class WithMeshes : bool { kNo, kYes };

struct CharacterScene {
  // Every node, depth first.
  std::vector<Joint> joints;
  // By joint: whether the file calls it one.
  std::vector<bool> is_skin_joint;
  std::vector<SceneClip> clips;
  std::vector<SkinMesh> meshes;
  // These two are as the file states them. ConvertScene changes only the second.
  double meters_per_unit = 1;
  Vec3 up{0, 1, 0};
};

// Stops a reader early, since a small file can use the same numbers any number of times.
class SceneLimits {
 public:
  static absl::Status CheckJoints(size_t count);
  absl::Status CountTrack(size_t numbers);
  absl::Status CountMesh(size_t influences_and_triangles);

 private:
  size_t track_numbers_ = 0;
  size_t mesh_items_ = 0;
};

// Makes the weights add up to 1, and leaves out those of 0. False if none is left.
bool NormalizeWeights(std::vector<Influence>& influences);

// Gives each joint and clip a name of its own, in any letter case. A skin's joints choose first.
void MakeNamesUnique(CharacterScene& scene);

}  // namespace hindsight
