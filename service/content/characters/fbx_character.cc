#include "service/content/characters/fbx_character.h"

#include "service/base/quoted.h"
#include "service/base/status_macros.h"
#include "service/content/characters/fbx_clips.h"
#include "service/content/fbx/fbx_models.h"
#include "service/content/fbx/fbx_transform.h"

namespace hindsight {
namespace {

class FbxCharacterReader {
 public:
  explicit FbxCharacterReader(FbxFile& file) : file_(file) {}

  absl::StatusOr<CharacterScene> Read(WithMeshes with_meshes) {
    for (const FbxObject* model : TopModels(file_)) {
      RETURN_IF_ERROR(AddJoints(*model, Joint::kNoParent));
    }
    RETURN_IF_ERROR(ReadFbxRestPose(models_, scene_));
    RETURN_IF_ERROR(ReadFbxClips(file_, models_, scene_));
    constexpr double kCentimetresPerMeter = 100;
    const float centimetres = file_.Setting("UnitScaleFactor", 1);
    scene_.meters_per_unit = (centimetres > 0 ? centimetres : 1) / kCentimetresPerMeter;
    if (file_.Setting("UpAxis", 1) == 2) scene_.up = {0, 0, 1};
    for (int32_t joint = 0; with_meshes == WithMeshes::kYes && joint < std::ssize(models_);
         ++joint) {
      for (const FbxObject* geometry : models_[joint]->Linked("Geometry")) {
        const absl::Status added =
            geometry->subtype() == "Mesh" ? AddMesh(*geometry, joint) : absl::OkStatus();
        if (added.ok()) continue;
        return absl::InvalidArgumentError(
            absl::StrCat("the model ", Quoted(models_[joint]->name()), ": ", added.message()));
      }
    }
    return std::move(scene_);
  }

 private:
  absl::Status AddJoints(const FbxObject& model, int32_t parent) {
    RETURN_IF_ERROR(SceneLimits::CheckJoints(models_.size() + 1));
    const auto joint = static_cast<int32_t>(models_.size());
    joints_by_model_[&model] = joint;
    models_.push_back(&model);
    scene_.joints.push_back({model.name(), parent});
    scene_.is_skin_joint.push_back(model.subtype() != "Mesh");
    for (const FbxObject* child : model.Linked("Model")) {
      if (FirstParent(*child) == &model) RETURN_IF_ERROR(AddJoints(*child, joint));
    }
    return absl::OkStatus();
  }

  // `positions` are in the space of the mesh's model.
  absl::Status AddInfluences(const FbxObject& cluster, std::span<const Vec3> positions,
                             SkinMesh& mesh) {
    constexpr size_t kMatrixSize = 16;
    const std::vector<const FbxObject*> bones = cluster.Linked("Model");
    ASSIGN_OR_RETURN(const auto indices, file_.Array<int32_t>(cluster.record(), "Indexes"));
    ASSIGN_OR_RETURN(const auto weights, file_.Array<float>(cluster.record(), "Weights"));
    ASSIGN_OR_RETURN(const auto matrix, file_.Array<float>(cluster.record(), "Transform"));
    RETURN_IF_ERROR(limits_.CountMesh(1 + indices.size()));
    if (indices.empty() || bones.empty() || !joints_by_model_.contains(bones.front())) {
      return absl::OkStatus();
    }
    const auto is_missing = [&](int32_t index) {
      return index < 0 || index >= std::ssize(positions);
    };
    if (weights.size() != indices.size() || matrix.size() != kMatrixSize ||
        std::ranges::any_of(indices, is_missing)) {
      return absl::InvalidArgumentError("its skin does not match its vertices");
    }
    // Whatever its name says, the file's Transform goes from the model's space to the bone's.
    const Affine to_bone = AffineOfColumns(matrix.data());
    for (size_t i = 0; i < indices.size(); ++i) {
      mesh.vertices[indices[i]].push_back({joints_by_model_.at(bones.front()), weights[i],
                                           to_bone.ToParent(positions[indices[i]])});
    }
    mesh.is_skinned = true;
    return absl::OkStatus();
  }

  // As fans, which is near enough for a silhouette.
  absl::Status AddTriangles(const FbxRecord& geometry, SkinMesh& mesh) {
    ASSIGN_OR_RETURN(const auto indices, file_.Array<int32_t>(geometry, "PolygonVertexIndex"));
    RETURN_IF_ERROR(limits_.CountMesh(indices.size()));
    std::vector<uint32_t> corners;
    for (const int32_t index : indices) {
      // A face's last index has its bits flipped.
      corners.push_back(index < 0 ? ~index : index);
      if (corners.back() >= mesh.vertices.size()) {
        return absl::InvalidArgumentError("a face uses a vertex that it does not have");
      }
      if (corners.size() >= 3) {
        mesh.indices.insert(mesh.indices.end(),
                            {corners.front(), corners[corners.size() - 2], corners.back()});
      }
      if (index < 0) corners.clear();
    }
    return absl::OkStatus();
  }

  absl::Status AddMesh(const FbxObject& geometry, int32_t joint) {
    ASSIGN_OR_RETURN(const auto numbers, file_.Array<float>(geometry.record(), "Vertices"));
    RETURN_IF_ERROR(limits_.CountMesh(1 + numbers.size() / 3));
    Affine to_model;
    for (const FbxStep& step : ReadFbxTransform(*models_[joint]).geometric_steps) {
      to_model = to_model * step.transform;
    }
    std::vector<Vec3> positions(numbers.size() / 3);
    for (size_t i = 0; i < positions.size(); ++i) {
      positions[i] = to_model.ToParent(PointAt(numbers, i));
    }
    SkinMesh mesh{models_[joint]->name()};
    mesh.vertices.resize(positions.size());
    RETURN_IF_ERROR(AddTriangles(geometry.record(), mesh));
    for (const FbxObject* deformer : geometry.Linked("Deformer")) {
      RETURN_IF_ERROR(limits_.CountMesh(1 + deformer->links().size()));
      if (mesh.is_skinned) break;
      for (const FbxObject* part : deformer->Linked("Deformer")) {
        if (part->subtype() == "Cluster") RETURN_IF_ERROR(AddInfluences(*part, positions, mesh));
      }
    }
    for (size_t i = 0; i < positions.size(); ++i) {
      if (!NormalizeWeights(mesh.vertices[i])) mesh.vertices[i] = {{joint, 1, positions[i]}};
    }
    if (!mesh.indices.empty()) scene_.meshes.push_back(std::move(mesh));
    return absl::OkStatus();
  }

  FbxFile& file_;
  // By joint.
  std::vector<const FbxObject*> models_;
  absl::flat_hash_map<const FbxObject*, int32_t> joints_by_model_;
  SceneLimits limits_;
  CharacterScene scene_;
};

}  // namespace

absl::StatusOr<CharacterScene> ReadFbxCharacter(std::string bytes, WithMeshes with_meshes) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FbxFile> file, FbxFile::Parse(std::move(bytes)));
  return FbxCharacterReader(*file).Read(with_meshes);
}

}  // namespace hindsight
