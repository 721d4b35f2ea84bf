#include "service/engine/match/snapshot.h"

#include "absl/container/flat_hash_set.h"
#include "service/engine/attacks/fairness.h"
#include "service/engine/match/lives.h"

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

bool IsIn(Index index, size_t size) { return index >= 0 && static_cast<size_t>(index) < size; }

class SnapshotCheck {
 public:
  SnapshotCheck(const MatchConfig& config, const MatchState& state)
      : limits_(config.limits), rules_(*config.rules), state_(state) {}

  // Null if all is well.
  const char* FaultIn(const Actor& actor) const {
    if (!IsIn(actor.archetype, rules_.archetypes.size())) return "an unknown archetype";
    if (actor.gone() != (actor.gone_us != kForeverUs) || actor.ended_us > actor.gone_us ||
        (actor.gone() && actor.touched) || actor.latest_client_us > state_.now_us) {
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
    if (!All(actor.runs, [&](const ActionRun& run) { return RunFits(run); }))
      return "an unknown move";
    return nullptr;
  }

  bool ProjectilesFit() const {
    std::vector<uint32_t> pool_use(rules_.pools.size());
    uint64_t last_id = 0;
    for (const Projectile& p : state_.projectiles) {
      const auto* kind = DeliveryOf<ProjectileRules>(p.weapon);
      if (kind == nullptr || std::exchange(last_id, p.id) >= p.id ||
          p.id >= state_.next_projectile_id || p.flown_us != state_.now_us ||
          p.arc_us > p.flown_us || p.expires_us < p.flown_us || !InRange(p.arc_position / 4) ||
          (kind->pool != kNone && ++pool_use[kind->pool] > rules_.pools[kind->pool].size)) {
        return false;
      }
    }
    return state_.projectiles.size() <= limits_.max_projectiles();
  }

 private:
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
    return (actor.equipped == kNone || WeaponOf(actor.equipped) != nullptr) &&
           All(actor.items, [&](const ItemState& record) {
             return IsIn(record.item, rules_.items.size()) &&
                    std::exchange(last, record.item) < record.item;
           });
  }

  bool RunFits(const ActionRun& run) const {
    return IsIn(run.move, rules_.moves.size()) && IsValidTime(run.start_us) && run.lag_us >= 0 &&
           run.lag_us <= rules_.fairness.max_rewind_us && run.swept_us >= run.start_us &&
           LengthSquared(run.aim) < 1.001 &&
           (run.aim == Vec3{} || LengthSquared(run.aim) > 0.999) &&
           (run.weapon == kNone || DeliveryOf<MeleeRules>(run.weapon) != nullptr);
  }

  const v1::MatchLimits& limits_;
  const Rules& rules_;
  const MatchState& state_;
};

}  // namespace

std::vector<Anchor> TakeAnchors(const World& world) {
  std::vector<Anchor> anchors;
  world.history.PrefetchPoses(world.HorizonUs());
  for (const Actor& actor : world.state.actors) {
    if (actor.serial == 0) continue;
    const Track& track = world.history.track(world.SlotOf(actor));
    if (!track.Covers(world.HorizonUs())) continue;
    const Keyframe last = track.StretchAt(world.HorizonUs()).from;
    anchors.push_back({world.SlotOf(actor), last.sample->time_us, last.sample->root.position,
                       last.sample->root.rotation, last.BonesAsFloats(track.body().bone_count())});
  }
  return anchors;
}

absl::Status RestoreAnchors(World& world, const std::vector<Anchor>& anchors) {
  const std::vector<Actor>& actors = world.state.actors;
  for (const Anchor& anchor : anchors) {
    if (anchor.slot >= actors.size() || actors[anchor.slot].serial == 0 ||
        world.history.track(anchor.slot).size() > 0 || !IsValidTime(anchor.time_us) ||
        anchor.time_us > world.HorizonUs()) {
      return Unfit("a pose that belongs to no life");
    }
    const PoseFault fault = world.history.Add(anchor.slot,
                                              {anchor.time_us,
                                               {anchor.position, anchor.rotation},
                                               std::as_bytes(std::span(anchor.bones))},
                                              {});
    if (fault == PoseFault::kOutOfMemory) {
      FailForMemory(world);
      return world.failure;
    }
    if (fault != PoseFault::kFine) return Unfit("a pose that does not fit its rig");
  }
  world.history.Settle();
  return absl::OkStatus();
}

absl::Status CheckSnapshot(const MatchConfig& config, const Snapshot& snapshot) {
  const MatchState& state = snapshot.state;
  if (!IsValidTime(state.start_us) || !IsValidTime(state.now_us) ||
      state.start_us > state.previous_us || state.previous_us > state.now_us ||
      !IsValidTime(snapshot.before_refill_us) ||
      snapshot.refill_frame_index >= state.next_frame_index ||
      state.next_sequence - 1 >= kNoFrame / 2 || state.next_projectile_id - 1 >= kNoFrame / 2 ||
      state.next_frame_index >= kNoFrame / 2) {
    return Unfit("times or counters that disagree");
  }
  const SnapshotCheck check(config, state);
  absl::flat_hash_set<uint32_t> ids;
  for (const Actor& actor : state.actors) {
    if (actor.serial == 0) continue;
    if (const char* fault = check.FaultIn(actor)) return Unfit(fault);
    if (actor.id == 0 || (!actor.gone() && !ids.insert(actor.id).second))
      return Unfit("an id used twice");
  }
  if (ids.size() > config.limits.max_actors()) return Unfit("more actors than its limit");
  if (!check.ProjectilesFit()) return Unfit("a projectile that its weapon cannot have launched");
  return absl::OkStatus();
}

}  // namespace hindsight
