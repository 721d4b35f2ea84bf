#include "service/engine/state/world.h"

#include <algorithm>

namespace hindsight {

World::World(MatchConfig match_config)
    : config(std::move(match_config)),
      rules(*config.rules),
      history(size_t{config.limits.max_history_mib()} << 20),
      pool_use(rules.pools.size()) {}

void World::Reindex() {
  for (Actor& actor : state.actors) {
    const Slot slot = SlotOf(actor);
    if (actor.serial == 0) {
      actor = {};
      free_slots.push_back(slot);
      continue;
    }
    history.Open(slot, &ArchetypeOf(actor).rig->body);
    obstacle_count += ArchetypeOf(actor).obstacle ? 1 : 0;
    if (actor.gone()) {
      leavers.push_back(slot);
    } else {
      slots_by_id[actor.id] = slot;
    }
    if (actor.touched) touched.push_back(slot);
    Reschedule(actor);
  }
  std::sort(leavers.begin(), leavers.end(),
            [&](Slot a, Slot b) { return state.actors[a].gone_us < state.actors[b].gone_us; });
  for (const Projectile& projectile : state.projectiles) {
    const Index pool = std::get<ProjectileRules>(rules.weapon(projectile.weapon).delivery).pool;
    if (pool != kNone) ++pool_use[pool];
  }
}

Credit World::CreditFor(uint32_t actor_id, uint64_t command_id) {
  Credit credit{.actor_id = actor_id, .command_id = command_id, .roll_key = command_id};
  if (const Actor* actor = Find(actor_id)) {
    credit.serial = actor->serial;
    credit.team = actor->team;
  }
  return credit;
}

Vec3 World::EyeOf(const Actor& actor, const PosedBody& pose) const {
  const ArchetypeRules& archetype = ArchetypeOf(actor);
  return pose.BoneInWorld(archetype.eye_bone).ToParent(archetype.eye);
}

Vec3 World::FacingOf(const Actor& actor, const PosedBody& pose) const {
  return Rotate(pose.root().rotation, ArchetypeOf(actor).forward);
}

void World::BeginFrame(v1::FrameResult* frame_result, TraceObserver* frame_observer) {
  result = frame_result;
  observer = frame_observer;
  clock_us = state.now_us;
  frame_pellets = 0;
  frame_work = 0;
  work_allowed = history.bodies_tested() + config.limits.max_frame_work();
}

void World::FailForWork() {
  if (!failure.ok()) return;
  failure = LimitReached(absl::StrCat("frame ", state.next_frame_index, ", which is ",
                                      Milliseconds(state.now_us - state.previous_us),
                                      " after the one before, takes too many steps"),
                         "max-frame-work", config.limits.max_frame_work());
}

Objection CheckTags(const World& world, const Actor& actor, const TagList& required,
                    const TagList& blocking) {
  const Rules& rules = world.rules;
  const std::span<const Index> held = world.TagsOf(actor);
  if (const Index tag = rules.tags.FirstMissing(held, required); tag != kNone) {
    return Refuse(v1::OUTCOME_MISSING_TAG, "actor ", actor.id, " lacks ", rules.tags.names()[tag]);
  }
  if (const Index tag = rules.tags.FirstHeld(held, blocking); tag != kNone) {
    return Refuse(v1::OUTCOME_BLOCKED_BY_TAG, "actor ", actor.id, " has ", rules.tags.names()[tag]);
  }
  return std::nullopt;
}

bool IsWithinArc(const Rules& rules, const Arc& arc, const Vec3& facing, const Vec3& toward) {
  const Vec3 flat_facing = Across(facing, rules.up);
  const Vec3 flat_toward = Across(toward, rules.up);
  return Dot(flat_facing, flat_toward) >=
         arc.cos_half_angle * Length(flat_facing) * Length(flat_toward);
}

}  // namespace hindsight
