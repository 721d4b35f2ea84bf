#pragma once

#include <string>
#include <vector>

#include "service/content/characters/character_file.h"
#include "service/engine/animation/poser.h"

namespace hindsight {

// A clip at one time.
struct ClipTime {
  static constexpr int32_t kRest = -1;

  int32_t clip = kRest;
  double seconds = 0;
};

// Every joint, in the root's space.
struct SkeletonPose {
  // With scale, as the mesh needs.
  std::vector<Affine> matrices;
  // Without, as hitboxes do.
  std::vector<Transform> bones;
};

// A character's meshes as one, posed by the service's own animation.
class SkinnedModel {
 public:
  // It leaves out the meshes that the settings ignore.
  static absl::StatusOr<SkinnedModel> Of(LoadedCharacter loaded);

  const Character& character() const { return animator_->character(); }
  const std::vector<Joint>& joints() const { return character().joints(); }
  const std::vector<std::vector<Influence>>& vertices() const { return vertices_; }
  const std::vector<std::array<uint32_t, 3>>& triangles() const { return triangles_; }
  // As its file states it.
  const Vec3& up() const { return up_; }
  // From the file's space to the game's.
  const Affine& to_game() const { return to_game_; }

  // The joint that moves a triangle most.
  int32_t JointOfTriangle(size_t triangle) const { return triangle_joints_[triangle]; }

  SkeletonPose PoseAt(const ClipTime& time) const;
  std::vector<Vec3> Skin(const SkeletonPose& pose) const;

  // Spread over every clip. Another `offset`, from 0 to 1, gives other times.
  std::vector<ClipTime> SpreadOfTimes(size_t count, double offset) const;

 private:
  void Add(SkinMesh mesh);

  std::shared_ptr<const Animator> animator_;
  std::vector<std::vector<Influence>> vertices_;
  std::vector<std::array<uint32_t, 3>> triangles_;
  std::vector<int32_t> triangle_joints_;
  Vec3 up_;
  Affine to_game_;
};

// The step of a sequence that fills 0 to 1 evenly, however many are taken.
inline constexpr double kGoldenStep = 0.6180339887498949;

}  // namespace hindsight
