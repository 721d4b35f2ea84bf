#include "service/engine/state/move_clips.h"

namespace hindsight {
namespace {

// 0 if the run's clip is not playing.
float WeightOfClip(const ActionRun& run, int64_t fade_us, int64_t time_us) {
  // A move that was stopped plays out its recovery, but one that was interrupted does not.
  const int64_t last_us = run.interrupted ? run.acts_until_us() : run.end_us;
  if (time_us < run.start_us || time_us > last_us + fade_us || last_us < run.start_us) return 0;
  if (fade_us == 0) return 1;
  const auto share_of_fade = [&](int64_t span_us) {
    return std::clamp(static_cast<float>(span_us) / static_cast<float>(fade_us), 0.0F, 1.0F);
  };
  return share_of_fade(std::min(time_us, last_us) - run.start_us) *
         (1 - share_of_fade(time_us - last_us));
}

}  // namespace

void MoveClips::SampleMoves(Slot slot, int64_t time_us, Recipe& recipe) const {
  const Actor& actor = actors_[slot];
  const RigRules& rig = *ArchetypeOf(rules_, actor).rig;
  const size_t first = recipe.samples.size();
  for (const ActionRun& run : actor.runs) {
    const auto [clip, mask] = rig.move_clips[run.move];
    const MoveRules& move = rules_.moves[run.move];
    const float weight = clip != kNone ? WeightOfClip(run, move.clip.fade_us, time_us) : 0;
    if (weight == 0) continue;
    if (recipe.samples.size() - first == kMaxMovesPlaying) {
      recipe.samples.erase(recipe.samples.begin() + first);
    }
    const double time_s = TimeInClip(Seconds(time_us - run.start_us) * move.clip.rate,
                                     rig.character->character->clips()[clip].duration(),
                                     /*holds=*/!rules_.actions[move.action].held);
    recipe.samples.push_back({clip, mask, ClipSample::Role::kMove, weight, time_s});
  }
}

}  // namespace hindsight
