#include "service/engine/match/admission.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "service/engine/state/limits.h"

namespace hindsight {
namespace {

// The most that it can fire.
uint32_t PelletsOf(const Rules& rules, const v1::Command& command) {
  if (!command.has_fire()) return 0;
  const Index item = rules.items.names.Find(command.fire().weapon());
  if (item == kNone || rules.items[item].weapon() == nullptr) return 0;
  const auto given = static_cast<uint32_t>(command.fire().pellets_size());
  const uint32_t most = rules.weapon(item).pellets;
  return given > 0 ? std::min(given, most) : most;
}

// Marks the commands that do not fit in `limit`, or gives nothing if all do.
std::vector<bool> FindExcess(const v1::Frame& frame, uint64_t limit,
                             absl::FunctionRef<uint64_t(int index)> cost_of) {
  uint64_t asked = 0;
  for (int i = 0; i < frame.commands_size(); ++i) asked += cost_of(i);
  if (asked <= limit) return {};

  // Each command's index, after what its account has asked for up to and with it.
  std::vector<std::pair<uint64_t, int>> turns;
  absl::flat_hash_map<uint64_t, uint64_t> asked_by_account;
  for (int i = 0; i < frame.commands_size(); ++i) {
    uint64_t& so_far = asked_by_account[AccountOf(frame.commands(i)).key()];
    so_far += cost_of(i);
    turns.emplace_back(so_far, i);
  }
  std::sort(turns.begin(), turns.end());

  std::vector<bool> is_excess(frame.commands_size());
  uint64_t left = limit;
  for (const auto& [so_far, index] : turns) {
    const uint64_t cost = cost_of(index);
    is_excess[index] = cost > left;
    if (cost <= left) left -= cost;
  }
  return is_excess;
}

bool IsMarked(const std::vector<bool>& marks, size_t index) {
  return !marks.empty() && marks[index];
}

}  // namespace

Account AccountOf(const v1::Command& command) {
  const bool is_game =
      command.has_give_item() || command.has_take_item() || command.has_apply_effect() ||
      command.has_remove_effects() || command.has_set_tags() || command.has_set_attributes() ||
      command.has_heal() || command.has_deal_damage() || command.has_reset_round() ||
      command.has_export_actor() || command.has_set_actions();
  return {command.actor_id(), is_game};
}

Admission::Admission(const MatchConfig& config, const v1::Frame& frame) : limits_(config.limits) {
  is_over_commands_ = FindExcess(frame, limits_.max_frame_commands(), [](int) { return 1; });
  is_over_pellets_ = FindExcess(frame, limits_.max_frame_pellets(), [&](int index) {
    return IsMarked(is_over_commands_, index) ? 0 : PelletsOf(*config.rules, frame.commands(index));
  });
}

std::optional<Refusal> Admission::Check(size_t index) const {
  if (IsMarked(is_over_commands_, index)) {
    return Refusal{v1::OUTCOME_OVER_LIMIT, DescribeLimit("too many commands", "max-frame-commands",
                                                         limits_.max_frame_commands())};
  }
  if (IsMarked(is_over_pellets_, index)) {
    return Refusal{v1::OUTCOME_OVER_LIMIT, DescribeLimit("too many pellets", "max-frame-pellets",
                                                         limits_.max_frame_pellets())};
  }
  return std::nullopt;
}

}  // namespace hindsight
