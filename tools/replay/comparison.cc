#include "tools/replay/comparison.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/report/text_table.h"

namespace hindsight {

void Comparison::Add(const v1::Frame& frame, const v1::FrameResult& recorded,
                     const v1::FrameResult& other) {
  const int64_t time_us = frame.time_us() - start_us_.value_or(frame.time_us());
  if (!start_us_) start_us_ = frame.time_us();
  for (int side = 0; side < 2; ++side) {
    const v1::FrameResult& result = side == 0 ? recorded : other;
    const auto fate_of = [&](uint32_t actor_id, uint64_t command_id) -> Fate& {
      return commands_.try_emplace({actor_id, command_id}, Command{time_us})
          .first->second.fates[side];
    };
    for (int i = 0; i < frame.commands_size(); ++i) {
      if (result.verdicts(i).outcome() == v1::OUTCOME_ACCEPTED) continue;
      fate_of(frame.commands(i).actor_id(), frame.commands(i).id()).outcome =
          result.verdicts(i).outcome();
    }
    for (const v1::Problem& problem : result.problems()) {
      // Other rules kill at other times, so the game's own deaths may well find the dead.
      if (problem.kind() == v1::Problem::KIND_DEATH) continue;
      ++skipped_[side];
      if (skipped_[side] > skipped_[0] && first_new_problem_.empty())
        first_new_problem_ = absl::StrCat("actor ", problem.actor_id(), ": ", problem.detail());
    }
    for (const v1::Hit& hit : result.hits()) ++fate_of(hit.source_id(), hit.command_id()).hits;
    for (const v1::Damage& damage : result.damages()) {
      Fate& fate = fate_of(damage.source_id(), damage.command_id());
      fate.damage += damage.amount();
      fate.kills += damage.fatal() ? 1 : 0;
    }
  }
}

std::string Comparison::InWords(const Fate& fate) {
  if (fate.outcome != v1::OUTCOME_ACCEPTED) {
    return "refused: " +
           absl::AsciiStrToLower(v1::Outcome_Name(fate.outcome).substr(sizeof "OUTCOME"));
  }
  if (fate.hits == 0) return "no hit";
  return absl::StrCat(fate.hits, fate.hits == 1 ? " hit for " : " hits for ", Figure(fate.damage),
                      fate.kills > 0 ? ", kills" : "");
}

std::string Comparison::Describe(size_t max_rows) const {
  Fate totals[2];
  int refusals[2] = {};
  std::vector<const decltype(commands_)::value_type*> differing;
  for (const auto& entry : commands_) {
    const auto& fates = entry.second.fates;
    for (int side = 0; side < 2; ++side) {
      totals[side].hits += fates[side].hits;
      totals[side].damage += fates[side].damage;
      totals[side].kills += fates[side].kills;
      refusals[side] += fates[side].outcome != v1::OUTCOME_ACCEPTED ? 1 : 0;
    }
    if (fates[0] != fates[1]) differing.push_back(&entry);
  }
  TextTable summary({"", "recorded", "other rules"}, 1);
  summary.Add({"hits", Figure(totals[0].hits), Figure(totals[1].hits)});
  summary.Add({"damage", Figure(totals[0].damage), Figure(totals[1].damage)});
  summary.Add({"kills", Figure(totals[0].kills), Figure(totals[1].kills)});
  summary.Add({"refusals", Figure(refusals[0]), Figure(refusals[1])});
  std::string head = summary.Aligned();
  if (skipped_[1] > skipped_[0]) {
    absl::StrAppend(&head, "\nThe other rules skip ", skipped_[1] - skipped_[0],
                    " more spawns and poses, first for ", Printable(first_new_problem_), ".\n");
  }
  if (differing.empty()) return head + "\nNo command comes out differently.\n";

  std::stable_sort(differing.begin(), differing.end(), [](const auto* a, const auto* b) {
    return a->second.time_us < b->second.time_us;
  });
  TextTable rows({"seconds", "player", "command", "recorded", "other rules"}, 5);
  for (size_t i = 0; i < std::min(differing.size(), max_rows); ++i) {
    const auto& [key, command] = *differing[i];
    rows.Add({Figure(static_cast<double>(command.time_us) / 1e6), absl::StrCat(key.first),
              absl::StrCat(key.second), InWords(command.fates[0]), InWords(command.fates[1])});
  }
  return absl::StrCat(head, "\n", differing.size(), " commands come out differently",
                      differing.size() > max_rows ? absl::StrCat("; the first ", max_rows) : "",
                      ":\n", rows.Aligned());
}

}  // namespace hindsight
