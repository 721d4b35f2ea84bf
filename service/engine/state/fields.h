// Pairs each member of a match's state with its number in checkpoint.proto, for checkpoints and
// state digests to walk. A member that is left out does not compile.
#pragma once

#include <type_traits>
#include <vector>

#include "hindsight/v1/checkpoint.pb.h"
#include "service/engine/state/match_state.h"

namespace hindsight {

template <typename T, typename Struct>
concept Is = std::is_same_v<std::remove_const_t<T>, Struct>;

template <typename T>
inline constexpr bool kIsList = false;
template <typename Element>
inline constexpr bool kIsList<std::vector<Element>> = true;
template <typename Element, size_t Inlined>
inline constexpr bool kIsList<absl::InlinedVector<Element, Inlined>> = true;

template <typename T>
struct Field {
  Field(int field_number, T& member) : number(field_number), value(member) {}
  int number;
  T& value;
};

// It stands in for a member of any type, so that a struct's members can be counted.
template <typename Unused = void>
struct AnyValue {
  template <typename T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <typename Struct, typename... Members>
concept HasAsManyMembersAs = requires {
  Struct{AnyValue<Members>()...};
}
&&!requires { Struct{AnyValue<Members>()..., AnyValue<>()}; };

// Calls visit(number, member) for each field.
template <typename Struct, typename... Members>
void VisitAll(Struct& /*owner*/, auto&& visit, Field<Members>... fields) {
  static_assert(HasAsManyMembersAs<Struct, Members...>,
                "give each member a field in checkpoint.proto, and list it in ForEachField");
  (visit(fields.number, fields.value), ...);
}

// State digests follow the order of these lists, so add to their ends.

void ForEachField(Is<Vec3> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Vec3;
  VisitAll(s, visit, Field{Wire::kXFieldNumber, s.x}, Field{Wire::kYFieldNumber, s.y},
           Field{Wire::kZFieldNumber, s.z});
}

void ForEachField(Is<Quat> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Quat;
  VisitAll(s, visit, Field{Wire::kXFieldNumber, s.x}, Field{Wire::kYFieldNumber, s.y},
           Field{Wire::kZFieldNumber, s.z}, Field{Wire::kWFieldNumber, s.w});
}

void ForEachField(Is<Credit> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Credit;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kSerialFieldNumber, s.serial}, Field{Wire::kTeamFieldNumber, s.team},
           Field{Wire::kCommandIdFieldNumber, s.command_id},
           Field{Wire::kRollKeyFieldNumber, s.roll_key}, Field{Wire::kDepthFieldNumber, s.depth});
}

void ForEachField(Is<Source> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Source;
  VisitAll(s, visit, Field{Wire::kIsFixedFieldNumber, s.is_fixed},
           Field{Wire::kTagsFieldNumber, s.tags}, Field{Wire::kValuesFieldNumber, s.values},
           Field{Wire::kHeldUsFieldNumber, s.held_us});
}

void ForEachField(Is<TwoClocks> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::TwoClocks;
  VisitAll(s, visit, Field{Wire::kAskedUsFieldNumber, s.asked_us},
           Field{Wire::kFrameUsFieldNumber, s.frame_us});
}

void ForEachField(Is<AttributeState> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::AttributeState;
  VisitAll(s, visit, Field{Wire::kValueFieldNumber, s.value},
           Field{Wire::kBaseChangeFieldNumber, s.base_change},
           Field{Wire::kReportedFieldNumber, s.reported},
           Field{Wire::kSinceUsFieldNumber, s.since_us},
           Field{Wire::kRegeneratesFromUsFieldNumber, s.regenerates_from_us},
           Field{Wire::kDrainPerSecondFieldNumber, s.drain_per_second},
           Field{Wire::kExhaustedFieldNumber, s.exhausted});
}

void ForEachField(Is<ItemState> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::ItemState;
  VisitAll(s, visit, Field{Wire::kItemFieldNumber, s.item}, Field{Wire::kCountFieldNumber, s.count},
           Field{Wire::kRoundsFieldNumber, s.rounds},
           Field{Wire::kDurabilityFieldNumber, s.durability},
           Field{Wire::kReadyFieldNumber, s.ready}, Field{Wire::kReloadedFieldNumber, s.reloaded},
           Field{Wire::kNextPullFieldNumber, s.next_pull},
           Field{Wire::kRoundsThisPullFieldNumber, s.rounds_this_pull},
           Field{Wire::kBloomDegreesFieldNumber, s.bloom_degrees},
           Field{Wire::kBloomedUsFieldNumber, s.bloomed_us},
           Field{Wire::kUnreportedFieldNumber, s.unreported},
           Field{Wire::kFiredFieldNumber, s.fired}, Field{Wire::kPulledUsFieldNumber, s.pulled_us});
}

void ForEachField(Is<EffectState> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::EffectState;
  VisitAll(s, visit, Field{Wire::kSequenceFieldNumber, s.sequence},
           Field{Wire::kEffectFieldNumber, s.effect}, Field{Wire::kStacksFieldNumber, s.stacks},
           Field{Wire::kCreditFieldNumber, s.credit}, Field{Wire::kEndsUsFieldNumber, s.ends_us},
           Field{Wire::kNextTickUsFieldNumber, s.next_tick_us},
           Field{Wire::kInnateFieldNumber, s.innate},
           Field{Wire::kUnreportedFieldNumber, s.unreported});
}

void ForEachField(Is<ActionRun> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::ActionRun;
  VisitAll(s, visit, Field{Wire::kSequenceFieldNumber, s.sequence},
           Field{Wire::kMoveFieldNumber, s.move}, Field{Wire::kWeaponFieldNumber, s.weapon},
           Field{Wire::kCommandIdFieldNumber, s.command_id},
           Field{Wire::kStartUsFieldNumber, s.start_us}, Field{Wire::kEndUsFieldNumber, s.end_us},
           Field{Wire::kRunningFieldNumber, s.running},
           Field{Wire::kInterruptedFieldNumber, s.interrupted},
           Field{Wire::kGuardBrokenFieldNumber, s.guard_broken},
           Field{Wire::kNextMomentFieldNumber, s.next_moment},
           Field{Wire::kLagUsFieldNumber, s.lag_us}, Field{Wire::kAimFieldNumber, s.aim},
           Field{Wire::kSweptUsFieldNumber, s.swept_us},
           Field{Wire::kVictimsFieldNumber, s.victims},
           Field{Wire::kRequiredWeaponFieldNumber, s.required_weapon},
           Field{Wire::kStoppedUsFieldNumber, s.stopped_us},
           Field{Wire::kDrawnFromUsFieldNumber, s.drawn_from_us},
           Field{Wire::kDrawnToUsFieldNumber, s.drawn_to_us},
           Field{Wire::kAimCarrierIdFieldNumber, s.aim_carrier_id},
           Field{Wire::kAimInCarrierFieldNumber, s.aim_in_carrier});
}

void ForEachField(Is<Cooldown> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Cooldown;
  VisitAll(s, visit, Field{Wire::kActionFieldNumber, s.action},
           Field{Wire::kReadyFieldNumber, s.ready});
}

void ForEachField(Is<RefireTimer> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::RefireTimer;
  VisitAll(s, visit, Field{Wire::kGroupFieldNumber, s.group},
           Field{Wire::kWeaponFieldNumber, s.weapon}, Field{Wire::kReadyFieldNumber, s.ready});
}

void ForEachField(Is<ActionGrant> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::ActionGrant;
  VisitAll(s, visit, Field{Wire::kActionFieldNumber, s.action},
           Field{Wire::kGrantedFieldNumber, s.granted},
           Field{Wire::kUnreportedFieldNumber, s.unreported});
}

void ForEachField(Is<GameSwing> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::GameSwing;
  VisitAll(s, visit, Field{Wire::kIdFieldNumber, s.id}, Field{Wire::kIsOverFieldNumber, s.is_over},
           Field{Wire::kVictimsFieldNumber, s.victims},
           Field{Wire::kWeaponsFieldNumber, s.weapons});
}

void ForEachField(Is<TagCount> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::TagCount;
  VisitAll(s, visit, Field{Wire::kTagFieldNumber, s.tag}, Field{Wire::kCountFieldNumber, s.count});
}

void ForEachField(Is<Attacker> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Attacker;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kTimeUsFieldNumber, s.time_us});
}

void ForEachField(Is<Actor> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Actor;
  VisitAll(
      s, visit, Field{Wire::kSerialFieldNumber, s.serial}, Field{Wire::kIdFieldNumber, s.id},
      Field{Wire::kLifeFieldNumber, s.life}, Field{Wire::kTeamFieldNumber, s.team},
      Field{Wire::kArchetypeFieldNumber, s.archetype}, Field{Wire::kEndedUsFieldNumber, s.ended_us},
      Field{Wire::kGoneUsFieldNumber, s.gone_us},
      Field{Wire::kSpawnFrameFieldNumber, s.spawn_frame},
      Field{Wire::kGoneFrameFieldNumber, s.gone_frame},
      Field{Wire::kLatestClientUsFieldNumber, s.latest_client_us},
      Field{Wire::kLevelFieldNumber, s.level}, Field{Wire::kAttributesFieldNumber, s.attributes},
      Field{Wire::kGameTagsFieldNumber, s.game_tags},
      Field{Wire::kTagCountsFieldNumber, s.tag_counts}, Field{Wire::kTagsFieldNumber, s.tags},
      Field{Wire::kEffectsFieldNumber, s.effects}, Field{Wire::kAttackersFieldNumber, s.attackers},
      Field{Wire::kItemsFieldNumber, s.items}, Field{Wire::kEquippedFieldNumber, s.equipped},
      Field{Wire::kSwappedFieldNumber, s.swapped}, Field{Wire::kRunsFieldNumber, s.runs},
      Field{Wire::kCooldownsFieldNumber, s.cooldowns},
      Field{Wire::kGameSwingsFieldNumber, s.game_swings},
      Field{Wire::kChangedFieldNumber, s.changed},
      Field{Wire::kIntroducedFieldNumber, s.introduced},
      Field{Wire::kReportedEquippedFieldNumber, s.reported_equipped},
      Field{Wire::kReportedTagsFieldNumber, s.reported_tags},
      Field{Wire::kEndedEffectsFieldNumber, s.ended_effects},
      Field{Wire::kTagsAtDeathFieldNumber, s.tags_at_death},
      Field{Wire::kIsCarrierFieldNumber, s.is_carrier},
      Field{Wire::kThresholdsFieldNumber, s.thresholds},
      Field{Wire::kRefireTimersFieldNumber, s.refire_timers},
      Field{Wire::kGrantsFieldNumber, s.grants});
}

void ForEachField(Is<Pellet> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Pellet;
  VisitAll(s, visit, Field{Wire::kIndexFieldNumber, s.index},
           Field{Wire::kBlockedAtFieldNumber, s.blocked_at},
           Field{Wire::kTravelledFieldNumber, s.travelled},
           Field{Wire::kPenetrationLeftFieldNumber, s.penetration_left},
           Field{Wire::kPenetrationScaleFieldNumber, s.penetration_scale},
           Field{Wire::kPaidUntilFieldNumber, s.paid_until},
           Field{Wire::kIgnoredFieldNumber, s.ignored}, Field{Wire::kPiercedFieldNumber, s.pierced},
           Field{Wire::kPiercedWallsFieldNumber, s.pierced_walls},
           Field{Wire::kResponsesFieldNumber, s.responses},
           Field{Wire::kBouncedOffFieldNumber, s.bounced_off});
}

void ForEachField(Is<Attachment> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Attachment;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kSerialFieldNumber, s.serial}, Field{Wire::kHitboxFieldNumber, s.hitbox},
           Field{Wire::kPositionFieldNumber, s.position},
           Field{Wire::kNormalFieldNumber, s.normal});
}

void ForEachField(Is<LifeHitbox> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::LifeHitbox;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kSerialFieldNumber, s.serial}, Field{Wire::kHitboxFieldNumber, s.hitbox});
}

void ForEachField(Is<Ride> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Ride;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kSerialFieldNumber, s.serial}, Field{Wire::kPositionFieldNumber, s.position},
           Field{Wire::kRotationFieldNumber, s.rotation},
           Field{Wire::kInheritedVelocityFieldNumber, s.inherited_velocity});
}

void ForEachField(Is<Projectile> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Projectile;
  VisitAll(
      s, visit, Field{Wire::kIdFieldNumber, s.id}, Field{Wire::kWeaponFieldNumber, s.weapon},
      Field{Wire::kCreditFieldNumber, s.credit},
      Field{Wire::kDamageScaleFieldNumber, s.damage_scale},
      Field{Wire::kOriginFieldNumber, s.origin}, Field{Wire::kArcUsFieldNumber, s.arc_us},
      Field{Wire::kArcPositionFieldNumber, s.arc_position},
      Field{Wire::kArcVelocityFieldNumber, s.arc_velocity},
      Field{Wire::kFlownUsFieldNumber, s.flown_us},
      Field{Wire::kExpiresUsFieldNumber, s.expires_us}, Field{Wire::kBouncesFieldNumber, s.bounces},
      Field{Wire::kRestingFieldNumber, s.resting}, Field{Wire::kPelletFieldNumber, s.pellet},
      Field{Wire::kAttachmentFieldNumber, s.attachment},
      Field{Wire::kDrawnFromUsFieldNumber, s.drawn_from_us},
      Field{Wire::kDrawnToUsFieldNumber, s.drawn_to_us}, Field{Wire::kRidesFieldNumber, s.rides},
      Field{Wire::kOwnUsFieldNumber, s.own_us}, Field{Wire::kWedgedFieldNumber, s.wedged},
      Field{Wire::kPinchedByFieldNumber, s.pinched_by}, Field{Wire::kSourceFieldNumber, s.source},
      Field{Wire::kStuckFieldNumber, s.stuck}, Field{Wire::kTargetIdFieldNumber, s.target_id},
      Field{Wire::kSteersUsFieldNumber, s.steers_us});
}

void ForEachField(Is<AreaState> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::AreaState;
  VisitAll(s, visit, Field{Wire::kIdFieldNumber, s.id}, Field{Wire::kAreaFieldNumber, s.area},
           Field{Wire::kCreditFieldNumber, s.credit}, Field{Wire::kSourceFieldNumber, s.source},
           Field{Wire::kCenterFieldNumber, s.center}, Field{Wire::kStartUsFieldNumber, s.start_us},
           Field{Wire::kEndsUsFieldNumber, s.ends_us},
           Field{Wire::kNextTickUsFieldNumber, s.next_tick_us},
           Field{Wire::kIsOverFieldNumber, s.is_over});
}

void ForEachField(Is<PendingSwing> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::PendingSwing;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kSequenceFieldNumber, s.sequence});
}

void ForEachField(Is<Leaver> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Leaver;
  VisitAll(s, visit, Field{Wire::kActorIdFieldNumber, s.actor_id},
           Field{Wire::kTeamFieldNumber, s.team});
}

void ForEachField(Is<Symptoms> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::Symptoms;
  VisitAll(s, visit, Field{Wire::kWarnedKindsFieldNumber, s.warned_kinds},
           Field{Wire::kClockStepsFieldNumber, s.clock_steps},
           Field{Wire::kShortClockStepsFieldNumber, s.short_clock_steps},
           Field{Wire::kLongClockStepsFieldNumber, s.long_clock_steps},
           Field{Wire::kHasJudgedBonesFieldNumber, s.has_judged_bones},
           Field{Wire::kBadOriginsInARowFieldNumber, s.bad_origins_in_a_row},
           Field{Wire::kClampedInARowFieldNumber, s.clamped_in_a_row});
}

void ForEachField(Is<MatchState> auto& s, auto&& visit) {
  using Wire = v1::CheckpointState::MatchState;
  VisitAll(s, visit, Field{Wire::kNextFrameIndexFieldNumber, s.next_frame_index},
           Field{Wire::kStartUsFieldNumber, s.start_us}, Field{Wire::kNowUsFieldNumber, s.now_us},
           Field{Wire::kPreviousUsFieldNumber, s.previous_us},
           Field{Wire::kNextSequenceFieldNumber, s.next_sequence},
           Field{Wire::kNextProjectileIdFieldNumber, s.next_projectile_id},
           Field{Wire::kDigestFieldNumber, s.digest}, Field{Wire::kActorsFieldNumber, s.actors},
           Field{Wire::kProjectilesFieldNumber, s.projectiles},
           Field{Wire::kSwingsFieldNumber, s.swings},
           Field{Wire::kThinnedUsFieldNumber, s.thinned_us},
           Field{Wire::kHitchFromUsFieldNumber, s.hitch_from_us},
           Field{Wire::kHitchToUsFieldNumber, s.hitch_to_us},
           Field{Wire::kLeaversFieldNumber, s.leavers},
           Field{Wire::kSymptomsFieldNumber, s.symptoms}, Field{Wire::kAreasFieldNumber, s.areas});
}

}  // namespace hindsight
