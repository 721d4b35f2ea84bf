#include "service/engine/match/snapshot.h"

#include "absl/container/flat_hash_set.h"
#include "service/engine/state/live_areas.h"
#include "service/engine/state/view.h"

namespace hindsight {
namespace {

absl::Status Unfit(absl::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat("the checkpoint does not fit this setup: it has ", what));
}

template <typename Range, typename Test>
bool All(const Range& range, Test test) {
  return std::all_of(range.begin(), range.end(), test);
}

bool IsSorted(const std::vector<uint32_t>& ids) { return std::is_sorted(ids.begin(), ids.end()); }

bool IsIn(Index index, size_t size) { return index >= 0 && static_cast<size_t>(index) < size; }

class SnapshotCheck {
 public:
  SnapshotCheck(const MatchConfig& config, const MatchState& state)
      : limits_(config.limits), rules_(*config.rules), state_(state) {}

  // Null if all is well.
  const char* FaultIn(const Actor& actor) const {
    if (!IsIn(actor.archetype, rules_.archetypes.size())) return "an unknown archetype";
    if (actor.gone() != (actor.gone_us != kForeverUs) || actor.ended_us > actor.gone_us ||
        (actor.gone() && actor.changed) || actor.latest_client_us > state_.now_us) {
      return "a life whose times disagree";
    }
    if (!AttributesFit(actor)) return "other attributes";
    if (!TagsFit(actor)) return "an unknown tag";
    if (!ItemsFit(actor)) return "an unknown item";
    const auto effect_fits = [&](const EffectState& effect) {
      return IsIn(effect.effect, rules_.effects.size()) &&
             (rules_.effects[effect.effect].period_us > 0 || effect.next_tick_us == kForeverUs);
    };
    if (!All(actor.effects, effect_fits)) return "an unknown effect";
    // A life that has left is never reported again, so it keeps those that ended as it left.
    if (!actor.gone() && !actor.ended_effects.empty()) return "an effect whose end is unreported";
    if (!All(actor.runs, [&](const ActionRun& run) { return RunFits(run); })) {
      return "an unknown move";
    }
    const auto is_threshold = [&](Index index) { return IsIn(index, rules_.thresholds.size()); };
    if (!All(actor.thresholds, is_threshold) || !std::ranges::is_sorted(actor.thresholds)) {
      return "an unknown threshold";
    }
    const auto is_action = [&](const ActionGrant& grant) {
      return IsIn(grant.action, rules_.actions.size());
    };
    if (!All(actor.grants, is_action)) return "an unknown action";
    const auto is_group = [&](const RefireTimer& timer) {
      return IsIn(timer.group, rules_.refire_groups.size());
    };
    if (!All(actor.refire_timers, is_group)) return "an unknown refire group";
    return nullptr;
  }

  bool ProjectilesFit() const {
    std::vector<uint32_t> pool_use(rules_.pools.size());
    uint64_t last_id = 0;
    for (const Projectile& p : state_.projectiles) {
      const auto* kind = DeliveryOf<ProjectileRules>(p.weapon);
      if (kind == nullptr || p.id <= last_id || p.id >= state_.next_projectile_id) return false;
      last_id = p.id;
      if (p.flown_us > state_.now_us || p.arc_us > p.flown_us || p.expires_us < p.flown_us) {
        return false;
      }
      if (!InRange(p.arc_position / 4)) return false;
      if (!SpanFits(p.drawn_from_us, p.drawn_to_us) || !RidesFit(p)) return false;
      if (!IsSorted(p.pellet.ignored) || !IsSorted(p.pellet.pierced)) return false;
      if (!IsSorted(p.pellet.bounced_off) || !SourceFits(p.source)) return false;
      if ((p.stuck && !p.resting) || kind->homing.has_value() != (p.steers_us != kForeverUs)) {
        return false;
      }
      if (!TakeSlot(kind->pool, pool_use)) return false;
    }
    return state_.projectiles.size() <= limits_.max_projectiles();
  }

  bool AreasFit() const {
    std::vector<uint32_t> pool_use(rules_.pools.size());
    uint64_t last_id = 0;
    size_t live = 0;
    for (const AreaState& area : state_.areas) {
      if (area.id <= last_id || area.id >= state_.next_projectile_id) return false;
      last_id = area.id;
      if (!IsIn(area.area, rules_.areas.size()) || !SourceFits(area.source)) return false;
      if (!InRange(area.center) || !IsValidTime(area.start_us)) return false;
      if (area.start_us > state_.now_us || area.ends_us < area.start_us) return false;
      if (area.is_over) continue;
      ++live;
      const AreaRules& kind = rules_.areas[area.area];
      const bool ticks = area.next_tick_us != kForeverUs;
      if (ticks != (kind.period_us > 0) || area.due_us() <= state_.now_us) return false;
      if (!TakeSlot(kind.pool, pool_use)) return false;
    }
    return live <= kMaxAreas && state_.areas.size() <= 2 * kMaxAreas;
  }

 private:
  // False if the pool is full. `pool` may be kNone.
  bool TakeSlot(Index pool, std::vector<uint32_t>& pool_use) const {
    if (pool == kNone) return true;
    ++pool_use[pool];
    return pool_use[pool] <= rules_.pools[pool].size;
  }

  bool SourceFits(const Source& source) const {
    return All(source.tags, [&](Index tag) { return IsIn(tag, rules_.tags.names().size()); }) &&
           (source.values.empty() || source.values.size() == rules_.source_attributes.size());
  }

  const WeaponRules* WeaponOf(Index item) const {
    return IsIn(item, rules_.items.size()) ? rules_.items[item].weapon() : nullptr;
  }
  template <typename Delivery>
  const Delivery* DeliveryOf(Index item) const {
    return WeaponOf(item) != nullptr ? std::get_if<Delivery>(&WeaponOf(item)->delivery) : nullptr;
  }

  bool AttributesFit(const Actor& actor) const {
    if (actor.attributes.size() != static_cast<size_t>(rules_.attributes.size())) return false;
    for (Index i = 0; i < rules_.attributes.size(); ++i) {
      const AttributeState& state = actor.attributes[i];
      if (rules_.attributes[i].vital() ? state.value < 0 || state.drain_per_second < 0
                                       : state.drain_per_second != 0) {
        return false;
      }
    }
    return true;
  }

  bool TagsFit(const Actor& actor) const {
    const auto known = [&](Index tag) { return IsIn(tag, rules_.tags.names().size()); };
    const auto counted = [&](const TagCount& held) {
      return known(held.tag) && held.count < 1U << 16;
    };
    return All(actor.tags, known) && All(actor.tags_at_death, known) &&
           All(actor.game_tags, counted) && All(actor.tag_counts, counted) &&
           All(actor.reported_tags, counted);
  }

  bool ItemsFit(const Actor& actor) const {
    Index last = kNone;
    for (const ItemState& record : actor.items) {
      if (!IsIn(record.item, rules_.items.size()) || record.item <= last) return false;
      last = record.item;
    }
    return actor.equipped == kNone || WeaponOf(actor.equipped) != nullptr;
  }

  bool SpanFits(int64_t from_us, int64_t to_us) const {
    return from_us == to_us || (from_us < to_us && to_us <= state_.now_us);
  }

  bool RidesFit(const Projectile& projectile) const {
    const auto fits = [](const Ride& ride) { return IsUnit(ride.rotation); };
    return projectile.rides.empty() ||
           (projectile.rides.size() <= kMaxCarrierDepth + 1 && All(projectile.rides, fits) &&
            projectile.own_us <= state_.now_us);
  }

  bool RunFits(const ActionRun& run) const {
    return IsIn(run.move, rules_.moves.size()) && IsValidTime(run.start_us) && run.lag_us >= 0 &&
           run.lag_us <= rules_.fairness.longest_rewind_us() &&
           SpanFits(run.drawn_from_us, run.drawn_to_us) && run.swept_us >= run.start_us &&
           LengthSquared(run.aim) < 1.001 &&
           (run.aim == Vec3{} || LengthSquared(run.aim) > 0.999) &&
           (run.weapon == kNone || DeliveryOf<MeleeRules>(run.weapon) != nullptr);
  }

  const v1::MatchLimits& limits_;
  const Rules& rules_;
  const MatchState& state_;
};

}  // namespace

int64_t AnchoredUntilUs(const Rules& rules, const MatchState& state) {
  return std::max(ClockOf(rules, state).horizon_us, state.thinned_us);
}

std::vector<Anchor> TakeAnchors(const Rules& rules, const MatchState& state,
                                const History& history) {
  const int64_t horizon_us = ClockOf(rules, state).horizon_us;
  std::vector<Anchor> anchors;
  for (Slot slot = 0; slot < state.actors.size(); ++slot) {
    if (state.actors[slot].is_free()) continue;
    for (StoredPose& pose : history.StoredPoses(slot, horizon_us, AnchoredUntilUs(rules, state))) {
      anchors.push_back({slot, pose.time_us, pose.root.position, pose.root.rotation,
                         std::move(pose.bones), pose.blend_from_us, pose.carrier_id, pose.aim.pitch,
                         pose.aim.yaw});
      if (pose.appearance != Appearance()) anchors.back().appearance = {std::move(pose.appearance)};
    }
  }
  return anchors;
}

absl::Status RestoreAnchors(const MatchConfig& config, const MatchState& state,
                            std::vector<Anchor> anchors, History& history) {
  const Rules& rules = *config.rules;
  const int64_t horizon_us = ClockOf(rules, state).horizon_us;
  std::stable_sort(anchors.begin(), anchors.end(),
                   [](const Anchor& a, const Anchor& b) { return a.time_us < b.time_us; });
  absl::flat_hash_set<Slot> anchored;
  for (Anchor& anchor : anchors) {
    const bool has_life = anchor.slot < state.actors.size() && !state.actors[anchor.slot].is_free();
    const bool is_first = anchored.insert(anchor.slot).second;
    const bool is_needed = is_first || anchor.time_us > horizon_us;
    if (!has_life || !is_needed || !IsValidTime(anchor.time_us) ||
        anchor.time_us > AnchoredUntilUs(rules, state)) {
      return Unfit("a pose that belongs to no life");
    }
    const StoredPose pose{
        anchor.time_us,
        anchor.blend_from_us,
        {anchor.position, anchor.rotation},
        std::move(anchor.bones),
        anchor.carrier_id,
        {static_cast<float>(anchor.aim_pitch_degrees), static_cast<float>(anchor.aim_yaw_degrees)},
        anchor.appearance.empty() ? Appearance() : std::move(anchor.appearance.front())};
    const bool fits = history.AddStored(anchor.slot, pose, horizon_us);
    if (!fits) return Unfit("a pose that does not fit its rig");
  }
  history.FinishFrame();
  return absl::OkStatus();
}

absl::Status CheckSnapshot(const MatchConfig& config, const Snapshot& snapshot) {
  const MatchState& state = snapshot.state;
  if (!IsValidTime(state.start_us) || !IsValidTime(state.now_us) ||
      state.start_us > state.previous_us || state.previous_us > state.now_us ||
      state.thinned_us > state.now_us || state.hitch_to_us > state.now_us ||
      !IsValidTime(snapshot.before_refill_us) || state.next_frame_index == 0 ||
      snapshot.refill_frame_index > state.next_frame_index ||
      (snapshot.refill_frame_index == state.next_frame_index) !=
          (state.thinned_us == state.now_us) ||
      state.next_sequence - 1 >= kNoFrame / 2 || state.next_projectile_id - 1 >= kNoFrame / 2 ||
      state.next_frame_index >= kNoFrame / 2) {
    return Unfit("times or counters that disagree");
  }
  const SnapshotCheck check(config, state);
  absl::flat_hash_set<uint32_t> ids;
  for (const Actor& actor : state.actors) {
    if (actor.is_free()) continue;
    if (const char* fault = check.FaultIn(actor)) return Unfit(fault);
    if (actor.id == 0 || (!actor.gone() && ids.contains(actor.id))) {
      return Unfit("an id used twice");
    }
    if (!actor.gone()) ids.insert(actor.id);
  }
  if (ids.size() > config.limits.max_actors()) return Unfit("more actors than its limit");
  if (!check.ProjectilesFit()) return Unfit("a projectile that its weapon cannot have launched");
  if (!check.AreasFit()) return Unfit("an area that its rules cannot have left");
  return absl::OkStatus();
}

}  // namespace hindsight
