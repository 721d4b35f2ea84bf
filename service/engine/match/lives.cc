#include "service/engine/match/lives.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/thresholds.h"
#include "service/engine/match/memory.h"
#include "service/engine/match/run_timers.h"
#include "service/engine/match/saved_actor.h"
#include "service/engine/state/inventory.h"
#include "service/engine/state/limits.h"

namespace hindsight {
namespace {

void Leave(FrameContext& context, Actor& actor) {
  RunEarlierTimers(context, actor);
  context.actors.Remove(actor, context.clock);
}

// Why the match can take no such life, if so.
std::optional<std::string> LimitAgainst(const FrameContext& context, const MatchMemory& memory,
                                        uint32_t id, const Body& body) {
  const v1::MatchLimits& limits = context.config.limits;
  const bool replaces = context.actors.Find(id) != nullptr;
  if (!replaces && context.actors.present_count() >= limits.max_actors()) {
    return DescribeLimit("the match has no room for another actor", "max-actors",
                         limits.max_actors());
  }
  if (memory.HasRoomFor(body)) return std::nullopt;
  return DescribeLimit("the lives in the rewind window take too many MiB", "max-history-mib",
                       limits.max_history_mib());
}

void GiveStartingItems(FrameContext& context, Actor& actor) {
  const Rules& rules = context.rules;
  const ArchetypeRules& archetype = ArchetypeOf(rules, actor);
  for (const auto& [item, count] : archetype.items) {
    AddItems(rules, context.actors, actor, NewItems(rules, item, count));
  }
  actor.equipped = archetype.first_weapon;
  // Again, in case its effects or items have raised a maximum.
  if (!archetype.effects.empty() || rules.items_change_holders) FillVitals(context, actor);
  for (const auto& [item, count] : archetype.items) {
    FillMagazine(rules, actor, item, context.event_us);
  }
}

// Gives a new life its attributes, effects and items. Follow it with Refresh.
void Outfit(FrameContext& context, Actor& actor, const v1::Spawn& spawn) {
  const VitalsHold hold(context, actor);
  StartAttributes(context, actor);
  for (const Index effect : ArchetypeOf(context.rules, actor).effects) {
    ApplyEffectIfAllowed(context, actor, effect, {}, /*innate=*/true);
  }
  if (spawn.has_saved()) {
    Load(context, spawn.saved(), actor);
  } else {
    GiveStartingItems(context, actor);
  }
  AdoptThresholds(context, actor);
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

  const ArchetypeRules& archetype = rules.archetypes[index];
  const MatchMemory memory(context.config, context.actors, history);
  if (auto limit = LimitAgainst(context, memory, spawn.actor_id(), archetype.rig->body)) {
    return limit;
  }

  Actor* old = context.actors.Find(spawn.actor_id());
  // Riders name an id, so they stay aboard its next life.
  const bool is_carrier = old != nullptr && old->is_carrier;
  if (old != nullptr) Leave(context, *old);
  Actor& actor = context.actors.Add(spawn.actor_id(), index, context.clock.frame_index);
  history.Open(context.actors.SlotOf(actor), &archetype.rig->body);
  actor.is_carrier = is_carrier;
  actor.life = spawn.life();
  actor.team = spawn.team();
  actor.level = spawn.level() != 0 ? spawn.level() : std::max(spawn.saved().level(), 1U);
  Outfit(context, actor, spawn);
  Refresh(context, actor);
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
      context.results.AddProblem(v1::Problem::KIND_DEATH, id, "death skipped: no such actor");
    } else if (!actor->alive()) {
      context.results.AddProblem(v1::Problem::KIND_DEATH, id, "death skipped: already dead");
    } else {
      RunEarlierTimers(context, *actor);
      if (actor->alive()) Die(context, *actor, {}, "");
    }
  }
  for (const uint32_t id : frame.despawns()) {
    if (Actor* actor = context.actors.Find(id)) {
      context.actors.RememberTeamOf(*actor);
      Leave(context, *actor);
    } else {
      context.results.AddProblem(v1::Problem::KIND_DESPAWN, id, "despawn skipped: no such actor");
    }
  }
  for (const v1::Spawn& spawn : frame.spawns()) {
    context.budget.Charge(kSpawnCost);
    const std::optional<std::string> fault = Spawn(context, history, spawn);
    if (fault) {
      context.results.AddProblem(v1::Problem::KIND_SPAWN, spawn.actor_id(),
                                 "spawn skipped: " + *fault);
    }
  }
}

}  // namespace hindsight
