#include "tools/inspector/skins.h"

#include "absl/strings/ascii.h"
#include "service/base/status_macros.h"
#include "service/content/content_folder.h"
#include "tools/import/joint_names.h"
#include "tools/import/skinned_model.h"
#include "tools/report/little_endian.h"

namespace hindsight {
namespace {

absl::StatusOr<SkinnedModel> LoadModel(const std::filesystem::path& content,
                                       const std::string& name, const Character& recorded) {
  const ContentSources sources = ListCharacters(content / "characters");
  const auto source = sources.find(absl::AsciiStrToLower(name));
  if (source == sources.end()) return absl::NotFoundError("the --content folder does not have it");
  const std::filesystem::path& file = source->second.file;
  ASSIGN_OR_RETURN(const auto settings, LoadMeshSettings<v1::CharacterImport>(file));
  ASSIGN_OR_RETURN(CharacterScene scene, ReadCharacterScene(file, WithMeshes::kYes));
  ASSIGN_OR_RETURN(LoadedCharacter loaded,
                   AssembleCharacter(file, std::move(scene), ClipFilesOf(file), settings));
  if (loaded.character->hash() != recorded.hash()) {
    return absl::FailedPreconditionError("the --content folder has another version of it");
  }
  return SkinnedModel::Of(std::move(loaded));
}

// By joint: the rig's nearest bone at or above it, or else the root.
std::vector<int32_t> BonesOfJoints(const SkinnedModel& model, const Animator& animator) {
  std::vector<int32_t> bones(model.joints().size(), kRootBone);
  for (int32_t bone = 0; bone < std::ssize(animator.settings().bones); ++bone) {
    bones[animator.JointOf(bone)] = bone;
  }
  for (size_t joint = 0; joint < bones.size(); ++joint) {
    const int32_t parent = model.joints()[joint].parent;
    if (bones[joint] == kRootBone && parent >= 0) bones[joint] = bones[parent];
  }
  return bones;
}

// The engine knows only the rig's bones, so every other joint stays as it is at rest.
v1::Inspection::Skin SkinOnBones(const SkinnedModel& model, const Animator& animator) {
  const std::vector<int32_t> bones = BonesOfJoints(model, animator);
  const SkeletonPose rest = model.PoseAt({});
  v1::Inspection::Skin skin;
  for (const std::vector<Influence>& vertex : model.vertices()) {
    AppendNumbers<uint32_t>({vertex.size()}, *skin.mutable_influence_counts());
    for (const auto& [joint, weight, position] : vertex) {
      const int32_t bone = bones[joint];
      const Transform space = bone == kRootBone ? Transform{} : rest.bones[animator.JointOf(bone)];
      AppendNumbers<float>({static_cast<float>(bone - kRootBone), weight},
                           *skin.mutable_influences());
      AppendPoint(space.ToLocal(rest.matrices[joint].ToParent(position)),
                  *skin.mutable_influences());
    }
  }
  for (const auto& [a, b, c] : model.triangles()) {
    AppendNumbers<uint32_t>({a, b, c}, *skin.mutable_triangles());
  }
  return skin;
}

}  // namespace

void AddSkins(const Rules& rules, const std::filesystem::path& content,
              v1::Inspection& inspection) {
  for (Index index = 0; index < rules.rigs.size(); ++index) {
    const RigRules& rig = *rules.rigs[index];
    if (!rig.character || rig.body.animator() == nullptr) continue;
    const std::string& name = rules.source.rigs(index).character();
    const absl::StatusOr<SkinnedModel> model = LoadModel(content, name, *rig.character->character);
    if (!model.ok()) {
      inspection.add_warnings(
          absl::StrCat("the mesh of ", Quoted(name), " is not drawn: ", model.status().message()));
      continue;
    }
    v1::Inspection::Skin& skin = *inspection.add_skins();
    skin = SkinOnBones(*model, *rig.body.animator());
    skin.set_rig(index);
  }
}

std::optional<bool> IsLeftHanded(const Scene& scene, int64_t time_us) {
  constexpr double kClearMeters = 0.2;
  for (const Actor& actor : scene.actors().all()) {
    const std::optional<PosedBody> pose =
        actor.is_free() ? std::nullopt : scene.PoseAt(actor, time_us);
    if (!pose || !actor.alive() || ArchetypeOf(scene.rules(), actor).obstacle) continue;
    const Vec3 left = Cross(scene.rules().up, scene.FacingOf(actor, *pose));
    double leftward = 0;
    int unpaired = 0;
    pose->ForEachHitbox([&](const PosedHitbox& hitbox) {
      const BodySide side = MeaningOfName(HitboxOf(scene.rules(), actor, hitbox.index).name).side;
      if (side == BodySide::kMiddle) return;
      const int sign = side == BodySide::kLeft ? 1 : -1;
      leftward += sign * Dot(CenterOf(hitbox.shape) - pose->root().position, left);
      unpaired += sign;
    });
    const bool is_clear =
        unpaired == 0 && std::abs(leftward) > kClearMeters * scene.rules().units_per_meter;
    if (is_clear) return leftward < 0;
  }
  return std::nullopt;
}

}  // namespace hindsight
