// The fuzz targets for characters: packed, and in each kind of file.
#include "service/content/characters/clip_adoption.h"
#include "service/content/characters/fbx_character.h"
#include "service/content/characters/gltf_character.h"
#include "service/content/characters/scene_conversion.h"
#include "service/content/characters/scene_packing.h"
#include "service/engine/animation/poser.h"
#include "tests/fuzz/fbx_seeds.h"
#include "tests/fuzz/file_targets.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

// Any character that loads must pose to finite numbers, within its bounds.
bool Poses(std::string packed) {
  constexpr size_t kMostClipsTried = 4;
  const auto character = Character::Unpack(std::move(packed));
  if (!character.ok()) return false;
  Animator::Settings settings{*character};
  const auto joints = static_cast<int32_t>((*character)->joints().size());
  for (int32_t joint = joints / 2; joint < joints; ++joint) settings.bones.push_back({joint});
  const Animator animator(std::move(settings));
  Playback playback;
  for (size_t clip = 0; clip < std::min((*character)->clips().size(), kMostClipsTried); ++clip) {
    playback.layers.push_back(
        {.clip = static_cast<int32_t>(clip), .is_additive = clip == 2, .weight = 0.4});
  }
  const AnimatedBounds bounds = animator.BoundsOf(playback);
  Poser poser;
  for (const int64_t time_us : {0, 333'333, 1'000'000}) {
    Recipe recipe;
    for (const bool additive : {false, true}) {
      SampleLayers(animator, playback, time_us, additive, recipe);
    }
    poser.Begin(animator, recipe);
    for (const Animator::Bone& bone : animator.settings().bones) {
      const Transform placed = poser.TransformOf(bone.joint);
      const double outside =
          Distance(placed.position, Max(bounds.low, Min(bounds.high, placed.position)));
      // For lengths so small that floats run out of digits.
      constexpr double kSlack = 1e-6;
      if (!(outside <= bounds.radius + kSlack) || !IsUnit(placed.rotation)) {
        throw std::runtime_error("a joint is outside its bounds");
      }
    }
  }
  return true;
}

bool Poses(absl::StatusOr<CharacterScene> scene) {
  if (!scene.ok()) return false;
  MakeNamesUnique(*scene);
  std::ignore = AdoptClips(*scene, *scene);
  ConvertScene({{{{0, 2, 0}, {2, 0, 0}, {0, 0, 2}}}}, *scene);
  return Poses(PackScene(*scene));
}

// Its floats are 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, and every accessor lies over them.
constexpr char kGltfCharacter[] = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
  "nodes": [{"name": "a", "children": [1], "scale": [1, 2, 1]},
            {"name": "a", "matrix": [0,1,0,0, 1,0,0,0, 0,0,1,0, 1,2,3,1]}, {"mesh": 0, "skin": 0}],
  "skins": [{"joints": [0, 1]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1}}]}],
  "animations": [{"samplers": [{"input": 2, "output": 3}, {"input": 4, "output": 0, "interpolation": "CUBICSPLINE"}],
                  "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}},
                               {"sampler": 1, "target": {"node": 1, "path": "translation"}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC4"},
                {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC4"},
                {"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}],
  "buffers": [{"byteLength": 48,
               "uri": "data:;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/"}]})";

}  // namespace

FuzzTarget PackedCharacterTarget() {
  return {[](const std::string& input) { return Poses(input); },
          []() -> std::vector<std::string> {
            return {AnimatedMatch({.frames = 1}).setup().ruleset().characters(0).packed()};
          }};
}

FuzzTarget GltfCharacterTarget() {
  return {[](const std::string& input) {
            auto file = GltfFile::Parse(input, "/dev/null");
            return file.ok() && Poses(ReadGltfCharacter(*file, WithMeshes::kYes));
          },
          []() -> std::vector<std::string> { return {kGltfCharacter}; }};
}

FuzzTarget FbxCharacterTarget() {
  return {[](const std::string& input) { return Poses(ReadFbxCharacter(input, WithMeshes::kYes)); },
          FbxCharacterSeeds};
}

}  // namespace hindsight
