// Everything about a match that changes, but for pose history. It holds ids and indices only, so it
// can be copied, hashed and written out. fields.h lists the members for that.
#pragma once

#include <vector>

#include "service/engine/state/actor.h"

namespace hindsight {

// What a pellet carries along its path.
struct Pellet {
  uint32_t index = 0;
  // Where the game's own level stops it. Negative: nowhere.
  double blocked_at = -1;
  // The length of its earlier steps.
  double travelled = 0;
  double penetration_left = 0;
  double penetration_scale = 1;
  // It has paid for every wall that begins nearer than this.
  double paid_until = 0;
  // Actor ids, each list in order: the shot's own, and those passed through.
  std::vector<uint32_t> ignored;
  std::vector<uint32_t> pierced;
  // An obstacle is not in that list, since each of its hitboxes is a wall of its own. These are in
  // order, each an id in its upper half and a hitbox in its lower.
  std::vector<uint64_t> pierced_walls;
  // By ContactKind, how often it has bounced, stuck or pierced. Those left off the end are 0.
  std::vector<uint32_t> responses;
  // The ids, in order, of the obstacles that it has struck and rebounded from.
  std::vector<uint32_t> bounced_off;
};

// Where on an actor a projectile has come to rest, or stuck.
struct Attachment {
  // 0: on none.
  uint32_t actor_id = 0;
  uint64_t serial = 0;
  uint32_t hitbox = 0;
  // In the space of that hitbox's bone.
  Vec3 position;
  Vec3 normal;
};

// One hitbox of one life.
struct LifeHitbox {
  // 0: none.
  uint32_t actor_id = 0;
  uint64_t serial = 0;
  uint32_t hitbox = 0;
};

// A carrier that a projectile was launched from.
struct Ride {
  uint32_t actor_id = 0;
  uint64_t serial = 0;
  // Its root, as the shooter had it, at the start of the arc.
  Vec3 position;
  Quat rotation;
  // The part of the projectile's velocity that came from it.
  Vec3 inherited_velocity;
};

struct Projectile {
  uint64_t id = 0;
  Index weapon = kNone;
  Credit credit;
  double damage_scale = 1;
  Vec3 origin;
  // The arc that it is on, which starts at its launch or its last bounce or turn.
  int64_t arc_us = 0;
  Vec3 arc_position;
  Vec3 arc_velocity;
  int64_t flown_us = 0;
  int64_t expires_us = 0;
  uint32_t bounces = 0;
  bool resting = false;
  Pellet pellet;
  Attachment attachment;
  // Its command's drawn_between, or two equal times.
  int64_t drawn_from_us = 0;
  int64_t drawn_to_us = 0;
  // Innermost first. A bounce usually ends them.
  std::vector<Ride> rides;
  // The shooter's own time at the launch.
  int64_t own_us = 0;
  // It rests in a crack, and not on a floor.
  bool wedged = false;
  // It lets this hitbox through, until it is clear of it.
  LifeHitbox pinched_by;
  Source source;
  // It rests where it stuck, and nothing pushes it.
  bool stuck = false;
  // For one that homes: the actor that it steers at, or 0, and when it next does.
  uint32_t target_id = 0;
  int64_t steers_us = kForeverUs;
};

struct AreaState {
  // From the projectiles' sequence.
  uint64_t id = 0;
  Index area = kNone;
  Credit credit;
  Source source;
  Vec3 center;
  int64_t start_us = 0;
  int64_t ends_us = 0;
  int64_t next_tick_us = kForeverUs;
  // It is kept only for rewinds to before its end.
  bool is_over = false;

  int64_t due_us() const { return std::min(next_tick_us, ends_us); }
};

// An ActionRun with some of its active window still to be swept.
struct PendingSwing {
  uint32_t actor_id = 0;
  uint64_t sequence = 0;
};

struct Leaver {
  uint32_t actor_id = 0;
  uint32_t team = 0;
};

// The evidence so far of a first integration's mistakes. No result but a Warning depends on it.
struct Symptoms {
  // A bit for each Warning::Kind that has been given.
  uint32_t warned_kinds = 0;
  // The clock's first steps, and how many of them were implausible.
  uint32_t clock_steps = 0;
  uint32_t short_clock_steps = 0;
  uint32_t long_clock_steps = 0;
  bool has_judged_bones = false;
  uint32_t bad_origins_in_a_row = 0;
  uint32_t clamped_in_a_row = 0;
};

struct MatchState {
  uint64_t next_frame_index = 0;
  int64_t start_us = 0;
  int64_t now_us = 0;
  // The last frame time before `now_us`, or the same in the first frame.
  int64_t previous_us = 0;
  // The time of the last frame that thinned the history. Frames up to then can no longer rebuild
  // it, so a checkpoint holds their poses.
  int64_t thinned_us = kNeverUs;
  // The frames either side of the last time that the game server fell behind.
  int64_t hitch_from_us = kNeverUs;
  int64_t hitch_to_us = kNeverUs;
  // Numbers lives, effects and runs, and so orders timers that fall due together.
  uint64_t next_sequence = 1;
  uint64_t next_projectile_id = 1;
  uint64_t digest = 0;
  // By slot: the lives now, and those that left too lately to forget. No result depends on which
  // slot a life has.
  std::vector<Actor> actors;
  // All three in the order that they began.
  std::vector<Projectile> projectiles;
  std::vector<AreaState> areas;
  std::vector<PendingSwing> swings;
  // The teams of the latest actors to leave, for whatever they have left behind. The latest is
  // last.
  std::vector<Leaver> leavers;
  Symptoms symptoms;
};

// Where a frame stands in its match.
struct MatchClock {
  uint64_t frame_index = 0;
  // As in MatchState.
  int64_t start_us = 0;
  int64_t previous_us = 0;
  int64_t now_us = 0;
  // Nothing in this frame or a later one looks at a time before this.
  int64_t horizon_us = 0;
  // The earliest time that this frame's commands can have had, had the game server not fallen
  // behind.
  int64_t queued_since_us = 0;
};

// A frame that comes later than this after the last is a hitch.
inline constexpr int64_t kLongestTickUs = 50'000;

// A server may go on reading what was queued during a hitch for a few ticks after it.
inline bool IsCatchingUp(const MatchState& state) {
  return state.now_us - state.hitch_to_us <= 2 * kLongestTickUs;
}

// Between frames, it has the times of the last frame and the index of the next.
inline MatchClock ClockOf(const Rules& rules, const MatchState& state) {
  const int64_t last_read_us = IsCatchingUp(state) ? state.hitch_from_us : state.previous_us;
  return {.frame_index = state.next_frame_index,
          .start_us = state.start_us,
          .previous_us = state.previous_us,
          .now_us = state.now_us,
          .horizon_us = state.previous_us - rules.fairness.longest_rewind_us() - 1,
          .queued_since_us = std::min(last_read_us + kLongestTickUs, state.now_us)};
}

}  // namespace hindsight
