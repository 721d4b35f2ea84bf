#include "service/content/levels/assimp_scene.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <span>

#include <assimp/DefaultLogger.hpp>
#include "absl/strings/match.h"
#include "service/base/mutex.h"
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

// Assimp leaves out a mesh that it cannot read, and says so only in its log. There is one log for
// the process, which may be the game's own, so imports take turns and leave it as they found it.
class LostPartListener : public Assimp::LogStream {
 public:
  LostPartListener() : owns_log_(Assimp::DefaultLogger::isNullLogger()) {
    if (owns_log_) Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0);
    Assimp::DefaultLogger::get()->attachStream(this, Assimp::Logger::Warn);
  }
  LostPartListener(const LostPartListener&) = delete;
  LostPartListener& operator=(const LostPartListener&) = delete;
  ~LostPartListener() override {
    Assimp::DefaultLogger::get()->detachStream(this, Assimp::Logger::Warn);
    if (owns_log_) Assimp::DefaultLogger::kill();
  }

  void write(const char* message) override {
    if (absl::StrContains(message, "incoming Model link")) has_lost_part_ = true;
  }
  bool has_lost_part() const { return has_lost_part_; }

 private:
  static Mutex& Turn() {
    static auto& mutex = *new Mutex;
    return mutex;
  }

  const MutexLock turn_{Turn()};
  const bool owns_log_;
  bool has_lost_part_ = false;
};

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
void PlaceAssimpNodes(const aiScene& source, const Affine& root, MeshScene& scene) {
  std::vector<std::pair<const aiNode*, Affine>> nodes = {{source.mRootNode, root}};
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

absl::StatusOr<MeshScene> ReadAssimpScene(const std::filesystem::path& path) {
  LostPartListener listener;
  Assimp::Importer importer;
  const aiScene* source = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
  if (source == nullptr) return absl::InvalidArgumentError(importer.GetErrorString());

  MeshScene scene;
  if (listener.has_lost_part()) {
    scene.warnings.emplace_back(
        "part of a model is left out, and may be a damaged mesh or a curved surface; export plain "
        "polygons");
  }
  for (const aiMaterial* material : std::span(source->mMaterials, source->mNumMaterials)) {
    aiString name;
    material->Get(AI_MATKEY_NAME, name);
    scene.materials.push_back(TextOf(name) == AI_DEFAULT_MATERIAL_NAME ? "" : TextOf(name));
  }
  FaceCutter cutter;
  for (const aiMesh* mesh : std::span(source->mMeshes, source->mNumMeshes)) {
    ASSIGN_OR_RETURN(scene.meshes.emplace_back(), ReadAssimpMesh(*mesh, cutter));
  }
  cutter.WarnOfCrossedFaces(scene);
  // An FBX file's root has no transform. From 5.4, Assimp gives it one that turns the file to Y up.
  const bool is_fbx = absl::EqualsIgnoreCase(path.extension().string(), ".fbx");
  PlaceAssimpNodes(*source, is_fbx ? Affine{} : AffineOf(source->mRootNode->mTransformation),
                   scene);
  return scene;
}

}  // namespace hindsight
