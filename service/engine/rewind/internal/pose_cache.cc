#include "service/engine/rewind/internal/pose_cache.h"

namespace hindsight {

Poser& PoseCache::PoserFor(const Animator& animator, const KeptAppearance& appearance,
                           int64_t time_us, AimAngles aim) {
  Recipe recipe;
  recipe.aim = aim;
  SampleLayers(animator, appearance.playback, time_us, /*additive=*/false, recipe);
  if (moves_ != nullptr && !animator.settings().move_clips.empty()) {
    moves_->SampleMoves(appearance.slot, time_us, recipe);
  }
  SampleLayers(animator, appearance.playback, time_us, /*additive=*/true, recipe);
  for (Poser& poser : posers_) {
    if (poser.Holds(animator, recipe)) return poser;
  }
  newest_ = (newest_ + 1) % posers_.size();
  posers_[newest_].Begin(animator, recipe);
  return posers_[newest_];
}

}  // namespace hindsight
