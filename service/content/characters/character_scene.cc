#include "service/content/characters/character_scene.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using Track = v1::Character::Track;

size_t WidthOf(const SceneTrack& track) { return track.path == Track::PATH_ROTATION ? 4 : 3; }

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

// A map that only swaps and flips axes, and scales evenly.
class AxisChange {
 public:
  explicit AxisChange(const Affine& to_game) : to_game_(to_game), size_(MaxAbs(to_game.axes[0])) {}

  Vec3 OfPoint(const Vec3& v) const { return to_game_.Direction(v); }
  // A mirror reverses the sense of a rotation.
  Vec3 OfRotationAxis(const Vec3& v) const { return Turned(v, to_game_.is_mirror() ? -1 : 1); }
  Vec3 OfScale(const Vec3& v) const {
    return Abs(Turned({1, 0, 0})) * v.x + Abs(Turned({0, 1, 0})) * v.y +
           Abs(Turned({0, 0, 1})) * v.z;
  }
  Vec3 OfKey(Track::Path path, const Vec3& v) const {
    if (path == Track::PATH_TRANSLATION) return OfPoint(v);
    return path == Track::PATH_ROTATION ? OfRotationAxis(v) : OfScale(v);
  }

 private:
  Vec3 Turned(const Vec3& v, double sign = 1) const { return OfPoint(v) / size_ * sign; }

  Affine to_game_;
  double size_;
};

std::array<float, 10> RestNumbersOf(const Joint& joint) {
  const auto& [name, parent, t, r, s] = joint;
  std::array<float, 10> numbers = {};
  std::ranges::transform(std::array{t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z},
                         numbers.begin(), [](double number) { return static_cast<float>(number); });
  return numbers;
}

// To within the rounding errors that exporters leave.
bool AlwaysHas(const SceneTrack& track, std::span<const float> value) {
  constexpr float kNoise = 1e-6F;
  if (track.interpolation == Track::INTERPOLATION_CUBIC) return false;
  if (track.values.size() != track.times.size() * value.size()) return false;
  float largest = 0;
  for (const float number : value) largest = std::max(largest, std::abs(number));
  for (size_t i = 0; i < track.values.size(); ++i) {
    if (!(std::abs(track.values[i] - value[i % value.size()]) <= kNoise * largest)) return false;
  }
  return true;
}

void PackClip(const SceneClip& clip, const std::vector<Joint>& joints, v1::Character::Clip& out) {
  out.set_name(clip.name);
  out.set_duration(clip.duration);
  // By their bytes, since a bad file's times may be NaN.
  std::map<std::string_view, uint32_t> timelines;
  for (const SceneTrack& track : clip.tracks) {
    const std::array<float, 10> rest = RestNumbersOf(joints[track.joint]);
    const size_t width = WidthOf(track);
    const size_t place = track.path == Track::PATH_TRANSLATION ? 0 : rest.size() - width;
    // Whether a clip has a rotation track decides its place in the order of slerps.
    if (track.path != Track::PATH_ROTATION &&
        AlwaysHas(track, std::span(rest).subspan(place, width)))
      continue;
    std::span times(track.times);
    std::span values(track.values);
    if (values.size() > width && AlwaysHas(track, values.first(width))) {
      times = times.first(1);
      values = values.first(width);
    }
    const std::string_view bytes(reinterpret_cast<const char*>(times.data()), times.size_bytes());
    const auto [timeline, is_new] = timelines.try_emplace(bytes, out.timelines_size());
    if (is_new) out.add_timelines()->mutable_times()->Add(times.begin(), times.end());
    Track& packed = *out.add_tracks();
    packed.set_joint(track.joint);
    packed.set_path(track.path);
    packed.set_interpolation(track.interpolation);
    packed.set_timeline(timeline->second);
    packed.mutable_values()->Add(values.begin(), values.end());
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

void ConvertScene(const Affine& to_game, CharacterScene& scene) {
  const AxisChange change(to_game);
  scene.up = UnitVector(change.OfPoint(scene.up)).value_or(scene.up);
  for (Joint& joint : scene.joints) {
    const Quat& q = joint.rotation;
    const Vec3 axis = change.OfRotationAxis({q.x, q.y, q.z});
    joint.translation = change.OfPoint(joint.translation);
    joint.rotation = {axis.x, axis.y, axis.z, q.w};
    joint.scale = change.OfScale(joint.scale);
  }
  for (SceneClip& clip : scene.clips) {
    for (SceneTrack& track : clip.tracks) {
      for (size_t i = 0; i + 3 <= track.values.size(); i += WidthOf(track)) {
        float* const key = &track.values[i];
        const Vec3 changed = change.OfKey(track.path, {key[0], key[1], key[2]});
        for (int axis = 0; axis < 3; ++axis) key[axis] = static_cast<float>(changed[axis]);
      }
    }
  }
  for (SkinMesh& mesh : scene.meshes) {
    for (std::vector<Influence>& vertex : mesh.vertices) {
      for (Influence& influence : vertex) influence.position = change.OfPoint(influence.position);
    }
  }
}

std::string PackScene(const CharacterScene& scene) {
  v1::Character character;
  character.set_format_version(kCharacterFormatVersion);
  for (const Joint& joint : scene.joints) {
    v1::Character::Joint& out = *character.add_joints();
    out.set_name(joint.name);
    out.set_parent(joint.parent);
    for (const float number : RestNumbersOf(joint)) out.add_rest(number);
  }
  for (const SceneClip& clip : scene.clips) PackClip(clip, scene.joints, *character.add_clips());
  return character.SerializeAsString();
}

}  // namespace hindsight
