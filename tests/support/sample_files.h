// The texts of small rulesets and levels.
#pragma once

#include <string>

#include "absl/strings/str_cat.h"

namespace hindsight {

inline constexpr char kQuad[] =
    "usemtl Planks\r\nv 0 2 0\r\nv 4 2 0\r\nv 4 2 4\r\nv 0 2 4\r\nf 1 2 3 4\r\nl 1 3\r\n";

inline std::string GunDealing(int damage) {
  return absl::StrCat("weapons: [{id: gun, damage: ", damage, ", hitscan: {range: 9}}]");
}

// Lines of an OBJ: so many triangles, far below anything that a test plays in.
inline std::string FarTriangles(int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) {
    const int x = i * 7919 % 100'003;
    const int y = i * 613 % 9973;
    absl::StrAppend(&lines, "v ", x, " ", y, " -9000\nv ", x + 1, " ", y, " -9000\n");
    absl::StrAppend(&lines, "v ", x, " ", y + 1, " -9000\nf -3 -2 -1\n");
  }
  return lines;
}

// Lines of an OBJ: one triangle that stands across the x axis.
inline std::string WallAt(double x) {
  return absl::StrCat("v ", x, " -500 -100\nv ", x, " 500 -100\nv ", x, " 0 500\nf -3 -2 -1\n");
}

}  // namespace hindsight
