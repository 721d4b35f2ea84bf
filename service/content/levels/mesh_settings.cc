#include "service/content/levels/mesh_settings.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace hindsight {

absl::StatusOr<Affine> ToGameSpace(double scale,
                                   const google::protobuf::RepeatedPtrField<std::string>& axes) {
  if (!(scale > 0 && InRange(scale))) {
    return absl::InvalidArgumentError("scale must be above 0, and at most 1e9");
  }
  if (axes.empty()) return Affine{{{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}}};
  Affine to_game;
  Vec3 used;
  for (int game_axis = 0; game_axis < 3 && axes.size() == 3; ++game_axis) {
    absl::string_view name = absl::StripPrefix(axes[game_axis], "+");
    const double sign = absl::ConsumePrefix(&name, "-") ? -1 : 1;
    const int file_axis = name.size() == 1 ? absl::ascii_tolower(name[0]) - 'x' : -1;
    if (file_axis < 0 || file_axis > 2) break;
    to_game.axes[file_axis] = AlongAxis(game_axis, sign * scale);
    used = used + AlongAxis(file_axis, 1);
  }
  if (used == Splat(1)) return to_game;
  return absl::InvalidArgumentError("axes must name x, y and z once each, as in [x, -z, y]");
}

}  // namespace hindsight
