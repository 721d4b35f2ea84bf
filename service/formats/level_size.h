// How limits measure a level: in primitives, as geometry.proto counts them.
#pragma once

#include <cstdint>

namespace hindsight {

// A level with no more is copied into each recording and each MatchReady.
inline constexpr uint64_t kSmallLevelPrimitives = 1024;

// The most in a level that is read from files. That many take about 2.5 GiB while they load.
inline constexpr uint64_t kMaxFilePrimitives = 20'000'000;

// Sixteen take about the memory of one triangle.
constexpr uint64_t PrimitivesInHeights(uint64_t heights) { return (heights + 15) / 16; }

}  // namespace hindsight
