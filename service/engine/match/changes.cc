#include "service/engine/match/changes.h"

#include "service/base/hash.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/match/radix_sort.h"
#include "service/engine/rules/wire.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

// Adds an ActorChange only if there turns out to be something to put in it.
class ChangeReport {
 public:
  ChangeReport(World& world, Actor& actor) : world_(world), rules_(world.rules), actor_(actor) {}

  void Write() {
    Attributes();
    if (actor_.tag_counts != actor_.reported_tags) Tags();
    for (ItemState& item : actor_.items) {
      if (std::exchange(item.unreported, false)) ToWire(rules_, item, Change().add_items());
    }
    for (const EffectState& effect : actor_.ended_effects) Effect(effect, 0);
    actor_.ended_effects.clear();
    for (EffectState& effect : actor_.effects) {
      if (std::exchange(effect.unreported, false)) Effect(effect, effect.stacks);
    }
    if (std::exchange(actor_.reported_equipped, actor_.equipped) != actor_.equipped) {
      Change().set_equipped(actor_.equipped != kNone ? rules_.items.names[actor_.equipped] : "");
    }
    actor_.introduced = true;
  }

 private:
  v1::ActorChange& Change() {
    if (change_ == nullptr) {
      change_ = world_.result->add_changes();
      change_->set_actor_id(actor_.id);
      change_->set_life(actor_.life);
    }
    return *change_;
  }

  void Attributes() {
    for (Index i = 0; i < rules_.attributes.size(); ++i) {
      if (!IsKept(world_, actor_, i)) continue;
      const double value = ValueNow(world_, actor_, i);
      if (std::exchange(actor_.attributes[i].reported, value) == value && actor_.introduced)
        continue;
      v1::ActorChange::AttributeValue& out = *Change().add_attributes();
      out.set_attribute(rules_.attributes.names[i]);
      out.set_value(value);
    }
  }

  void Tags() {
    const auto add = [&](Index tag, uint32_t count) {
      v1::ActorChange::TagCount& out = *Change().add_tags();
      out.set_tag(rules_.tags.names()[tag]);
      out.set_count(count);
    };
    const std::vector<TagCount>& before = actor_.reported_tags;
    for (const TagCount& old : before) {
      if (!std::binary_search(actor_.tags.begin(), actor_.tags.end(), old.tag)) add(old.tag, 0);
    }
    for (const TagCount& held : actor_.tag_counts) {
      if (std::find(before.begin(), before.end(), held) == before.end()) add(held.tag, held.count);
    }
    actor_.reported_tags = actor_.tag_counts;
  }

  void Effect(const EffectState& effect, uint32_t stacks) {
    v1::ActorChange::RunningEffect& out = *Change().add_effects();
    out.set_handle(effect.sequence);
    out.set_effect(rules_.effects.names[effect.effect]);
    out.set_stacks(stacks);
    if (stacks > 0 && effect.ends_us != kForeverUs) out.set_ends_us(effect.ends_us);
  }

  World& world_;
  const Rules& rules_;
  Actor& actor_;
  v1::ActorChange* change_ = nullptr;
};

template <typename T>
void SumFields(WordSum& sum, const T& value) {
  const auto visit = [&](const auto&... fields) { (SumFields(sum, fields), ...); };
  if constexpr (requires { T::Fields(value, visit); }) {
    T::Fields(value, visit);
  } else if constexpr (requires { value.begin(); }) {
    sum.Add(value.size());
    for (const auto& element : value) SumFields(sum, element);
  } else {
    sum.Add(value);
  }
}

template <typename T>
[[gnu::flatten]] uint64_t HashOf(const T& value) {
  WordSum sum;
  SumFields(sum, value);
  return Hasher().Add(sum.value()).value();
}

}  // namespace

void ReportChanges(World& world, const std::vector<uint32_t>& pool_use_before) {
  const Rules& rules = world.rules;
  std::vector<Actor>& actors = world.state.actors;
  RadixSort(world.touched, world.scratch.sorting, [&](Slot slot) { return actors[slot].id; });
  for (const Slot slot : world.touched) {
    Actor& actor = actors[slot];
    if (!actor.gone()) ChangeReport(world, actor).Write();
    // One whose vitals are on the move will have something to report in the next frame too.
    actor.touched =
        !actor.gone() && std::any_of(rules.vitals.begin(), rules.vitals.end(), [&](Index vital) {
          return IsMoving(rules, actor, vital, world.clock_us);
        });
  }
  std::erase_if(world.touched, [&](Slot slot) { return !actors[slot].touched; });

  for (Index pool = 0; pool < rules.pools.size(); ++pool) {
    if (world.pool_use[pool] == pool_use_before[pool]) continue;
    v1::PoolChange& change = *world.result->add_pools();
    change.set_pool(rules.pools.names[pool]);
    change.set_left(rules.pools[pool].size - world.pool_use[pool]);
  }
}

void UpdateDigest(World& world) {
  MatchState& state = world.state;
  Hasher hasher(state.digest);
  hasher.Add(state.now_us, state.next_sequence, world.result->problems_size());
  for (const v1::Verdict& verdict : world.result->verdicts()) hasher.Add(verdict.outcome());
  for (const v1::Hit& hit : world.result->hits())
    hasher.Add(hit.target_id(), hit.damage(), hit.distance());
  // A sum, because the order in which actors were touched is no part of the state.
  uint64_t actors = 0;
  for (const Slot slot : world.touched) {
    actors += HashOf(state.actors[slot]);
  }
  hasher.Add(actors, HashOf(state.projectiles));
  state.digest = hasher.value();
  world.result->set_state_digest(state.digest);
}

}  // namespace hindsight
