#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "service/engine/rewind/history.h"
#include "service/engine/state/config.h"
#include "service/engine/state/fields.h"

namespace hindsight {

// A pose from before the frames that a resume sends again. Unless the history has been thinned
// lately, each life has just its last.
struct Anchor {
  Slot slot = 0;
  int64_t time_us = 0;
  Vec3 position;
  Quat rotation;
  std::vector<float> bones;
  // As in StoredPose. It means nothing in a life's first.
  int64_t blend_from_us = 0;
  uint32_t carrier_id = 0;
  double aim_pitch_degrees = 0;
  double aim_yaw_degrees = 0;
  // One, or none for the default.
  std::vector<Appearance> appearance;
};

// With the frames from `refill_frame_index` on, this is all of a match.
struct Snapshot {
  MatchState state;
  uint64_t refill_frame_index = 0;
  // The last frame time before that frame's.
  int64_t before_refill_us = 0;
  std::vector<Anchor> anchors;
};

void ForEachField(Is<Layer> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Layer;
  VisitAll(s, visit, Field{Wire::kClipFieldNumber, s.clip}, Field{Wire::kMaskFieldNumber, s.mask},
           Field{Wire::kBlendSpaceFieldNumber, s.blend_space},
           Field{Wire::kHoldsFieldNumber, s.holds},
           Field{Wire::kIsAdditiveFieldNumber, s.is_additive},
           Field{Wire::kIsFadingOutFieldNumber, s.is_fading_out},
           Field{Wire::kTimeSFieldNumber, s.time_s}, Field{Wire::kRateFieldNumber, s.rate},
           Field{Wire::kWeightFieldNumber, s.weight});
}

void ForEachField(Is<Playback> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Playback;
  VisitAll(s, visit, Field{Wire::kStartUsFieldNumber, s.start_us},
           Field{Wire::kLayersFieldNumber, s.layers},
           Field{Wire::kFadeFromUsFieldNumber, s.fade_from_us},
           Field{Wire::kFadeToUsFieldNumber, s.fade_to_us},
           Field{Wire::kNamesHashFieldNumber, s.names_hash});
}

void ForEachField(Is<Appearance> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Appearance;
  VisitAll(s, visit, Field{Wire::kScaleFieldNumber, s.scale},
           Field{Wire::kHiddenFieldNumber, s.hidden},
           Field{Wire::kIsAnimatedFieldNumber, s.is_animated},
           Field{Wire::kPlaybackFieldNumber, s.playback});
}

void ForEachField(Is<Anchor> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Anchor;
  VisitAll(s, visit, Field{Wire::kSlotFieldNumber, s.slot},
           Field{Wire::kTimeUsFieldNumber, s.time_us},
           Field{Wire::kPositionFieldNumber, s.position},
           Field{Wire::kRotationFieldNumber, s.rotation}, Field{Wire::kBonesFieldNumber, s.bones},
           Field{Wire::kBlendFromUsFieldNumber, s.blend_from_us},
           Field{Wire::kCarrierIdFieldNumber, s.carrier_id},
           Field{Wire::kAimPitchDegreesFieldNumber, s.aim_pitch_degrees},
           Field{Wire::kAimYawDegreesFieldNumber, s.aim_yaw_degrees},
           Field{Wire::kAppearanceFieldNumber, s.appearance});
}

void ForEachField(Is<Snapshot> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState;
  VisitAll(s, visit, Field{Wire::kStateFieldNumber, s.state},
           Field{Wire::kRefillFrameIndexFieldNumber, s.refill_frame_index},
           Field{Wire::kBeforeRefillUsFieldNumber, s.before_refill_us},
           Field{Wire::kAnchorsFieldNumber, s.anchors});
}

// Poses up to this time are anchors, and later ones come back as refills.
int64_t AnchoredUntilUs(const Rules& rules, const MatchState& state);

std::vector<Anchor> TakeAnchors(const Rules& rules, const MatchState& state,
                                const History& history);
// `history` must have a slot open for each life, and no poses.
absl::Status RestoreAnchors(const MatchConfig& config, const MatchState& state,
                            std::vector<Anchor> anchors, History& history);

// INVALID_ARGUMENT unless the engine can run on it safely. Its decoder must already have refused
// numbers that are not finite and times beyond kForeverUs.
absl::Status CheckSnapshot(const MatchConfig& config, const Snapshot& snapshot);

}  // namespace hindsight
