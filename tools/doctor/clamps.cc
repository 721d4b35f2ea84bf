#include "tools/doctor/clamps.h"

#include "tools/report/words.h"

namespace hindsight {
namespace {

// Any connection has a spike now and then.
constexpr double kNotableShare = 0.05;

std::string MedianMs(std::vector<int64_t> spans_us) {
  std::ranges::nth_element(spans_us, spans_us.begin() + std::ssize(spans_us) / 2);
  return MillisecondsIn(spans_us[spans_us.size() / 2]);
}

const char* NameOfLimit(v1::Rewind::Limit limit) {
  if (limit == v1::Rewind::LIMIT_WINDOW) return "The window";
  if (limit == v1::Rewind::LIMIT_LATENCY) return "The latency limit";
  return limit == v1::Rewind::LIMIT_BACKTRACK ? "The backtrack limit" : "The server's clock";
}

}  // namespace

void ClampLog::Add(uint32_t player_id, const v1::Verdict& verdict, int64_t now_us) {
  const v1::Rewind& rewind = verdict.rewind();
  Player& player = players_[player_id];
  ++player.attacks;
  if (!WasClamped(rewind)) return;
  ++player.limits[rewind.limit()];
  if (verdict.outcome() == v1::OUTCOME_TOO_LATE) ++player.refused;
  player.asked_us.push_back(now_us - rewind.asked_us());
  player.used_us.push_back(now_us - rewind.used_us());
}

bool ClampLog::IsOftenClamped(uint32_t player_id) const {
  const auto player = players_.find(player_id);
  return player != players_.end() &&
         static_cast<double>(player->second.asked_us.size()) >=
             kNotableShare * static_cast<double>(player->second.attacks);
}

bool ClampLog::IsAnyOftenClamped() const {
  return std::ranges::any_of(players_,
                             [&](const auto& entry) { return IsOftenClamped(entry.first); });
}

Remarks ClampLog::Describe(const std::map<uint32_t, Tally>& lifted) const {
  Remarks remarks;
  for (const auto& [id, player] : players_) {
    if (!IsOftenClamped(id)) continue;
    const v1::Rewind::Limit limit =
        std::ranges::max_element(player.limits, {}, [](const auto& one) {
          return one.second;
        })->first;
    std::string text =
        absl::StrCat(NameOfLimit(limit), " clamps player ", id, ", in ", player.asked_us.size(),
                     " of ", Counted(player.attacks, "attack"), ". They are stamped about ",
                     MedianMs(player.asked_us), " ms ");
    absl::StrAppend(&text,
                    limit == v1::Rewind::LIMIT_FUTURE
                        ? "ahead of it."
                        : absl::StrCat("back, and ", player.refused > 0 ? "may have " : "get ",
                                       MedianMs(player.used_us), "."));
    if (player.refused > 0) {
      absl::StrAppend(&text, " The late_policy refused ", player.refused, " of them.");
    }
    if (lifted.contains(id) && lifted.at(id).misses > 0) {
      absl::StrAppend(&text, " As asked, ", lifted.at(id).misses_that_hit, " of the ",
                      lifted.at(id).misses, " that missed and were run again would have hit.");
    }
    remarks.push_back({Remark::Kind::kFault, std::move(text)});
  }
  if (remarks.empty() && !players_.empty()) {
    remarks.push_back({Remark::Kind::kSound, "No limit clamps any player in 5% of their attacks."});
  }
  return remarks;
}

}  // namespace hindsight
