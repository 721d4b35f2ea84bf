#pragma once

#include <memory>
#include <vector>

#include "service/engine/rewind/internal/track.h"

namespace hindsight {

// Fills `next` if the pose changes the body's appearance. `last` is as in Sample.
PoseFault NextAppearance(const Body& body, const KeptAppearance* last, bool is_first_pose,
                         const PoseInput& pose, std::optional<Appearance>& next);

// For one from a checkpoint.
bool IsValidAppearance(const Body& body, const Appearance& appearance);

// What one counts for, and the most that one of this body's can.
size_t BytesOf(const Appearance& appearance);
size_t MaxAppearanceBytes(const Body& body);

// Owns the appearances that one track's samples point to.
class Appearances {
 public:
  bool empty() const { return kept_.empty(); }
  size_t bytes() const { return bytes_; }

  // Null for the default one. It lasts for as long as one of the track's samples has it.
  const KeptAppearance* Keep(Appearance appearance, const Track& track, Slot slot,
                             PoseCache& cache);
  void FreeUnused(const Track& track);

  Appearances Copy(PoseCache& cache) const;
  // For a copy: its own of one of `originals`. The search starts at `place`, and leaves it there.
  const KeptAppearance* CopyOf(const KeptAppearance* original, const Appearances& originals,
                               size_t& place) const;

 private:
  // Oldest first, as their samples are.
  std::vector<std::unique_ptr<KeptAppearance>> kept_;
  size_t bytes_ = 0;
  // Looking for unused ones only when half as many again have come keeps the cost constant.
  size_t look_at_size_ = 0;
};

}  // namespace hindsight
