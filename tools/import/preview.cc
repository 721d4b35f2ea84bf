#include "tools/import/preview.h"

#include <map>

#include "tools/report/little_endian.h"

namespace hindsight {
namespace {

constexpr double kFramesPerSecond = 30;
// Past this, clips get fewer frames, so that a browser can still open the page.
constexpr double kMostFloatsInClips = 12e6;

// Returns the joints that move it, in the order that it numbers them.
std::vector<int32_t> AddMesh(const SkinnedModel& model, v1::CharacterPreview& preview) {
  std::vector<int32_t> joints;
  std::map<int32_t, size_t> places;
  for (const std::vector<Influence>& vertex : model.vertices()) {
    AppendNumbers<uint32_t>({vertex.size()}, *preview.mutable_influence_counts());
    for (const Influence& influence : vertex) {
      const auto [place, is_new] = places.try_emplace(influence.joint, joints.size());
      if (is_new) joints.push_back(influence.joint);
      AppendNumbers<float>({static_cast<float>(place->second), influence.weight},
                           *preview.mutable_influences());
      AppendPoint(influence.position, *preview.mutable_influences());
    }
  }
  for (const auto& [a, b, c] : model.triangles()) {
    AppendNumbers<uint32_t>({a, b, c}, *preview.mutable_triangles());
  }
  preview.set_joint_count(joints.size());
  return joints;
}

void AddFrame(const SkeletonPose& pose, std::span<const int32_t> joints, const Animator& animator,
              v1::CharacterPreview::Clip& clip) {
  for (const int32_t joint : joints) {
    for (const Vec3& axis : pose.matrices[joint].axes) AppendPoint(axis, *clip.mutable_joints());
    AppendPoint(pose.matrices[joint].position, *clip.mutable_joints());
  }
  for (const Animator::Bone& bone : animator.settings().bones) {
    const auto& [position, q] = pose.bones[bone.joint];
    AppendPoint(position, *clip.mutable_bones());
    AppendNumbers<float>({q.x, q.y, q.z, q.w}, *clip.mutable_bones());
  }
  clip.set_frame_count(clip.frame_count() + 1);
}

}  // namespace

void AddMeshAndClips(const SkinnedModel& model, const Animator& animator,
                     v1::CharacterPreview& preview) {
  const std::vector<int32_t> joints = AddMesh(model, preview);
  AddFrame(model.PoseAt({}), joints, animator, *preview.add_clips());
  const std::vector<Clip>& clips = model.character().clips();
  const auto floats_per_frame =
      static_cast<double>(12 * joints.size() + 7 * animator.settings().bones.size());
  double seconds = 0;
  for (const Clip& clip : clips) seconds += clip.duration();
  const double rate = std::min(kFramesPerSecond, kMostFloatsInClips / floats_per_frame / seconds);
  for (int32_t index = 0; index < std::ssize(clips); ++index) {
    v1::CharacterPreview::Clip& clip = *preview.add_clips();
    clip.set_name(clips[index].name());
    clip.set_duration(clips[index].duration());
    const int steps = std::max(static_cast<int>(std::lround(clip.duration() * rate)), 1);
    for (int step = 0; step <= steps; ++step) {
      AddFrame(model.PoseAt({index, clip.duration() * step / steps}), joints, animator, clip);
    }
  }
}

}  // namespace hindsight
