// The loops of HitboxCull. Unlike the other kernels they fuse no multiply with an add, and so every
// CPU target gives the same bits.
#pragma once

#include <span>

#include "service/base/quad.h"
#include "service/engine/rewind/hitbox_cull.h"
#include "service/engine/rewind/internal/hitbox_layout.h"

namespace hindsight {

// As a share of the lengths involved. Lines that are nearly parallel lose half of a float's digits.
inline constexpr float kCullMargin = 1e-3F;

static_assert(BoneLanes::kCount == kLanes);

// Where to read a bone. Sixteen bytes must be readable at each.
struct BoneRow {
  const void* position;
  const void* rotation;
};

// A segment in the root's space, before the body's scale.
struct GapQuery {
  Quad start;
  // Of length 1.
  Quad direction;
  float length = 0;
  float blend = 0;
  float scale = 1;
  float margin = 0;
};

// The terms of Motion::PeakSpeed that every bone shares.
struct SpeedQuery {
  float of_root = 0;
  float per_root_lever = 0;
  float lever = 0;
  float scale = 1;
};

// Each list of rows has kLanes.
void ReadBoneLanes(const BoneRow* from, const BoneRow* to, BoneLanes& bones);
// These two write kLanes numbers for each BoneLanes.
void FindGaps(std::span<const BoneLanes> bones, const CapsuleLanes* capsules, const GapQuery& query,
              float* gaps);
void FindPeakSpeeds(std::span<const BoneLanes> bones, const SpeedQuery& query, float* speeds);

}  // namespace hindsight
