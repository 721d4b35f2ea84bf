#include "service/engine/match/pose_changes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/base/time.h"

namespace hindsight {
namespace {

absl::Status CheckBetween(absl::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(what, " is ", value, ", and must be a finite number from ", low, " to ", high));
}

absl::Status FindInRig(const NameTable& names, absl::string_view owner, absl::string_view kind,
                       const std::string& name, Index& index) {
  index = names.Find(name);
  if (index != kNone) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("its ", owner, " has no ", kind, " ", Quoted(name)));
}

absl::Status ReadLayerNames(const RigRules& rig, const v1::Animation::Layer& given, Layer& layer) {
  if (given.clip().empty() == given.blend_space().empty()) {
    return absl::InvalidArgumentError("a layer needs either a clip or a blend_space");
  }
  if (given.clip().empty()) {
    RETURN_IF_ERROR(
        FindInRig(rig.blend_spaces, "rig", "blend space", given.blend_space(), layer.blend_space));
    if (given.time_s() != 0) {
      return absl::InvalidArgumentError("a blend space takes a phase, and no time_s");
    }
  } else {
    Index clip = kNone;
    RETURN_IF_ERROR(FindInRig(rig.character->clips.names, "character", "clip", given.clip(), clip));
    layer.clip = rig.character->clips[clip];
    if (given.has_phase()) return absl::InvalidArgumentError("a clip takes a time_s, and no phase");
  }
  if (given.mask().empty()) return absl::OkStatus();
  return FindInRig(rig.masks, "rig", "mask", given.mask(), layer.mask);
}

absl::Status ReadLayer(const RigRules& rig, const v1::Animation::Layer& given,
                       AnimationRequest::Item& item) {
  // Some games count from 1970.
  constexpr double kLargest = 1e12;
  Layer& layer = item.layer;
  RETURN_IF_ERROR(ReadLayerNames(rig, given, layer));
  layer.holds = given.hold();
  layer.is_additive = given.additive();
  layer.time_s = given.time_s();
  if (given.has_rate()) layer.rate = given.rate();
  if (given.has_weight()) layer.weight = given.weight();
  item.direction_degrees = given.direction_degrees();
  item.speed = given.speed();
  if (given.has_phase()) item.phase = given.phase();
  RETURN_IF_ERROR(CheckBetween("a layer's time_s", layer.time_s, -kLargest, kLargest));
  RETURN_IF_ERROR(CheckBetween("a layer's rate", layer.rate, -kMaxLayerRate, kMaxLayerRate));
  RETURN_IF_ERROR(
      CheckBetween("a layer's weight", layer.weight, 0, layer.is_additive ? 1 : kMaxLayerWeight));
  RETURN_IF_ERROR(
      CheckBetween("a layer's direction_degrees", item.direction_degrees, -kLargest, kLargest));
  RETURN_IF_ERROR(CheckBetween("a layer's speed", item.speed, 0, kLargest));
  return CheckBetween("a layer's phase", given.phase(), -kLargest, kLargest);
}

absl::Status ReadAnimation(const RigRules& rig, const v1::Animation& given,
                           AnimationRequest& request) {
  if (!rig.character) {
    return absl::InvalidArgumentError("it has an animation, and its rig has no character");
  }
  if (given.layers_size() > kMaxLayersInPose) {
    return absl::InvalidArgumentError(absl::StrCat("it has ", given.layers_size(),
                                                   " layers, and the limit is ", kMaxLayersInPose));
  }
  RETURN_IF_ERROR(CheckBetween("its fade_s", given.fade_s(), 0, kLongestFadeSeconds));
  request.fade_us = std::llround(given.fade_s() * kUsPerSecond);
  for (const v1::Animation::Layer& layer : given.layers()) {
    RETURN_IF_ERROR(ReadLayer(rig, layer, request.items.emplace_back()));
  }
  return absl::OkStatus();
}

absl::Status ReadHidden(const RigRules& rig, const v1::HitboxNames& given,
                        std::vector<uint32_t>& hidden) {
  std::vector<bool> is_listed(rig.hitboxes_by_name.size());
  for (const std::string& name : given.hitboxes()) {
    Index index = kNone;
    RETURN_IF_ERROR(FindInRig(rig.hitboxes_by_name.names, "rig", "hitbox", name, index));
    if (is_listed[index]) continue;
    is_listed[index] = true;
    const std::vector<uint32_t>& namesakes = rig.hitboxes_by_name[index];
    hidden.insert(hidden.end(), namesakes.begin(), namesakes.end());
  }
  std::ranges::sort(hidden);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadAppearanceChange(const RigRules& rig, const v1::Pose& pose,
                                  AppearanceChange& change) {
  if (pose.has_scale()) {
    RETURN_IF_ERROR(CheckBetween("its scale", pose.scale(), kMinBodyScale, kMaxBodyScale));
    change.scale = pose.scale();
  }
  if (pose.has_hidden()) RETURN_IF_ERROR(ReadHidden(rig, pose.hidden(), change.hidden.emplace()));
  if (!pose.has_animation()) return absl::OkStatus();
  if (!pose.bones().empty()) {
    return absl::InvalidArgumentError("it has both bones and an animation");
  }
  return ReadAnimation(rig, pose.animation(), change.animation.emplace());
}

}  // namespace hindsight
