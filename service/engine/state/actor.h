// One life of one actor.
//
// Checkpoints and state digests hold every member of these structs: fields.h lists them.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "service/base/time.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// Who answers for some damage. It stays good after that actor has gone.
struct Credit {
  uint32_t actor_id = 0;
  uint64_t serial = 0;
  uint32_t team = 0;
  uint64_t command_id = 0;
  // Keys the random draws. It is the command's id, except where one command fires several times.
  uint64_t roll_key = 0;
  // How many outcomes lie between the attack and this.
  uint32_t depth = 0;

  Credit Deeper() const {
    Credit deeper = *this;
    deeper.depth = std::min(depth, kMaxOutcomeDepth - 1) + 1;
    return deeper;
  }
};

// What an attack takes from whoever launches it. Nothing that happens to them later changes it.
struct Source {
  // False only in a checkpoint of format 1, which does not have it.
  bool is_fixed = false;
  absl::InlinedVector<Index, 8> tags;
  // Of Rules::source_attributes. Empty if there was nobody.
  absl::InlinedVector<double, 4> values;
  int64_t held_us = 0;
};

// A time on both clocks: the one that the player claims, and the server's own.
struct TwoClocks {
  int64_t asked_us = kNeverUs;
  int64_t frame_us = kNeverUs;

  TwoClocks operator+(int64_t span_us) const {
    return {std::min(asked_us + span_us, kForeverUs), std::min(frame_us + span_us, kForeverUs)};
  }
  friend TwoClocks Later(const TwoClocks& a, const TwoClocks& b) {
    return {std::max(a.asked_us, b.asked_us), std::max(a.frame_us, b.frame_us)};
  }
};

struct AttributeState {
  // For a vital, its value at `since_us`; vitals.h gives it at other times.
  double value = 0;
  double base_change = 0;
  double reported = 0;
  int64_t since_us = 0;
  int64_t regenerates_from_us = kNeverUs;
  double drain_per_second = 0;
  bool exhausted = false;
};

// It stays at a count of 0, so that dropping a weapon and taking it back resets no timer.
struct ItemState {
  Index item = kNone;
  uint32_t count = 0;
  uint32_t rounds = 0;
  double durability = 0;
  TwoClocks ready;
  TwoClocks reloaded;
  TwoClocks next_pull;
  uint32_t rounds_this_pull = 0;
  double bloom_degrees = 0;
  int64_t bloomed_us = kNeverUs;
  bool unreported = false;
  // When its last round counts as fired, and the claimed time of the first of that run of rounds.
  TwoClocks fired;
  int64_t pulled_us = kNeverUs;
};

struct EffectState {
  uint64_t sequence = 0;
  Index effect = kNone;
  uint32_t stacks = 1;
  Credit credit;
  int64_t ends_us = kForeverUs;
  int64_t next_tick_us = kForeverUs;
  // It came with the archetype.
  bool innate = false;
  bool unreported = true;
};

// One activation. It is kept a while after it ends, for combos and for hits that rewind into it.
struct ActionRun {
  uint64_t sequence = 0;
  Index move = kNone;
  Index weapon = kNone;
  uint64_t command_id = 0;
  int64_t start_us = 0;
  // The last time at which it is in force.
  int64_t end_us = 0;
  bool running = true;
  bool interrupted = false;
  bool guard_broken = false;
  uint32_t next_moment = 0;
  // How far behind the server the actor's view was.
  int64_t lag_us = 0;
  // Zero: the way the actor faces.
  Vec3 aim;
  int64_t swept_us = kForeverUs;
  std::vector<uint64_t> victims;
  // The weapon that it strikes with or is a move of, and cannot go on without.
  Index required_weapon = kNone;
  // From this time on, it is only its own recovery: it strikes, launches and defends no more.
  int64_t stopped_us = kForeverUs;
  // Its command's drawn_between, or two equal times.
  int64_t drawn_from_us = 0;
  int64_t drawn_to_us = 0;
  // What the actor rode as it aimed, or 0, and `aim` in that carrier's space.
  uint32_t aim_carrier_id = 0;
  Vec3 aim_in_carrier;

  // The last time at which it can strike, launch or defend.
  int64_t acts_until_us() const { return std::min(end_us, stopped_us - 1); }
};

struct Cooldown {
  Index action = kNone;
  TwoClocks ready;
};

// The timer that the weapons of a refire group share.
struct RefireTimer {
  Index group = kNone;
  // The one that last started it.
  Index weapon = kNone;
  TwoClocks ready;
};

// What SetActions last said of an action.
struct ActionGrant {
  Index action = kNone;
  bool granted = false;
  bool unreported = true;
};

// A swing whose timing the game keeps.
struct GameSwing {
  uint64_t id = 0;
  // It was parried, or a later swing has taken its place.
  bool is_over = false;
  std::vector<uint64_t> victims;
  // Those whose fire rate it has kept.
  std::vector<Index> weapons;
};

struct TagCount {
  Index tag = kNone;
  uint32_t count = 0;

  friend bool operator==(const TagCount&, const TagCount&) = default;
};

struct Attacker {
  uint32_t actor_id = 0;
  int64_t time_us = 0;
};

inline constexpr uint64_t kNoFrame = std::numeric_limits<uint64_t>::max();

struct Actor {
  // Never used twice in a match. 0: this slot is free.
  uint64_t serial = 0;
  uint32_t id = 0;
  uint32_t life = 0;
  uint32_t team = 0;
  Index archetype = kNone;
  // When it died or left, whichever came first.
  int64_t ended_us = kForeverUs;
  int64_t gone_us = kForeverUs;
  uint64_t spawn_frame = 0;
  uint64_t gone_frame = kNoFrame;
  int64_t latest_client_us = kNeverUs;
  // A pose has named it as a carrier, so its own attacks may meet riders.
  bool is_carrier = false;

  uint32_t level = 1;
  std::vector<AttributeState> attributes;
  std::vector<TagCount> game_tags;
  // From every source, in order of tag. `tags` is the same without the counts.
  std::vector<TagCount> tag_counts;
  std::vector<Index> tags;
  // Kept only where the dead's shots can still count.
  std::vector<Index> tags_at_death;
  std::vector<EffectState> effects;
  std::vector<Attacker> attackers;
  // Those of Rules::thresholds that it has reached, in order.
  std::vector<Index> thresholds;

  std::vector<ItemState> items;
  Index equipped = kNone;
  TwoClocks swapped;
  std::vector<ActionRun> runs;
  std::vector<Cooldown> cooldowns;
  std::vector<GameSwing> game_swings;
  std::vector<RefireTimer> refire_timers;
  std::vector<ActionGrant> grants;

  // It may differ from what the game has been told, which the rest of these hold.
  bool changed = false;
  bool introduced = false;
  Index reported_equipped = kNone;
  std::vector<TagCount> reported_tags;
  std::vector<EffectState> ended_effects;

  bool is_free() const { return serial == 0; }
  bool alive() const { return ended_us == kForeverUs; }
  bool gone() const { return gone_frame != kNoFrame; }
};

inline const ArchetypeRules& ArchetypeOf(const Rules& rules, const Actor& actor) {
  return rules.archetypes[actor.archetype];
}
inline const HitboxRules& HitboxOf(const Rules& rules, const Actor& actor, uint32_t hitbox) {
  return ArchetypeOf(rules, actor).rig->hitboxes[hitbox];
}
inline bool AreAllies(uint32_t team, const Actor& other) { return team != 0 && team == other.team; }
inline Relation RelationOf(const Credit& credit, const Actor& other) {
  if (credit.actor_id == other.id) return Relation::kSelf;
  return AreAllies(credit.team, other) ? Relation::kAlly : Relation::kEnemy;
}
// Whether it is in the way of this for an actor of `team`. A body always is.
inline bool Blocks(const Rules& rules, const Actor& actor, Passage passage, uint32_t team) {
  return ArchetypeOf(rules, actor).blocks[passage].Has(AreAllies(team, actor));
}

}  // namespace hindsight
