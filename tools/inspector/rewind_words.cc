#include "tools/inspector/rewind_words.h"

#include "service/engine/state/refusal.h"
#include "tools/report/words.h"

namespace hindsight {

std::string RewindReason(const v1::Command& command, const v1::Rewind& rewind, int64_t now_us) {
  const std::string asked = Milliseconds(now_us - rewind.asked_us());
  const std::string used =
      absl::StrCat(", so it was rewound ", Milliseconds(now_us - rewind.used_us()), ".");
  switch (rewind.limit()) {
    case v1::Rewind::LIMIT_FUTURE:
      return "Its stamp is later than the frame, so it was not rewound.";
    case v1::Rewind::LIMIT_WINDOW:
      return absl::StrCat("It asked for ", asked, ", which is more than the rewind window", used);
    case v1::Rewind::LIMIT_LATENCY:
      return absl::StrCat(
          "It asked for ", asked, ", and the player's latency is only ",
          Milliseconds(command.latency().rtt_us() + command.latency().interp_delay_us()), used);
    case v1::Rewind::LIMIT_BACKTRACK:
      return absl::StrCat("It asked for ", asked,
                          ", but the player had already claimed a later time", used);
    case v1::Rewind::LIMIT_MATCH_START:
      return absl::StrCat("It asked for ", asked, ", which is before the match began", used);
    default:
      break;
  }
  if (command.has_client_time_us()) return absl::StrCat("It was rewound ", asked, ", as it asked.");
  return command.has_latency()
             ? absl::StrCat("It had no stamp, so it was rewound by its latency, ", asked, ".")
             : "It had no stamp and no latency, so it was not rewound.";
}

std::string ClampHeadline(const v1::Command& command, const v1::Rewind& rewind, int64_t now_us) {
  const std::string asked = MillisecondsIn(now_us - rewind.asked_us());
  const std::string start = absl::StrCat(
      command.has_client_time_us() ? "Stamped " : "Its latency asks for ", asked, " ms back, ");
  const std::string allowed = MillisecondsIn(now_us - rewind.used_us());
  if (rewind.limit() == v1::Rewind::LIMIT_FUTURE) {
    return absl::StrCat("Stamped ", asked, " ms ahead of the server, so it was not rewound");
  }
  if (rewind.limit() == v1::Rewind::LIMIT_UNSPECIFIED ||
      rewind.limit() == v1::Rewind::LIMIT_MATCH_START) {
    return "";
  }
  if (rewind.used_us() == now_us) return start + "which is too far, so it was not rewound";
  if (rewind.limit() == v1::Rewind::LIMIT_WINDOW) return start + "and the window allows " + allowed;
  return rewind.limit() == v1::Rewind::LIMIT_LATENCY
             ? start + "and the player's latency allows " + allowed
             : start + "and the player's earlier stamps allow " + allowed;
}

}  // namespace hindsight
