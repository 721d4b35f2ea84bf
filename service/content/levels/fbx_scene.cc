#include "service/content/levels/fbx_scene.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "service/base/status_macros.h"
#include "service/content/fbx/fbx_models.h"
#include "service/content/levels/polygon.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// A slot is a place in a model's list of materials. Models that share a mesh each have a list.
constexpr int32_t kNoSlot = -1;

struct FaceSlots {
  std::vector<int32_t> by_face;
  // For the faces past those.
  int32_t otherwise = kNoSlot;

  int32_t Of(size_t face) const { return face < by_face.size() ? by_face[face] : otherwise; }
};

// From the first layer that gives any face a material.
absl::StatusOr<FaceSlots> ReadFaceSlots(FbxFile& file, const FbxRecord& mesh) {
  absl::flat_hash_map<std::optional<int64_t>, const FbxRecord*> untried;
  for (const FbxRecord& element : mesh.Children("LayerElementMaterial")) {
    untried.try_emplace(element.Integer(0), &element);
  }
  for (const FbxRecord& layer : mesh.Children("Layer")) {
    for (const FbxRecord& reference : layer.Children("LayerElement")) {
      if (reference.Child("Type").Text(0) != "LayerElementMaterial") continue;
      const auto entry = untried.extract(reference.Child("TypedIndex").Integer(0));
      if (entry.empty()) continue;
      const FbxRecord& element = *entry.mapped();
      ASSIGN_OR_RETURN(std::vector<int32_t> slots, file.Array<int32_t>(element, "Materials"));
      if (std::ranges::all_of(slots, [](int32_t slot) { return slot < 0; })) continue;
      if (element.Child("MappingInformationType").Text(0) == "AllSame") {
        return FaceSlots{.otherwise = slots.front()};
      }
      return FaceSlots{.by_face = std::move(slots), .otherwise = 0};
    }
  }
  return FaceSlots{};
}

absl::StatusOr<std::vector<Vertex>> ReadFbxVertices(FbxFile& file, const FbxRecord& owner) {
  ASSIGN_OR_RETURN(const std::vector<float> numbers, file.Array<float>(owner, "Vertices"));
  if (numbers.size() % 3 != 0) return absl::InvalidArgumentError("a vertex needs three numbers");
  std::vector<Vertex> vertices;
  vertices.reserve(numbers.size() / 3);
  for (size_t i = 0; i < numbers.size(); i += 3) {
    vertices.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
  return vertices;
}

absl::Status NoSuchVertex(int64_t index, size_t count) {
  return absl::InvalidArgumentError(
      absl::StrCat("it uses vertex ", index, ", but has ", count, " vertices"));
}

absl::Status ApplyBlendShape(FbxFile& file, const FbxRecord& shape, float percent,
                             IndexedMesh& mesh) {
  if (percent == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<int32_t> indices, file.Array<int32_t>(shape, "Indexes"));
  ASSIGN_OR_RETURN(const std::vector<Vertex> offsets, ReadFbxVertices(file, shape));
  if (offsets.size() != indices.size()) {
    return absl::InvalidArgumentError("a blend shape is damaged");
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] < 0 || indices[i] >= std::ssize(mesh.vertices)) {
      return NoSuchVertex(indices[i], mesh.vertices.size());
    }
    Vertex& vertex = mesh.vertices[indices[i]];
    for (int axis = 0; axis < 3; ++axis) vertex[axis] += percent / 100 * offsets[i][axis];
  }
  return absl::OkStatus();
}

bool IsBoneWithWeights(const FbxObject& part) {
  if (part.subtype() != "Cluster" || part.Linked("Model").empty()) return false;
  return part.record().Child("Indexes").Value<FbxArray>(0).value_or(FbxArray{}).count > 0;
}

class FbxSceneReader {
 public:
  explicit FbxSceneReader(FbxFile& file) : file_(file) {}

  absl::StatusOr<MeshScene> Read() {
    ASSIGN_OR_RETURN(const std::vector<PlacedFbxModel> models, PlaceFbxModels(file_));
    for (const PlacedFbxModel& placed : models) {
      const std::vector<const FbxObject*> materials = placed.model->Linked("Material");
      for (const FbxObject* geometry : placed.model->Linked("Geometry")) {
        const absl::Status added = AddGeometry(*geometry, placed, materials);
        if (added.ok()) continue;
        return absl::InvalidArgumentError(
            absl::StrCat("the model ", Quoted(placed.model->name()), ": ", added.message()));
      }
    }
    cutter_.WarnOfCrossedFaces(scene_);
    return std::move(scene_);
  }

 private:
  struct Mesh {
    uint32_t index = 0;
    // By the `material` of its faces.
    std::vector<int32_t> slots;
    bool is_skinned = false;
  };

  absl::Status AddGeometry(const FbxObject& geometry, const PlacedFbxModel& placed,
                           const std::vector<const FbxObject*>& materials) {
    if (geometry.subtype() == "Line" || geometry.subtype() == "NurbsCurve") return absl::OkStatus();
    if (geometry.subtype() != "Mesh") {
      return absl::InvalidArgumentError("a curved surface cannot be read; export it as polygons");
    }
    if (!meshes_.contains(&geometry)) {
      ASSIGN_OR_RETURN(meshes_[&geometry], ReadMesh(geometry, *placed.model));
    }
    const Mesh& mesh = meshes_.at(&geometry);
    placed_triangles_ += scene_.meshes[mesh.index].faces.size();
    RETURN_IF_ERROR(CheckPrimitiveCount(placed_triangles_));

    MeshScene::Instance instance{placed.placement, mesh.index};
    for (const int32_t slot : mesh.slots) {
      const bool is_filled = slot >= 0 && slot < std::ssize(materials);
      instance.materials.push_back(MaterialIndex(is_filled ? materials[slot] : nullptr));
    }
    if (!mesh.is_skinned) {
      scene_.instances.push_back(std::move(instance));
      return absl::OkStatus();
    }
    for (const uint32_t material : instance.materials) {
      if (skinned_materials_.insert(material).second) {
        scene_.skins.push_back({placed.model->name(), material});
      }
    }
    return absl::OkStatus();
  }

  uint32_t MaterialIndex(const FbxObject* material) {
    const auto [entry, is_new] = material_indices_.try_emplace(material, scene_.materials.size());
    if (is_new) {
      scene_.materials.push_back(material != nullptr ? MaterialName(material->name()) : "");
    }
    return entry->second;
  }

  absl::StatusOr<Mesh> ReadMesh(const FbxObject& geometry, const FbxObject& model) {
    Mesh mesh{.index = static_cast<uint32_t>(scene_.meshes.size())};
    IndexedMesh& triangles = scene_.meshes.emplace_back();
    ASSIGN_OR_RETURN(triangles.vertices, ReadFbxVertices(file_, geometry.record()));
    // FBX 2011 keeps blend shapes inside the mesh.
    for (const FbxRecord& shape : geometry.record().Children("Shape")) {
      RETURN_IF_ERROR(ApplyBlendShape(file_, shape, geometry.Number(shape.Text(0), 0), triangles));
    }
    ASSIGN_OR_RETURN(const auto deformers, LinkedParts(geometry, "Deformer"));
    for (const FbxObject* deformer : deformers) {
      ASSIGN_OR_RETURN(const auto parts, LinkedParts(*deformer, "Deformer"));
      for (const FbxObject* part : parts) {
        if (IsBoneWithWeights(*part)) mesh.is_skinned = true;
        if (part->subtype() == "BlendShapeChannel") RETURN_IF_ERROR(Morph(*part, triangles));
      }
    }
    ASSIGN_OR_RETURN(mesh.slots, CutFaces(geometry.record(), model, triangles));
    return mesh;
  }

  // A part that is shared is read again for each use, so its uses have a limit.
  absl::StatusOr<std::vector<const FbxObject*>> LinkedParts(const FbxObject& owner,
                                                            absl::string_view type) {
    constexpr int kMaxUses = 64;
    std::vector<const FbxObject*> parts = owner.Linked(type);
    for (const FbxObject* part : parts) {
      if (++uses_[part] <= kMaxUses) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("over ", kMaxUses, " meshes share its skin or blend shape"));
    }
    return parts;
  }

  // Applies a blend shape as far as it is set to apply at rest.
  absl::Status Morph(const FbxObject& channel, IndexedMesh& mesh) {
    // Blender writes it as a record, and not as a property.
    const float recorded = channel.record().Child("DeformPercent").Number(0).value_or(0);
    const float percent = channel.Number("DeformPercent", recorded);
    if (percent == 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto shapes, LinkedParts(channel, "Geometry"));
    if (shapes.empty()) return absl::OkStatus();
    if (shapes.size() > 1) {
      return absl::InvalidArgumentError(
          "it rests in a blend shape that has in-between shapes; apply it, or set it to 0");
    }
    return ApplyBlendShape(file_, shapes.front()->record(), percent, mesh);
  }

  // Groups the triangles by slot, and gives the slots in the order that they first appear.
  absl::StatusOr<std::vector<int32_t>> CutFaces(const FbxRecord& source, const FbxObject& model,
                                                IndexedMesh& mesh) {
    ASSIGN_OR_RETURN(const auto indices, file_.Array<int32_t>(source, "PolygonVertexIndex"));
    ASSIGN_OR_RETURN(const FaceSlots face_slots, ReadFaceSlots(file_, source));
    std::vector<int32_t> slots;
    absl::flat_hash_map<int32_t, uint32_t> material_by_slot;
    std::vector<uint32_t> corners;
    size_t face = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      // A face's last index has its bits flipped.
      corners.push_back(indices[i] < 0 ? ~indices[i] : indices[i]);
      if (corners.back() >= mesh.vertices.size()) {
        return NoSuchVertex(corners.back(), mesh.vertices.size());
      }
      if (indices[i] >= 0 && i + 1 < indices.size()) continue;
      const int32_t slot = face_slots.Of(face++);
      if (corners.size() >= 3) {
        const auto [material, is_new] = material_by_slot.try_emplace(slot, slots.size());
        if (is_new) slots.push_back(slot);
        RETURN_IF_ERROR(CheckPrimitiveCount(mesh.faces.size() + corners.size() - 2));
        RETURN_IF_ERROR(cutter_.Add(corners, material->second, mesh,
                                    [&] { return "of the model " + Quoted(model.name()); }));
      }
      corners.clear();
    }
    std::ranges::stable_sort(mesh.faces, {}, &IndexedMesh::Face::material);
    return slots;
  }

  FbxFile& file_;
  MeshScene scene_;
  FaceCutter cutter_;
  absl::flat_hash_map<const FbxObject*, Mesh> meshes_;
  absl::flat_hash_map<const FbxObject*, uint32_t> material_indices_;
  absl::flat_hash_map<const FbxObject*, int> uses_;
  absl::flat_hash_set<uint32_t> skinned_materials_;
  uint64_t placed_triangles_ = 0;
};

}  // namespace

absl::StatusOr<MeshScene> ReadFbxScene(std::string bytes) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FbxFile> file, FbxFile::Parse(std::move(bytes)));
  return FbxSceneReader(*file).Read();
}

}  // namespace hindsight
