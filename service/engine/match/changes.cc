#include "service/engine/match/changes.h"

#include "service/engine/effects/attributes.h"

#include "service/engine/rules/wire.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

// Adds an ActorChange only if there turns out to be something to put in it.
class ChangeReport {
 public:
  ChangeReport(FrameContext& context, Actor& actor)
      : context_(context), rules_(context.rules), actor_(actor) {}

  void Write() {
    WriteAttributes();
    WriteTags();
    WriteItems();
    WriteEffects();
    WriteEquipped();
    WriteGrants();
    actor_.introduced = true;
  }

 private:
  v1::ActorChange& Change() {
    if (change_ == nullptr) change_ = &context_.results.AddChange(actor_);
    return *change_;
  }

  void WriteAttributes() {
    for (Index i = 0; i < rules_.attributes.size(); ++i) {
      if (!IsKept(rules_, actor_, i)) continue;
      const double value = ValueNow(context_, actor_, i);
      const bool is_known = actor_.introduced && actor_.attributes[i].reported == value;
      actor_.attributes[i].reported = value;
      if (is_known) continue;
      v1::ActorChange::AttributeValue& out = *Change().add_attributes();
      out.set_attribute(rules_.attributes.names[i]);
      out.set_value(value);
    }
  }

  void WriteItems() {
    for (ItemState& item : actor_.items) {
      if (item.unreported) ToWire(rules_, item, Change().add_items());
      item.unreported = false;
    }
  }

  void WriteEffects() {
    for (const EffectState& effect : actor_.ended_effects) WriteEffect(effect, 0);
    actor_.ended_effects.clear();
    for (EffectState& effect : actor_.effects) {
      if (effect.unreported) WriteEffect(effect, effect.stacks);
      effect.unreported = false;
    }
  }

  void WriteEquipped() {
    if (actor_.reported_equipped == actor_.equipped) return;
    actor_.reported_equipped = actor_.equipped;
    Change().set_equipped(actor_.equipped != kNone ? rules_.items.names[actor_.equipped] : "");
  }

  void WriteGrants() {
    for (ActionGrant& grant : actor_.grants) {
      if (!grant.unreported) continue;
      grant.unreported = false;
      v1::ActorChange::ActionGrant& out = *Change().add_actions();
      out.set_action(rules_.actions.names[grant.action]);
      out.set_granted(grant.granted);
    }
  }

  void WriteTags() {
    if (actor_.tag_counts == actor_.reported_tags) return;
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

  void WriteEffect(const EffectState& effect, uint32_t stacks) {
    v1::ActorChange::RunningEffect& out = *Change().add_effects();
    out.set_handle(effect.sequence);
    out.set_effect(rules_.effects.names[effect.effect]);
    out.set_stacks(stacks);
    if (stacks > 0 && effect.ends_us != kForeverUs) out.set_ends_us(effect.ends_us);
  }

  FrameContext& context_;
  const Rules& rules_;
  Actor& actor_;
  v1::ActorChange* change_ = nullptr;
};

uint32_t UseOf(const FrameContext& context, Index pool) {
  return context.projectiles.pool_use()[pool] + context.areas.pool_use()[pool];
}

}  // namespace

void NotePoolUse(const FrameContext& context, std::vector<uint32_t>& pool_use) {
  pool_use.resize(context.rules.pools.size());
  for (Index pool = 0; pool < context.rules.pools.size(); ++pool) {
    pool_use[pool] = UseOf(context, pool);
  }
}

void ReportChanges(FrameContext& context, const std::vector<uint32_t>& pool_use_before) {
  const Rules& rules = context.rules;
  context.actors.ReportChanged([&](Actor& actor) {
    ChangeReport(context, actor).Write();
    // One whose vitals are on the move will have something to report in the next frame too.
    return std::any_of(rules.vitals.begin(), rules.vitals.end(), [&](Index vital) {
      return IsMoving(rules, actor, vital, context.event_us);
    });
  });
  for (Index pool = 0; pool < rules.pools.size(); ++pool) {
    const uint32_t use = UseOf(context, pool);
    if (use != pool_use_before[pool]) {
      context.results.AddPoolChange(pool, rules.pools[pool].size - use);
    }
  }
}

}  // namespace hindsight
