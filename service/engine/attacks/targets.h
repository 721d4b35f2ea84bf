// Who can be struck at a past time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "service/engine/attacks/contacts.h"
#include "service/engine/state/scene.h"

namespace hindsight {

// Which actors something meets. All that it is given must outlive it.
class TargetFilter {
 public:
  // It meets no life of the source's id, none of the `ignored` ids, which are in order, and no
  // obstacle that lets it through.
  TargetFilter(const Rules& rules, const Credit& source, Passage passage,
               std::span<const uint32_t> ignored = {})
      : rules_(&rules),
        source_id_(source.actor_id),
        team_(source.team),
        passage_(passage),
        ignored_(ignored) {
    HINDSIGHT_ASSERT(std::is_sorted(ignored.begin(), ignored.end()));
  }
  // For a weapon's pellet or blade, which does not meet what its contacts pass either.
  TargetFilter(const Rules& rules, const Credit& source, const WeaponRules& weapon,
               std::span<const uint32_t> ignored = {})
      : TargetFilter(rules, source, weapon.is_grenade() ? Passage::kGrenade : Passage::kShot,
                     ignored) {
    contacts_ = &weapon.contacts;
  }

  // For a blast, which meets its source too.
  TargetFilter WithSource() const {
    TargetFilter filter = *this;
    filter.source_id_ = 0;
    return filter;
  }

  Passage passage() const { return passage_; }
  uint32_t team() const { return team_; }

  bool Admits(const Actor& actor, int64_t time_us) const {
    return time_us <= actor.ended_us && actor.id != source_id_ &&
           Blocks(*rules_, actor, passage_, team_) &&
           (contacts_ == nullptr || !contacts_->Passes(ContactKindOf(*rules_, team_, actor))) &&
           !std::binary_search(ignored_.begin(), ignored_.end(), actor.id);
  }

 private:
  const Rules* rules_;
  uint32_t source_id_;
  uint32_t team_;
  Passage passage_;
  std::span<const uint32_t> ignored_;
  const ContactRules* contacts_ = nullptr;
};

// The hitbox nearest to `point`, if any is within `radius`.
std::optional<NearestHitbox> NearestWithin(const PosedBody& pose, const Vec3& point, double radius,
                                           WorkBudget& budget);

}  // namespace hindsight
