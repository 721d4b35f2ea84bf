#include "service/engine/attacks/blasts.h"

#include "service/engine/attacks/blast_eyes.h"
#include "service/engine/effects/attack.h"
#include "service/engine/effects/leave_areas.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

double ShareAt(const BlastRules& blast, double distance) {
  if (blast.falloff) return blast.falloff->At(distance);
  if (distance <= blast.inner_radius) return 1;
  return (blast.outer_radius - distance) / (blast.outer_radius - blast.inner_radius);
}

bool WentOffOn(const Detonation& detonation, Slot victim) {
  return detonation.impact.body && detonation.impact.body->slot == victim;
}

// From the centre, unless that is on the point, where the way from it would be only rounding.
Vec3 DirectionTo(const Rules& rules, const Detonation& detonation, Slot victim, const Vec3& point) {
  if (Distance(detonation.center, point) > Epsilon(detonation.center)) {
    return RayThrough(detonation.center, point).direction;
  }
  return WentOffOn(detonation, victim) ? -detonation.impact.normal : rules.up;
}

// Towards where a guard must face. A guard that stops a rocket stops its blast too.
Vec3 BearingFrom(const Detonation& detonation, Slot victim, const PosedBody& pose) {
  return WentOffOn(detonation, victim) ? -detonation.impact.direction
                                       : detonation.center - pose.root().position;
}

// Those that the blast may reach, in TieOrder. Its owner is there wherever it was seen.
SlotList LivesInReach(const Detonation& detonation, double radius) {
  const Scene& scene = detonation.view.scene();
  SlotList slots = detonation.view.LivesNear(detonation.center, detonation.center, radius);
  const Actor* owner = scene.actors().Find(detonation.credit.actor_id);
  if (owner == nullptr) return slots;
  const Slot slot = scene.actors().SlotOf(*owner);
  if (std::find(slots.begin(), slots.end(), slot) != slots.end()) return slots;
  slots.push_back(slot);
  scene.SortInTieOrder(slots);
  return slots;
}

TargetFilter BlastFilter(const Rules& rules, const Detonation& detonation,
                         std::span<const uint32_t> ignored) {
  return TargetFilter(rules, detonation.credit, Passage::kBlast, ignored).WithSource();
}

// What a blast can see. It looks over kerbs only when it has to.
class BlastSight {
 public:
  BlastSight(FrameContext& context, const Detonation& detonation)
      : rules_(context.rules),
        sight_(detonation.view, context.budget,
               BlastFilter(context.rules, detonation, detonation.no_cover)),
        eye_(EyeOfBlast(detonation, context.budget)) {}

  const Vec3& eye() const { return eye_; }

  bool Sees(const Actor& actor, const PosedBody& pose) {
    if (sight_.SeesAnyHitbox(eye_, actor, pose)) return true;
    if (!has_sought_floor_) raised_eye_ = EyeOverKerbs(rules_, sight_, eye_);
    has_sought_floor_ = true;
    return raised_eye_ && sight_.SeesAnyHitbox(*raised_eye_, actor, pose);
  }

 private:
  const Rules& rules_;
  const Sight sight_;
  const Vec3 eye_;
  bool has_sought_floor_ = false;
  std::optional<Vec3> raised_eye_;
};

void Blast(FrameContext& context, const Detonation& detonation, const BlastRules& blast) {
  context.results.AddDetonation(detonation.credit, context.rules.weapon(detonation.weapon),
                                detonation.view.seen_us(), detonation.center, blast.outer_radius);
  if (TraceObserver* observer = context.results.observer()) {
    observer->OnBlast({detonation.credit, detonation.weapon, detonation.center, detonation.view});
  }
  Attack attack(context, WeaponBlow(context.rules, detonation.weapon, v1::CAUSE_BLAST,
                                    detonation.credit, detonation.source, detonation.damage_scale));
  const auto wants = [&](const Actor& target, const Contact& contact) {
    const Meeting meeting{context, attack.blow(), contact, target};
    return meeting.Satisfies(blast.when) && meeting.HasAnyOutcome();
  };
  ForEachInReach(context, detonation, blast, wants,
                 [&](Actor& target, const Contact& contact) { attack.Strike(target, contact); });
  attack.Finish();
}

void LeaveAreas(FrameContext& context, const Detonation& detonation, const WeaponRules& weapon) {
  // Just off what it struck, so that an area sees out from that side.
  const Vec3 point = EyeOfBlast(detonation, context.budget);
  for (const OutcomeRules& outcome : weapon.end_outcomes) {
    if (SourceSatisfies(context.rules, detonation.source, outcome.when) &&
        ComesUp(context.config, detonation.credit, outcome, Hasher().Add(detonation.pellet))) {
      LeaveArea(context, outcome.area, detonation.credit.Deeper(), detonation.source, point,
                detonation.view.seen_us());
    }
  }
}

}  // namespace

void ForEachInReach(FrameContext& context, const Detonation& detonation, const BlastRules& reach,
                    absl::FunctionRef<bool(const Actor&, const Contact&)> wants,
                    absl::FunctionRef<void(Actor&, const Contact&)> visit) {
  const TargetFilter filter = BlastFilter(context.rules, detonation, detonation.spared);
  BlastSight sight(context, detonation);
  // A player predicts their own movement, so a rocket jump is judged from where they are now.
  const View owners_view = detonation.view.At(context.event_us);
  for (const Slot slot : LivesInReach(detonation, reach.outer_radius)) {
    Actor& target = context.actors[slot];
    const View& view = target.id == detonation.credit.actor_id ? owners_view : detonation.view;
    if (!target.alive() || !filter.Admits(target, view.seen_us())) continue;
    const std::optional<PosedBody> pose = view.PoseOf(target);
    if (!pose) continue;
    const std::optional<NearestHitbox> nearest =
        NearestWithin(*pose, detonation.center, reach.outer_radius, context.budget);
    if (!nearest || ShareAt(reach, nearest->distance) <= 0) continue;
    const Transform to_world =
        detonation.reported_in ? view.ShiftTo(detonation.reported_in->At(view.seen_us()), target)
                               : Transform{};
    const auto direction_to = [&](const Vec3& point) {
      return Rotate(to_world.rotation, DirectionTo(context.rules, detonation, slot, point));
    };
    const bool was_struck = WentOffOn(detonation, slot);
    const Contact contact{.pellet = detonation.pellet,
                          .hitbox = &HitboxOf(context.rules, target, nearest->hitbox),
                          .point = to_world.ToParent(nearest->point),
                          .normal = -direction_to(nearest->point),
                          .direction = direction_to(pose->Center() + context.rules.up * reach.lift),
                          .distance = nearest->distance,
                          .travelled = detonation.travelled.value_or(nearest->distance),
                          .seen_us = view.seen_us(),
                          .view = &view,
                          .falloff = ShareAt(reach, nearest->distance),
                          .bearing = BearingFrom(detonation, slot, *pose),
                          .guarded_by = was_struck ? detonation.impact.guarded_by : 0,
                          .was_struck = was_struck};
    if (!wants(target, contact)) continue;
    if (sight.Sees(target, *pose)) {
      visit(target, contact);
    } else if (TraceObserver* observer = context.results.observer()) {
      observer->OnBlockedLine({detonation.credit, slot, nearest->hitbox, sight.eye(),
                               nearest->point, view, /*is_blast=*/true});
    }
  }
}

void Detonate(FrameContext& context, const Detonation& detonation) {
  const WeaponRules& weapon = context.rules.weapon(detonation.weapon);
  if (weapon.blast) Blast(context, detonation, *weapon.blast);
  const bool can_go_deeper = detonation.credit.depth < kMaxOutcomeDepth;
  if (!weapon.end_outcomes.empty() && can_go_deeper) LeaveAreas(context, detonation, weapon);
}

std::optional<Refusal> Explode(Request& request) {
  const v1::Explode& explode = request.command.explode();
  const Rules& rules = request.context.rules;
  RETURN_IF_REFUSED(CheckPoint("center", explode.center()));
  Index weapon = kNone;
  RETURN_IF_REFUSED(
      FindName(rules.items.names, "weapon", explode.weapon(), v1::OUTCOME_UNKNOWN_WEAPON, weapon));
  if (rules.items[weapon].weapon() == nullptr || !rules.weapon(weapon).acts_where_it_ends()) {
    return Refuse(v1::OUTCOME_UNKNOWN_WEAPON, Quoted(explode.weapon()),
                  " has no blast, and leaves no area");
  }
  request.Rewind(nullptr, false);
  Detonation detonation{.weapon = weapon,
                        .credit = request.credit(),
                        .source = SourceOf(rules, request.context.actors.Find(request.credit()),
                                           request.context.event_us),
                        .center = FromWire(explode.center()),
                        .travelled = 0,
                        .view = request.view()};
  if (explode.has_team()) detonation.credit.team = explode.team();
  const std::vector<uint32_t> exploding = ObstaclesExploding(
      detonation.view, detonation.center, detonation.credit.actor_id, request.context.budget);
  detonation.no_cover = exploding;
  Detonate(request.context, detonation);
  return std::nullopt;
}

}  // namespace hindsight
