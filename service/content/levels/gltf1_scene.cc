#include "service/content/levels/gltf1_scene.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <span>

#include "service/base/status_macros.h"
#include "service/content/levels/polygon.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// A name in some legacy code page must still be valid in a result.
std::string TextOf(const aiString& name) {
  return DecodeText(name.C_Str(), "ISO-8859-1").value_or("");
}

Affine AffineOf(const aiMatrix4x4& m) {
  return {{{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}}, {m.a4, m.b4, m.c4}};
}

// Assimp can cut faces itself, but fills some notches in, and differently in each version.
absl::StatusOr<IndexedMesh> ReadAssimpMesh(const aiMesh& source, FaceCutter& cutter) {
  IndexedMesh mesh;
  for (const aiVector3D& vertex : std::span(source.mVertices, source.mNumVertices)) {
    mesh.vertices.push_back({vertex.x, vertex.y, vertex.z});
  }
  const auto place = [&] { return "of the mesh " + Quoted(TextOf(source.mName)); };
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices < 3) continue;
    RETURN_IF_ERROR(
        cutter.Add({face.mIndices, face.mNumIndices}, source.mMaterialIndex, mesh, place));
  }
  return mesh;
}

// Assimp can place the nodes itself, but leaves a mirrored one inside out.
void PlaceAssimpNodes(const aiScene& source, MeshScene& scene) {
  std::vector<std::pair<const aiNode*, Affine>> nodes = {
      {source.mRootNode, AffineOf(source.mRootNode->mTransformation)}};
  for (size_t i = 0; i < nodes.size(); ++i) {
    const auto [node, placement] = nodes[i];
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
      nodes.emplace_back(child, placement * AffineOf(child->mTransformation));
    }
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      if (source.mMeshes[index]->HasBones()) {
        scene.skins.push_back({TextOf(node->mName), source.mMeshes[index]->mMaterialIndex});
      } else {
        scene.instances.push_back({placement, index});
      }
    }
  }
}

}  // namespace

absl::StatusOr<MeshScene> ReadGltf1Scene(const std::filesystem::path& path) {
  Assimp::Importer importer;
  const aiScene* source = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
  if (source == nullptr) return absl::InvalidArgumentError(importer.GetErrorString());

  MeshScene scene;
  for (const aiMaterial* material : std::span(source->mMaterials, source->mNumMaterials)) {
    aiString name;
    material->Get(AI_MATKEY_NAME, name);
    scene.materials.push_back(MaterialName(TextOf(name)));
  }
  FaceCutter cutter;
  for (const aiMesh* mesh : std::span(source->mMeshes, source->mNumMeshes)) {
    ASSIGN_OR_RETURN(scene.meshes.emplace_back(), ReadAssimpMesh(*mesh, cutter));
  }
  cutter.WarnOfCrossedFaces(scene);
  PlaceAssimpNodes(*source, scene);
  return scene;
}

}  // namespace hindsight
