#include "tools/replay/player_report.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

// Whether any level of its zone's tag, or else its hitbox's name, is "head".
bool IsHead(const v1::Hit& hit) {
  const std::string& name = hit.zone().empty() ? hit.hitbox() : hit.zone();
  return hit.cause() != v1::CAUSE_BLAST && hit.cause() != v1::CAUSE_AREA &&
         absl::StrContains("." + absl::AsciiStrToLower(name) + ".", ".head.");
}

// Hurting a door or oneself is no credit to a player.
bool IsOnAnother(const Scene& scene, const auto& event) {
  const Actor* target = scene.actors().Find(event.target_id());
  return event.target_id() != event.source_id() &&
         (target == nullptr || !ArchetypeOf(scene.rules(), *target).obstacle);
}

}  // namespace

void PlayerReport::Add(const Scene& scene, const v1::Frame& frame, const v1::FrameResult& result) {
  for (int i = 0; i < frame.commands_size(); ++i) {
    if (!frame.commands(i).has_fire()) continue;
    Player& player = players_[frame.commands(i).actor_id()];
    const v1::Verdict& verdict = result.verdicts(i);
    if (verdict.outcome() != v1::OUTCOME_ACCEPTED) {
      ++player.refused;
      continue;
    }
    ++player.fired;
    player.accepted.insert(verdict.command_id());
    if (verdict.rewind().limit() != v1::Rewind::LIMIT_UNSPECIFIED) ++player.clamped;
    const double rewind_ms =
        static_cast<double>(result.time_us() - verdict.rewind().used_us()) / 1000;
    player.total_rewind_ms += rewind_ms;
    player.deepest_rewind_ms = std::max(player.deepest_rewind_ms, rewind_ms);
  }
  for (const v1::Hit& hit : result.hits()) {
    const auto player = players_.find(hit.source_id());
    if (player == players_.end() || !IsOnAnother(scene, hit) ||
        !player->second.accepted.contains(hit.command_id())) {
      continue;
    }
    player->second.hit.insert(hit.command_id());
    if (IsHead(hit)) player->second.headshots.insert(hit.command_id());
  }
  for (const v1::Damage& damage : result.damages()) {
    if (damage.source_id() == 0 || !IsOnAnother(scene, damage)) continue;
    Player& player = players_[damage.source_id()];
    player.damage += damage.amount();
    if (damage.fatal()) ++player.kills;
  }
}

TextTable PlayerReport::Table() const {
  TextTable table({"player", "shots", "accuracy", "headshots", "damage", "kills", "mean rewind ms",
                   "deepest ms", "clamped", "refused"},
                  /*text_columns=*/1);
  for (const auto& [id, player] : players_) {
    const auto hits = static_cast<double>(player.hit.size());
    table.Add({absl::StrCat(id), absl::StrCat(player.fired), Percent(hits, player.fired),
               Percent(static_cast<double>(player.headshots.size()), hits), Figure(player.damage),
               absl::StrCat(player.kills),
               player.fired > 0 ? Figure(player.total_rewind_ms / player.fired) : "-",
               Figure(player.deepest_rewind_ms), absl::StrCat(player.clamped),
               absl::StrCat(player.refused)});
  }
  return table;
}

}  // namespace hindsight
