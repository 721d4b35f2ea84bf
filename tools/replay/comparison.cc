#include "tools/replay/comparison.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "service/base/time.h"
#include "tools/report/text_table.h"

namespace hindsight {

void Comparison::Add(const v1::Frame& frame, const v1::FrameResult& recorded,
                     const v1::FrameResult& other) {
  if (!start_us_) start_us_ = recorded.time_us();
  const int64_t time_us = recorded.time_us() - *start_us_;
  for (const int side : {kRecorded, kOther}) {
    const v1::FrameResult& result = side == kRecorded ? recorded : other;
    const auto summary_of = [&](uint32_t actor_id, uint64_t command_id) -> Summary& {
      const auto entry = commands_.try_emplace({actor_id, command_id}, Command{time_us}).first;
      return entry->second.summaries[side];
    };
    for (int i = 0; i < frame.commands_size(); ++i) {
      if (result.verdicts(i).outcome() == v1::OUTCOME_ACCEPTED) continue;
      summary_of(frame.commands(i).actor_id(), frame.commands(i).id()).outcome =
          result.verdicts(i).outcome();
    }
    for (const v1::Problem& problem : result.problems()) {
      // Other rules kill at other times, so the game may report the death of an actor that is
      // already dead.
      if (problem.kind() == v1::Problem::KIND_DEATH) continue;
      ++skipped_[side];
      if (skipped_[side] > skipped_[kRecorded] && first_new_problem_.empty()) {
        first_new_problem_ = absl::StrCat("actor ", problem.actor_id(), ": ", problem.detail());
      }
    }
    for (const v1::Hit& hit : result.hits()) {
      ++summary_of(hit.source_id(), hit.command_id()).hits;
      ++weapons_[hit.weapon()][side].hits;
    }
    for (const v1::Damage& damage : result.damages()) {
      for (Summary* summary : {&summary_of(damage.source_id(), damage.command_id()),
                               &weapons_[damage.weapon()][side]}) {
        summary->damage += damage.amount();
        if (damage.fatal()) ++summary->kills;
      }
    }
  }
}

std::string Comparison::InWords(const Summary& summary) {
  if (summary.outcome != v1::OUTCOME_ACCEPTED) {
    constexpr size_t kPrefixLength = std::char_traits<char>::length("OUTCOME_");
    return "refused: " +
           absl::AsciiStrToLower(v1::Outcome_Name(summary.outcome).substr(kPrefixLength));
  }
  const std::string kills = summary.kills > 1    ? absl::StrCat(", kills ", summary.kills)
                            : summary.kills == 1 ? ", kills"
                                                 : "";
  if (summary.hits == 0) return "no hit" + kills;
  return absl::StrCat(summary.hits, summary.hits == 1 ? " hit for " : " hits for ",
                      Figure(summary.damage), kills);
}

std::string Comparison::DescribeWeapons() const {
  TextTable table({"weapon", "hits", "other", "damage", "other", "kills", "other"},
                  /*text_columns=*/1);
  std::vector<std::string> unchanged;
  for (const auto& [id, sides] : weapons_) {
    const std::string name = id.empty() ? "(the game)" : id;
    const auto& [recorded, other] = sides;
    if (InWords(recorded) == InWords(other)) {
      unchanged.push_back(Printable(name));
      continue;
    }
    table.Add({name, Figure(recorded.hits), Figure(other.hits), Figure(recorded.damage),
               Figure(other.damage), Figure(recorded.kills), Figure(other.kills)});
  }
  if (unchanged.size() == weapons_.size()) return "";
  if (unchanged.empty()) return "\n" + table.Aligned();
  return absl::StrCat("\n", table.Aligned(), "Unchanged: ", absl::StrJoin(unchanged, ", "), ".\n");
}

std::string Comparison::Describe(size_t max_rows) const {
  Summary totals[2];
  int refusals[2] = {};
  std::vector<const decltype(commands_)::value_type*> differing;
  for (const auto& entry : commands_) {
    const auto& summaries = entry.second.summaries;
    for (const int side : {kRecorded, kOther}) {
      totals[side].hits += summaries[side].hits;
      totals[side].damage += summaries[side].damage;
      totals[side].kills += summaries[side].kills;
      if (summaries[side].outcome != v1::OUTCOME_ACCEPTED) ++refusals[side];
    }
    if (InWords(summaries[kRecorded]) != InWords(summaries[kOther])) differing.push_back(&entry);
  }
  TextTable totals_table({"", "recorded", "other rules"}, /*text_columns=*/1);
  totals_table.Add({"hits", Figure(totals[kRecorded].hits), Figure(totals[kOther].hits)});
  totals_table.Add({"damage", Figure(totals[kRecorded].damage), Figure(totals[kOther].damage)});
  totals_table.Add({"kills", Figure(totals[kRecorded].kills), Figure(totals[kOther].kills)});
  totals_table.Add({"refusals", Figure(refusals[kRecorded]), Figure(refusals[kOther])});
  std::string head = totals_table.Aligned() + DescribeWeapons();
  if (skipped_[kOther] > skipped_[kRecorded]) {
    absl::StrAppend(&head, "\nThe other rules skip ", skipped_[kOther] - skipped_[kRecorded],
                    " more spawns and poses, first for ", Printable(first_new_problem_), ".\n");
  }
  if (differing.empty()) return head + "\nNo command comes out differently.\n";

  std::stable_sort(differing.begin(), differing.end(), [](const auto* a, const auto* b) {
    return a->second.time_us < b->second.time_us;
  });
  TextTable rows({"seconds", "player", "command", "recorded", "other rules"}, /*text_columns=*/5);
  for (size_t i = 0; i < std::min(differing.size(), max_rows); ++i) {
    const auto& [key, command] = *differing[i];
    rows.Add({Figure(static_cast<double>(command.time_us) / kUsPerSecond), absl::StrCat(key.first),
              absl::StrCat(key.second), InWords(command.summaries[kRecorded]),
              InWords(command.summaries[kOther])});
  }
  return absl::StrCat(head, "\n", differing.size(), " commands come out differently",
                      differing.size() > max_rows ? absl::StrCat("; the first ", max_rows) : "",
                      ":\n", rows.Aligned());
}

}  // namespace hindsight
