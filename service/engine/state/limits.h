#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hindsight/v1/setup.pb.h"

namespace hindsight {

// Every limit's refusal ends with its flag in this form, which is how metrics tell them apart.
inline std::string DescribeLimit(absl::string_view what, absl::string_view flag, uint64_t limit) {
  return absl::StrCat(what, "; the limit is ", limit, " (raise it with --", flag, ")");
}

inline absl::Status LimitReached(absl::string_view what, absl::string_view flag, uint64_t limit) {
  return absl::ResourceExhaustedError(DescribeLimit(what, flag, limit));
}

struct MatchLimit {
  const char* flag;
  uint32_t (v1::MatchLimits::*get)() const;
  void (v1::MatchLimits::*set)(uint32_t);
  uint32_t default_value;
  const char* help;
};

inline constexpr std::array<MatchLimit, 9> kMatchLimits = {{
    {"max-actors", &v1::MatchLimits::max_actors, &v1::MatchLimits::set_max_actors, 65'536,
     "Actors in one match, obstacles included"},
    {"max-bones", &v1::MatchLimits::max_bones, &v1::MatchLimits::set_max_bones, 1024,
     "Bones in one rig"},
    {"max-hitboxes", &v1::MatchLimits::max_hitboxes, &v1::MatchLimits::set_max_hitboxes, 1024,
     "Hitboxes in one rig"},
    {"max-frame-commands", &v1::MatchLimits::max_frame_commands,
     &v1::MatchLimits::set_max_frame_commands, 16'384, "Commands in one frame"},
    {"max-frame-pellets", &v1::MatchLimits::max_frame_pellets,
     &v1::MatchLimits::set_max_frame_pellets, 65'536, "Pellets that one frame's commands fire"},
    {"max-frame-work", &v1::MatchLimits::max_frame_work, &v1::MatchLimits::set_max_frame_work,
     2'000'000, "Rays, projectile steps, sweep steps and timers in one frame"},
    {"max-projectiles", &v1::MatchLimits::max_projectiles, &v1::MatchLimits::set_max_projectiles,
     16'384, "Live projectiles in one match"},
    {"max-actor-effects", &v1::MatchLimits::max_actor_effects,
     &v1::MatchLimits::set_max_actor_effects, 256, "Effects running on one actor"},
    {"max-history-mib", &v1::MatchLimits::max_history_mib, &v1::MatchLimits::set_max_history_mib,
     256, "Memory for one match's poses and lives, in MiB"},
}};

inline v1::MatchLimits DefaultMatchLimits() {
  v1::MatchLimits limits;
  for (const MatchLimit& limit : kMatchLimits) (limits.*limit.set)(limit.default_value);
  return limits;
}

}  // namespace hindsight
