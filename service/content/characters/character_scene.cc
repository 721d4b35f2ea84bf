#include "service/content/characters/character_scene.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// The first to have a name keeps it, so no name that is made up can take one that the file gives.
void MakeUnique(const std::vector<std::pair<std::string*, size_t>>& names,
                absl::string_view if_empty) {
  NameTable taken;
  std::vector<std::pair<std::string*, size_t>> left;
  for (const auto& entry : names) {
    if (entry.first->empty() || taken.Add(*entry.first) == kNone) left.push_back(entry);
  }
  std::map<std::string, size_t> last_suffixes;
  for (const auto& [name, index] : left) {
    const std::string stem = name->empty() ? absl::StrCat(if_empty, index) : *name;
    size_t& suffix = last_suffixes[absl::AsciiStrToLower(stem)];
    *name = stem;
    while (taken.Add(*name) == kNone) {
      ++suffix;
      *name = absl::StrCat(stem, "_", suffix);
    }
  }
}

}  // namespace

absl::Status SceneLimits::CheckJoints(size_t count) {
  if (count <= kMaxJoints) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "it has over ", kMaxJoints, " joints and other nodes; export only the bones that deform it"));
}

absl::Status SceneLimits::CountTrack(size_t numbers) {
  constexpr size_t kMaxNumbers = 64'000'000;
  constexpr size_t kNumbersForTrackItself = 32;
  track_numbers_ += numbers + kNumbersForTrackItself;
  if (track_numbers_ <= kMaxNumbers) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("its clips have over ", kMaxNumbers, " numbers"));
}

absl::Status SceneLimits::CountMesh(size_t influences_and_triangles) {
  constexpr size_t kMaxItems = 20'000'000;
  mesh_items_ += influences_and_triangles;
  if (mesh_items_ <= kMaxItems) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("its meshes have over ", kMaxItems,
                   " triangles and weights; import a simpler level of detail"));
}

bool NormalizeWeights(std::vector<Influence>& influences) {
  std::erase_if(influences, [](const Influence& one) { return !(one.weight > 0); });
  float total = 0;
  for (const Influence& influence : influences) total += influence.weight;
  for (Influence& influence : influences) influence.weight /= total;
  return !influences.empty();
}

void MakeNamesUnique(CharacterScene& scene) {
  std::vector<std::pair<std::string*, size_t>> names;
  for (const bool of_skin : {true, false}) {
    for (size_t i = 0; i < scene.joints.size(); ++i) {
      if (scene.is_skin_joint[i] == of_skin) names.emplace_back(&scene.joints[i].name, i);
    }
  }
  MakeUnique(names, "node_");
  names.clear();
  for (size_t i = 0; i < scene.clips.size(); ++i) names.emplace_back(&scene.clips[i].name, i);
  MakeUnique(names, "animation_");
}

}  // namespace hindsight
