#include "service/content/characters/scene_conversion.h"

namespace hindsight {
namespace {

// A map that only swaps and flips axes, and scales evenly.
class AxisChange {
 public:
  explicit AxisChange(const Affine& to_game) : to_game_(to_game), size_(MaxAbs(to_game.axes[0])) {}

  Vec3 OfPoint(const Vec3& v) const { return to_game_.Direction(v); }
  // A mirror reverses the sense of a rotation.
  Vec3 OfRotationAxis(const Vec3& v) const { return Turned(v, to_game_.is_mirror() ? -1 : 1); }
  Vec3 OfScale(const Vec3& v) const {
    return Abs(Turned({1, 0, 0})) * v.x + Abs(Turned({0, 1, 0})) * v.y +
           Abs(Turned({0, 0, 1})) * v.z;
  }
  Vec3 OfKey(v1::Character::Track::Path path, const Vec3& v) const {
    if (path == v1::Character::Track::PATH_TRANSLATION) return OfPoint(v);
    return path == v1::Character::Track::PATH_ROTATION ? OfRotationAxis(v) : OfScale(v);
  }

 private:
  Vec3 Turned(const Vec3& v, double sign = 1) const { return OfPoint(v) / size_ * sign; }

  Affine to_game_;
  double size_;
};

}  // namespace

void ConvertScene(const Affine& to_game, CharacterScene& scene) {
  const AxisChange change(to_game);
  scene.up = UnitVector(change.OfPoint(scene.up)).value_or(scene.up);
  for (Joint& joint : scene.joints) {
    const Quat& q = joint.rotation;
    const Vec3 axis = change.OfRotationAxis({q.x, q.y, q.z});
    joint.translation = change.OfPoint(joint.translation);
    joint.rotation = {axis.x, axis.y, axis.z, q.w};
    joint.scale = change.OfScale(joint.scale);
  }
  for (SceneClip& clip : scene.clips) {
    for (SceneTrack& track : clip.tracks) {
      for (size_t i = 0; i + 3 <= track.values.size(); i += track.width()) {
        float* const key = &track.values[i];
        const Vec3 changed = change.OfKey(track.path, {key[0], key[1], key[2]});
        for (int axis = 0; axis < 3; ++axis) key[axis] = static_cast<float>(changed[axis]);
      }
    }
  }
  for (SkinMesh& mesh : scene.meshes) {
    for (std::vector<Influence>& vertex : mesh.vertices) {
      for (Influence& influence : vertex) influence.position = change.OfPoint(influence.position);
    }
  }
}

}  // namespace hindsight
