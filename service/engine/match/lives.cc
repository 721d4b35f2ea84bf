#include "service/engine/match/lives.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/effects.h"
#include "service/engine/match/memory.h"
#include "service/engine/match/run_timers.h"
#include "service/engine/match/saved_actor.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

void Leave(FrameContext& context, Actor& actor) {
  RunEarlierTimers(context, actor);
  context.actors.Remove(actor, context.clock);
}

// Null if a limit forbids another life.
Actor* NewLife(FrameContext& context, History& history, uint32_t id, Index archetype) {
  const uint32_t max_actors = context.config.limits.max_actors();
  if (context.actors.present_count() >= max_actors) {
    context.budget.Exceed(LimitReached(absl::StrCat("actor ", id, " is one too many for the match"),
                                       "max-actors", max_actors));
  }
  if (MemoryBytes(context.rules, context.actors, history) > MemoryLimitBytes(context.config)) {
    context.budget.Exceed(OutOfMemory(context.config));
  }
  if (!context.budget.ok()) return nullptr;
  Actor& actor = context.actors.Add(id, archetype, context.clock.frame_index);
  history.Open(context.actors.SlotOf(actor), &ArchetypeOf(context.rules, actor).rig->body);
  return &actor;
}

void Skip(FrameContext& context, v1::Problem::Kind kind, uint32_t actor_id, const char* detail) {
  if (context.budget.Charge(kProblemCost)) context.results.AddProblem(kind, actor_id, detail);
}

// Returns why the spawn is skipped, or nothing.
std::optional<std::string> Spawn(FrameContext& context, History& history, const v1::Spawn& spawn) {
  const Rules& rules = context.rules;
  if (spawn.actor_id() == 0) return "an actor's id must not be 0";
  const std::string& name =
      spawn.archetype().empty() ? spawn.saved().archetype() : spawn.archetype();
  const Index index = rules.archetypes.names.Find(name);
  if (index == kNone) return NoSuch("archetype", name, rules.archetypes.names);
  if (spawn.has_saved()) {
    if (std::optional<std::string> fault = FaultIn(context.config, spawn.saved())) return fault;
  }

  if (Actor* old = context.actors.Find(spawn.actor_id())) Leave(context, *old);
  Actor* actor = NewLife(context, history, spawn.actor_id(), index);
  if (actor == nullptr) return std::nullopt;
  const ArchetypeRules& archetype = rules.archetypes[index];
  actor->life = spawn.life();
  actor->team = spawn.team();
  actor->level = spawn.level() != 0 ? spawn.level() : std::max(spawn.saved().level(), 1U);
  StartAttributes(context, *actor);
  for (const Index effect : archetype.effects) {
    ApplyEffectIfAllowed(context, *actor, effect, {}, /*innate=*/true);
  }
  if (spawn.has_saved()) {
    Load(context, spawn.saved(), *actor);
  } else {
    // Again, in case those effects raised a maximum.
    if (!archetype.effects.empty() && actor->alive()) FillVitals(context, *actor);
    for (const auto& [item, count] : archetype.items) {
      AddItems(context.rules, context.actors, *actor, NewItems(rules, item, count));
    }
    actor->equipped = archetype.first_weapon;
  }
  Refresh(context, *actor);
  return std::nullopt;
}

}  // namespace

void ApplyLives(FrameContext& context, History& history, const v1::Frame& frame) {
  while (const std::optional<Slot> slot =
             context.actors.ForgetOneGoneBy(context.clock.horizon_us)) {
    history.Close(*slot);
  }
  for (const uint32_t id : frame.deaths()) {
    Actor* actor = context.actors.Find(id);
    if (actor == nullptr) {
      Skip(context, v1::Problem::KIND_DEATH, id, "death skipped: no such actor");
    } else if (!actor->alive()) {
      Skip(context, v1::Problem::KIND_DEATH, id, "death skipped: already dead");
    } else {
      RunEarlierTimers(context, *actor);
      if (actor->alive()) Die(context, *actor, {}, "");
    }
  }
  for (const uint32_t id : frame.despawns()) {
    if (Actor* actor = context.actors.Find(id)) {
      Leave(context, *actor);
    } else {
      Skip(context, v1::Problem::KIND_DESPAWN, id, "despawn skipped: no such actor");
    }
  }
  for (const v1::Spawn& spawn : frame.spawns()) {
    if (!context.budget.Charge(kSpawnCost)) return;
    const std::optional<std::string> fault = Spawn(context, history, spawn);
    if (fault) {
      context.results.AddProblem(v1::Problem::KIND_SPAWN, spawn.actor_id(),
                                 "spawn skipped: " + *fault);
    }
  }
}

}  // namespace hindsight
