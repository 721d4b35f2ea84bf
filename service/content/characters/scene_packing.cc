#include "service/content/characters/scene_packing.h"

#include <algorithm>
#include <map>

namespace hindsight {
namespace {

using Track = v1::Character::Track;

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
    const size_t width = track.width();
    const size_t place = track.path == Track::PATH_TRANSLATION ? 0 : rest.size() - width;
    // Whether a clip has a rotation track decides its place in the order of slerps.
    if (track.path != Track::PATH_ROTATION &&
        AlwaysHas(track, std::span(rest).subspan(place, width))) {
      continue;
    }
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
