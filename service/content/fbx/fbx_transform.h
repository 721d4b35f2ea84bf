// Where an FBX model is. Its transform is a chain of steps, listed here from its parent inwards:
//
//   translation, rotation offset, rotation pivot, pre-rotation, rotation, inverse post-rotation,
//   inverse rotation pivot, scaling offset, scaling pivot, scaling, inverse scaling pivot
//
// A geometric translation, rotation and scaling then move its meshes, but not its children.
//
// Levels' hashes depend on the rounding: see levels/mesh_scene.h. Each step is worked out in
// floats, and one that is within about 0.0003 of doing nothing is left out. A chain of only
// translation, rotation and scaling is multiplied in floats, and any other in doubles.
#pragma once

#include <vector>

#include "service/content/affine.h"
#include "service/content/fbx/fbx_file.h"

namespace hindsight {

// A model's properties, with those that do nearly nothing made to do nothing.
struct FbxModelProperties {
  explicit FbxModelProperties(const FbxObject& model);

  FbxVector translation, rotation, scaling;
  FbxVector rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
  FbxVector geometric_translation, geometric_rotation, geometric_scaling;
  FbxVector pre_rotation = {};
  FbxVector post_rotation = {};
  // The axes in the order that `rotation` turns about them.
  std::array<int, 3> order = {0, 1, 2};
  bool has_pivots = false;
};

struct FbxStep {
  Affine transform;
  // The last entry of its 4 x 4 matrix. An inverse rotation's can be a rounding error off 1.
  double w = 1;
};

struct FbxTransform {
  // How the parent's scale applies, numbered as in the file.
  enum class Inheritance : uint8_t { kAlongOwnAxes, kAlongParentAxes, kNotAtAll };

  std::vector<FbxStep> steps;
  std::vector<FbxStep> geometric_steps;
  // In the order that they apply. Empty too if the geometric scaling is flat.
  std::vector<FbxStep> inverse_geometric_steps;
  // Whether it has only a translation, a rotation and a scaling, which are then one step.
  bool is_plain = true;
  // Whether it has a pivot, an offset or a geometric step of any size that matters.
  bool has_pivots = false;

  Inheritance inheritance = Inheritance::kAlongParentAxes;
  // All of its rotations together.
  Affine rotation;
  Vec3 scale = Splat(1);
};

FbxTransform ReadFbxTransform(const FbxObject& object);

// The defaults are the root's.
struct FbxPlacement {
  Affine of_meshes;
  Affine of_children;

  // For children that inherit scale in other ways: its axes without its scale, that scale, and the
  // scale that a child keeps if it ignores this model's.
  Affine unscaled;
  Vec3 scale = Splat(1);
  Vec3 inherited_scale = Splat(1);
};

FbxPlacement PlaceFbxModel(const FbxTransform& transform, const FbxPlacement& parent);

// Whether two values of a property are too close to tell apart.
bool AreFbxVectorsClose(const FbxVector& a, const FbxVector& b);

}  // namespace hindsight
