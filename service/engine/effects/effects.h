#pragma once

#include "absl/functional/function_ref.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// Why the effect would not take on this living actor.
std::optional<Refusal> CheckEffect(const FrameContext& context, const Actor& target, Index effect);

// CheckEffect must have passed.
void ApplyEffect(FrameContext& context, Actor& target, Index effect, const Credit& credit,
                 bool innate = false);

// For effects that rules apply, where there is nobody to refuse. `effect` may be kNone.
void ApplyEffectIfAllowed(FrameContext& context, Actor& target, Index effect, const Credit& credit,
                          bool innate = false);

// Follow it with Refresh.
void EndEffects(Actor& actor, absl::FunctionRef<bool(const EffectState&)> ends);

// Where in the actor's effects the one that a new application would join is. kNone if it would
// stand alone.
Index StackOf(const Rules& rules, const Actor& actor, Index effect);

// Whether an effect is, or grants, the tag or one under it.
bool EffectHasTag(const Rules& rules, Index effect, Index tag);

bool IsImmune(const Rules& rules, const Actor& actor, std::span<const Index> tags);

// The timers of actor.effects[index].
void TickEffect(FrameContext& context, Actor& actor, Index index);
// In place of TickEffect: the next tick is the first that is still to come.
void SkipOverdueTicks(const FrameContext& context, Actor& actor, Index index);
void ExpireEffect(FrameContext& context, Actor& actor, Index index);

}  // namespace hindsight
