#include "service/engine/state/tag_checks.h"

namespace hindsight {

std::span<const Index> TagsOf(const Rules& rules, const Actor& actor, int64_t now_us) {
  const int64_t window_us = rules.fairness.trade_window_us;
  const bool can_trade = !actor.alive() && window_us > 0 && now_us - actor.ended_us <= window_us;
  return can_trade ? actor.tags_at_death : actor.tags;
}

std::optional<Refusal> CheckTags(const Rules& rules, const Actor& actor, int64_t now_us,
                                 const TagList& required, const TagList& blocking) {
  const std::span<const Index> held = TagsOf(rules, actor, now_us);
  if (const Index tag = rules.tags.FirstMissing(held, required); tag != kNone) {
    return Refuse(v1::OUTCOME_MISSING_TAG, "actor ", actor.id, " lacks ", rules.tags.names()[tag]);
  }
  if (const Index tag = rules.tags.FirstHeld(held, blocking); tag != kNone) {
    return Refuse(v1::OUTCOME_BLOCKED_BY_TAG, "actor ", actor.id, " has ", rules.tags.names()[tag]);
  }
  return std::nullopt;
}

}  // namespace hindsight
