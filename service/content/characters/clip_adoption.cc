#include "service/content/characters/clip_adoption.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// Mixamo numbers the namespace of each download.
absl::string_view WithoutNamespace(absl::string_view name) {
  return name.substr(name.find_last_of(':') + 1);
}

// By joint of `other`. kNone for one that `scene` lacks.
std::vector<int32_t> MatchJoints(const CharacterScene& other, const CharacterScene& scene) {
  Catalog<int32_t> known;
  for (const bool is_whole : {true, false}) {
    for (int32_t joint = 0; joint < std::ssize(scene.joints); ++joint) {
      const std::string& name = scene.joints[joint].name;
      if (known.names.Add(is_whole ? name : WithoutNamespace(name)) == kNone) continue;
      known.rows.push_back(joint);
    }
  }
  std::vector<int32_t> matches;
  for (const Joint& joint : other.joints) {
    Index index = known.names.Find(joint.name);
    if (index == kNone) index = known.names.Find(WithoutNamespace(joint.name));
    matches.push_back(index == kNone ? kNone : known[index]);
  }
  return matches;
}

absl::Status CheckSameSkeleton(const CharacterScene& other, const CharacterScene& scene,
                               const std::vector<int32_t>& matches) {
  std::vector<bool> is_moved(other.joints.size());
  for (const SceneClip& clip : other.clips) {
    for (const SceneTrack& track : clip.tracks) is_moved[track.joint] = true;
  }
  std::vector<std::string> missing;
  std::vector<double> length_ratios;
  size_t matched = 0;
  for (size_t joint = 0; joint < other.joints.size(); ++joint) {
    if (matches[joint] == kNone) {
      if (is_moved[joint]) missing.push_back(other.joints[joint].name);
      continue;
    }
    if (is_moved[joint]) ++matched;
    const double length = Length(other.joints[joint].translation);
    const double own_length = Length(scene.joints[matches[joint]].translation);
    if (std::isnormal(length / own_length)) length_ratios.push_back(length / own_length);
  }
  // Clips often move fingers or helpers that a character does without.
  constexpr size_t kMostMissingPerMatch = 4;
  if (missing.size() > kMostMissingPerMatch * matched) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is for another skeleton: the character lacks ", missing.size(),
                     " of the joints that it moves, such as ", Quoted(missing.front())));
  }
  constexpr double kLargestRatio = 2.4;
  std::ranges::sort(length_ratios);
  const double ratio = length_ratios.empty() ? 1 : length_ratios[length_ratios.size() / 2];
  if (ratio <= kLargestRatio && ratio >= 1 / kLargestRatio) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "its bones are ", ratio, " times as long as the character's; export both in the same units"));
}

}  // namespace

absl::Status AdoptClips(CharacterScene other, CharacterScene& scene) {
  const std::vector<int32_t> matches = MatchJoints(other, scene);
  if (absl::Status same = CheckSameSkeleton(other, scene, matches); !same.ok()) return same;
  for (SceneClip& clip : other.clips) {
    for (SceneTrack& track : clip.tracks) track.joint = matches[track.joint];
    std::erase_if(clip.tracks, [](const SceneTrack& track) { return track.joint == kNone; });
    // A file of its own replaces a clip of the same name.
    std::erase_if(scene.clips, [&](const SceneClip& own) {
      return absl::EqualsIgnoreCase(own.name, clip.name);
    });
    scene.clips.push_back(std::move(clip));
  }
  return absl::OkStatus();
}

}  // namespace hindsight
