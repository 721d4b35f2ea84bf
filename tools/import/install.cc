#include "tools/import/install.h"

#include <fstream>
#include <set>

#include "service/content/file_state.h"
#include "service/content/gltf/gltf_file.h"
#include "service/content/text.h"
#include "tools/import/joint_names.h"
#include "tools/import/rig_yaml.h"

namespace hindsight {
namespace {

namespace fs = std::filesystem;

using Copies = std::map<fs::path, fs::path>;

// Relative to its folder. An FBX file has none.
std::vector<fs::path> BuffersOf(const fs::path& file) {
  absl::StatusOr<std::string> bytes = ReadFile(file, kMaxMeshMebibytes);
  if (!bytes.ok()) return {};
  const absl::StatusOr<GltfFile> gltf = GltfFile::Parse(*std::move(bytes), file.parent_path());
  return gltf.ok() ? gltf->BufferFiles() : std::vector<fs::path>();
}

bool IsSameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

absl::Status PlanCopy(const fs::path& from, const fs::path& to, Copies& copies) {
  if (IsSameFile(from, to)) return absl::OkStatus();
  const auto clash = [&](const fs::path& other) {
    return FaultInFile(
        from, absl::StrCat("it would clash with ", other.string(), "; rename one of them"));
  };
  if (copies.contains(to)) return clash(copies.at(to));
  copies[to] = from;
  std::set<fs::path> taken;
  for (const fs::path& other : VisibleIn(to.parent_path())) {
    if (other == to || !IsCharacterFile(other)) continue;
    if (absl::EqualsIgnoreCase(other.stem().string(), to.stem().string())) return clash(other);
    if (!absl::EndsWithIgnoreCase(other.string(), ".gltf")) continue;
    for (const fs::path& buffer : BuffersOf(other)) taken.insert(buffer.lexically_normal());
  }
  for (const fs::path& given : BuffersOf(from)) {
    const fs::path buffer = given.lexically_normal();
    const fs::path source = from.parent_path() / buffer;
    const fs::path place = to.parent_path() / buffer;
    if (buffer.is_absolute() || *buffer.begin() == "..") {
      return FaultInFile(from, "it has a buffer outside its folder; export it as a .glb");
    }
    const fs::path& rival = copies.contains(place) ? copies.at(place) : place;
    const bool is_taken = copies.contains(place) || taken.contains(buffer);
    if (is_taken && ReadFile(source, kMaxMeshMebibytes) != ReadFile(rival, kMaxMeshMebibytes)) {
      return FaultInFile(from, absl::StrCat("another file has a buffer called ",
                                            Quoted(buffer.string()), " too; export it as a .glb"));
    }
    if (!IsSameFile(source, place)) copies[place] = source;
  }
  return absl::OkStatus();
}

bool IsNamedAsProp(const std::string& name) {
  static const auto& props = *new std::set<std::string>{
      "axe", "bow", "cape", "cloak", "gun", "rifle", "shield", "staff", "sword", "weapon"};
  const std::vector<std::string> words = WordsOf(name);
  for (size_t i = 0; i < words.size(); ++i) {
    const bool is_lesser_detail = words[i] == "lod" && i + 1 < words.size() &&
                                  words[i + 1].find_first_not_of('0') != std::string::npos;
    if (is_lesser_detail || props.contains(words[i])) return true;
  }
  return false;
}

// Beside a skin, a rigid mesh is worn if it is on the skeleton, unless it is in a hand.
bool IsHeldOrLoose(const CharacterScene& scene, const SkinMesh& mesh) {
  bool is_on_skeleton = false;
  for (int32_t joint = mesh.vertices.front().front().joint; joint != Joint::kNoParent;
       joint = scene.joints[joint].parent) {
    if (!scene.is_skin_joint[joint]) continue;
    const BodyPart part = MeaningOfName(scene.joints[joint].name).part;
    if (part == BodyPart::kHand) return true;
    is_on_skeleton = is_on_skeleton || part != BodyPart::kUnknown ||
                     scene.joints[joint].parent != Joint::kNoParent;
  }
  return !is_on_skeleton;
}

// The meshes that are no part of the body.
std::vector<std::string> FindProps(const CharacterScene& scene) {
  const bool has_skin = std::ranges::any_of(scene.meshes, &SkinMesh::is_skinned);
  std::set<std::string> props;
  std::set<std::string> body;
  for (const SkinMesh& mesh : scene.meshes) {
    const bool is_prop =
        IsNamedAsProp(mesh.name) || (has_skin && !mesh.is_skinned && IsHeldOrLoose(scene, mesh));
    (is_prop ? props : body).insert(mesh.name);
  }
  std::erase_if(props,
                [&](const std::string& name) { return body.empty() || body.contains(name); });
  return {props.begin(), props.end()};
}

// Empty if the defaults will do.
absl::StatusOr<std::string> SettingsYaml(const CharacterSource& source,
                                         const CharacterScene& scene) {
  const double scale = source.scale.value_or(scene.meters_per_unit);
  RETURN_IF_ERROR(ToGameSpace(scale, {source.axes.begin(), source.axes.end()}).status());
  std::string text;
  if (scale != 1) {
    absl::StrAppend(&text, "# From the file's units to ", source.scale ? "the game's" : "metres",
                    ".\nscale: ", scale, "\n");
  }
  if (!source.axes.empty()) {
    absl::StrAppend(&text, "# The file's axis for each of the game's x, y and z.\n",
                    YamlList("axes: ", source.axes));
  }
  if (const std::vector<std::string> props = FindProps(scene); !props.empty()) {
    absl::StrAppend(&text, "# These are not part of the body, so no hitbox is fitted to them.\n",
                    YamlList("ignore_meshes: ", props));
  }
  return text;
}

absl::StatusOr<CharacterScene> ReadSkinnedScene(const CharacterSource& source) {
  ASSIGN_OR_RETURN(CharacterScene scene, ReadCharacterScene(source.file, WithMeshes::kYes));
  if (scene.meshes.empty()) {
    return FaultInFile(
        source.file,
        "it has no mesh to fit; import the character, and give this file with --clips");
  }
  if (scene.clips.empty() && source.clip_files.empty() &&
      std::ranges::none_of(scene.meshes, &SkinMesh::is_skinned)) {
    return FaultInFile(source.file, "it has no skin and no clips; export it with its skeleton");
  }
  return scene;
}

// Those that it has, or else new ones.
absl::StatusOr<MeshSettings<v1::CharacterImport>> ChooseSettings(const CharacterSource& source,
                                                                 const CharacterScene& scene,
                                                                 Installation& plan) {
  if (FilesBeside(plan.file, {".yaml", ".yml"}).value_or(std::vector<fs::path>()).empty()) {
    MeshSettings<v1::CharacterImport> settings{.file = source.file};
    ASSIGN_OR_RETURN(plan.new_settings, SettingsYaml(source, scene));
    if (!plan.new_settings.empty()) {
      RETURN_IF_ERROR(ParseMessage(plan.new_settings, settings.import));
    }
    return settings;
  }
  ASSIGN_OR_RETURN(auto kept, LoadMeshSettings<v1::CharacterImport>(plan.file));
  const double scale = kept.import.has_scale() ? kept.import.scale() : 1;
  if (source.scale.value_or(scale) == scale &&
      (source.axes.empty() || std::ranges::equal(source.axes, kept.import.axes()))) {
    return kept;
  }
  return FaultInFile(kept.file,
                     "it has another scale or other axes; change them there, and delete the rig to "
                     "have it fitted again");
}

}  // namespace

absl::Status WriteWhole(const fs::path& path, const std::string& bytes) {
  const fs::path hidden = path.parent_path() / ("." + path.filename().string() + ".part");
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  std::ofstream file(hidden, std::ios::binary);
  file << bytes;
  file.close();
  if (!file && !error) error = {errno, std::generic_category()};
  if (!error) fs::rename(hidden, path, error);
  if (!error) return absl::OkStatus();
  std::error_code ignored;
  fs::remove(hidden, ignored);
  return absl::UnavailableError(
      absl::StrCat("cannot write ", path.string(), ": ", error.message()));
}

absl::StatusOr<Installation> Installation::Plan(const CharacterSource& source,
                                                const fs::path& content) {
  ASSIGN_OR_RETURN(CharacterScene scene, ReadSkinnedScene(source));
  if (source.name.empty() || source.name.starts_with('.') ||
      source.name.find('/') != std::string::npos || !DecodeText(" " + source.name).ok()) {
    return absl::InvalidArgumentError(Quoted(source.name) +
                                      " cannot name a character; give another with --name");
  }
  const fs::path folder = content / "characters";
  Installation plan{folder / (source.name + source.file.extension().string())};
  RETURN_IF_ERROR(PlanCopy(source.file, plan.file, plan.copies));
  // By where each will be, so that they come in the order that a server reads them in.
  Copies clips;
  for (const fs::path& kept : ClipFilesOf(plan.file)) clips[kept] = kept;
  for (const fs::path& given : source.clip_files) {
    const fs::path place = folder / source.name / given.filename();
    RETURN_IF_ERROR(PlanCopy(given, place, plan.copies));
    clips[place] = given;
  }
  std::vector<fs::path> clip_files;
  for (const auto& [place, given] : clips) clip_files.push_back(given);
  ASSIGN_OR_RETURN(const auto settings, ChooseSettings(source, scene, plan));
  ASSIGN_OR_RETURN(plan.loaded,
                   AssembleCharacter(source.file, std::move(scene), clip_files, settings));
  return plan;
}

absl::Status Installation::Run() const {
  if (!new_settings.empty()) {
    RETURN_IF_ERROR(WriteWhole(fs::path(file).replace_extension(".yaml"), new_settings));
  }
  for (const auto& [to, from] : copies) {
    ASSIGN_OR_RETURN(const std::string bytes, InFile(from, ReadFile(from, kMaxMeshMebibytes)));
    RETURN_IF_ERROR(WriteWhole(to, bytes));
  }
  return absl::OkStatus();
}

}  // namespace hindsight
