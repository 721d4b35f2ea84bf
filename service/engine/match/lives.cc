#include "service/engine/match/lives.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/effects.h"
#include "service/engine/match/run_timers.h"
#include "service/engine/match/saved_actor.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

void Leave(World& world, Actor& actor) {
  RunEarlierTimers(world, actor);
  actor.ended_us = std::min(actor.ended_us, world.state.now_us);
  actor.gone_us = world.state.now_us;
  actor.gone_frame = world.state.next_frame_index;
  world.slots_by_id.erase(actor.id);
  world.leavers.push_back(world.SlotOf(actor));
  world.Reschedule(actor);
}

// Null if a limit forbids another life.
Actor* NewLife(World& world, uint32_t id, Index archetype) {
  const v1::MatchLimits& limits = world.config.limits;
  if (world.slots_by_id.size() >= limits.max_actors()) {
    world.failure.Update(LimitReached(absl::StrCat("actor ", id, " is one too many for the match"),
                                      "max-actors", limits.max_actors()));
  }
  if (MemoryBytes(world) > size_t{limits.max_history_mib()} << 20) FailForMemory(world);
  if (!world.failure.ok()) return nullptr;
  if (world.free_slots.empty()) {
    world.free_slots.push_back(world.state.actors.size());
    world.state.actors.emplace_back();
  }
  const Slot slot = world.free_slots.back();
  world.free_slots.pop_back();
  world.slots_by_id[id] = slot;
  world.history.Open(slot, &world.rules.archetypes[archetype].rig->body);
  world.obstacle_count += world.rules.archetypes[archetype].obstacle ? 1 : 0;
  Actor& actor = world.state.actors[slot];
  actor.serial = world.state.next_sequence++;
  actor.id = id;
  actor.archetype = archetype;
  actor.spawn_frame = world.state.next_frame_index;
  return &actor;
}

// Returns why the spawn is skipped, or nothing.
std::optional<std::string> Spawn(World& world, const v1::Spawn& spawn) {
  const Rules& rules = world.rules;
  if (spawn.actor_id() == 0) return "an actor's id must not be 0";
  const std::string& name =
      spawn.archetype().empty() ? spawn.saved().archetype() : spawn.archetype();
  const Index index = rules.archetypes.names.Find(name);
  if (index == kNone) return NoSuch("archetype", name, rules.archetypes.names);
  if (spawn.has_saved()) {
    if (std::optional<std::string> fault = FaultIn(world, spawn.saved())) return fault;
  }

  if (Actor* old = world.Find(spawn.actor_id())) Leave(world, *old);
  Actor* actor = NewLife(world, spawn.actor_id(), index);
  if (actor == nullptr) return std::nullopt;
  const ArchetypeRules& archetype = rules.archetypes[index];
  actor->life = spawn.life();
  actor->team = spawn.team();
  actor->level = spawn.level() != 0 ? spawn.level() : std::max(spawn.saved().level(), 1U);
  StartAttributes(world, *actor);
  for (const Index effect : archetype.effects) {
    ApplyEffectIfAllowed(world, *actor, effect, {}, /*innate=*/true);
  }
  if (spawn.has_saved()) {
    Load(world, spawn.saved(), *actor);
  } else {
    // Again, in case those effects raised a maximum.
    if (!archetype.effects.empty() && actor->alive()) FillVitals(world, *actor);
    for (const auto& [item, count] : archetype.items) {
      AddItems(world, *actor, NewItems(rules, item, count));
    }
    actor->equipped = archetype.first_weapon;
  }
  Refresh(world, *actor);
  return std::nullopt;
}

}  // namespace

void ApplyLives(World& world, const v1::Frame& frame) {
  for (const uint32_t id : frame.deaths()) {
    Actor* actor = world.Find(id);
    if (actor != nullptr && actor->alive()) {
      RunEarlierTimers(world, *actor);
      if (actor->alive()) Die(world, *actor, {}, "");
    } else if (world.Spend(4)) {
      AddProblem(*world.result, v1::Problem::KIND_DEATH, id,
                 actor == nullptr ? "death skipped: no such actor" : "death skipped: already dead");
    }
  }
  for (const uint32_t id : frame.despawns()) {
    if (Actor* actor = world.Find(id)) {
      Leave(world, *actor);
    } else if (world.Spend(4)) {
      AddProblem(*world.result, v1::Problem::KIND_DESPAWN, id, "despawn skipped: no such actor");
    }
  }
  for (const v1::Spawn& spawn : frame.spawns()) {
    if (!world.Spend(4)) return;
    if (const std::optional<std::string> fault = Spawn(world, spawn)) {
      AddProblem(*world.result, v1::Problem::KIND_SPAWN, spawn.actor_id(),
                 "spawn skipped: " + *fault);
    }
  }
}

void ForgetLeavers(World& world) {
  for (; !world.leavers.empty(); world.leavers.pop_front()) {
    const Slot slot = world.leavers.front();
    Actor& actor = world.state.actors[slot];
    if (actor.gone_us > world.HorizonUs()) return;
    world.obstacle_count -= world.ArchetypeOf(actor).obstacle ? 1 : 0;
    world.history.Close(slot);
    world.free_slots.push_back(slot);
    actor = {};
  }
}

size_t MemoryBytes(const World& world) {
  const size_t per_life = sizeof(Actor) + History::kBytesPerSlot +
                          world.rules.attributes.size() * sizeof(AttributeState);
  return world.history.bytes() + (world.slots_by_id.size() + world.leavers.size()) * per_life;
}

void FailForMemory(World& world) {
  world.failure.Update(LimitReached(
      absl::StrCat("the poses and lives of the last ",
                   Milliseconds(world.rules.fairness.max_rewind_us), " need too many MiB"),
      "max-history-mib", world.config.limits.max_history_mib()));
}

void AddProblem(v1::FrameResult& result, v1::Problem::Kind kind, uint32_t actor_id,
                std::string detail) {
  v1::Problem& problem = *result.add_problems();
  problem.set_kind(kind);
  problem.set_actor_id(actor_id);
  problem.set_detail(std::move(detail));
}

}  // namespace hindsight
