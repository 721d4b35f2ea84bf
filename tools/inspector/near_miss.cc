#include "tools/inspector/near_miss.h"

#include <limits>

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

// Lengths and scores are in metres.
constexpr double kSearchAroundPath = 5;
constexpr double kSearchPastBlast = 30;
constexpr double kNearCorpse = 0.5;
// How far the line of a stopped pellet is followed.
constexpr double kLongestRay = 1000;
constexpr double kLongestFlight = 30;

// A player more likely meant a body that was missed by less than these, than one that was on line
// behind cover, dead, or behind their back.
constexpr double kScoreOfOnLine = 0.5;
constexpr double kScoreOfDead = 0.25;
constexpr double kScoreOfLongDead = 2;
constexpr int64_t kLongDeadUs = 500'000;
constexpr double kScoreOutsideArc = 0.3;
// The engine itself has said that this is what kept the attack off.
constexpr double kScoreOfBlockedLine = -1;

std::optional<Clearing> ClearingOf(const PosedBody& pose, const Vec3& from, const Vec3& to,
                                   double radius) {
  std::optional<Clearing> best;
  pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
    const Vec3 on_path = NearestOnSegment(from, to, hitbox.shape);
    const Vec3 on_hitbox = NearestPoint(hitbox.shape, on_path);
    const double gap = std::max(Distance(on_path, on_hitbox) - radius, 0.0);
    if (!best || gap < best->gap) best = Clearing{hitbox.index, gap, on_path, on_hitbox};
  });
  return best;
}

// A line that enters the body has the hitbox that the engine would choose.
std::optional<Clearing> ClearingOfLine(const Scene& scene, Slot slot, const PosedBody& pose,
                                       const Vec3& from, const Vec3& to, double radius) {
  const Ray ray = RayThrough(from, to);
  HitboxHits hits;
  pose.Raycast(ray, Distance(from, to), slot, hits);
  const std::optional<HitboxHit> hit =
      scene.FirstStruck(hits, std::numeric_limits<double>::infinity());
  if (!hit) return ClearingOf(pose, from, to, radius);
  return Clearing{hit->hitbox, 0, ray.At(hit->distance), ray.At(hit->distance)};
}

std::optional<Clearing> HiddenHitboxOn(const Trace& trace, const PosedBody& pose) {
  const Ray ray = RayThrough(trace.from, trace.to);
  for (uint32_t index = 0; index < pose.hitbox_count(); ++index) {
    const auto hit =
        pose.Hides(index) ? Cast(ray, trace.radius, pose.HitboxAt(index).shape) : std::nullopt;
    if (hit && hit->distance <= Distance(trace.from, trace.to)) {
      return Clearing{index, 0, ray.At(hit->distance), ray.At(hit->distance)};
    }
  }
  return std::nullopt;
}

// The end of the line that a pellet would have gone on along.
Vec3 ExtendedEnd(const Rules& rules, const Trace& trace) {
  const bool is_ray = trace.kind == Trace::Kind::kRay;
  if (trace.from == trace.to || (!is_ray && !trace.obstruction)) return trace.to;
  const double further = (is_ray ? kLongestRay : kLongestFlight) * rules.units_per_meter;
  return trace.to + RayThrough(trace.from, trace.to).direction * further;
}

// A projectile's target moves during a step, so it is posed at the time that it was passed.
std::optional<PosedBody> PoseWhenPassed(const Trace& trace, const Actor& actor) {
  const std::optional<PosedBody> pose = trace.view.PoseOf(actor);
  const double length = Distance(trace.from, trace.to);
  if (!pose || trace.duration_us == 0 || length == 0) return pose;
  const Vec3 passed = NearestOnSegment(trace.from, trace.to, pose->BoxInWorld().center);
  const double since_us =
      static_cast<double>(trace.duration_us) * Distance(passed, trace.to) / length;
  return trace.view.At(trace.view.seen_us() - std::llround(since_us)).PoseOf(actor);
}

Cover CoverOnLine(const BlockedLine& line) {
  const Scene& scene = line.view.scene();
  const Ray ray = RayThrough(line.from, line.to);
  const double length = Distance(line.from, line.to);
  const std::optional<LevelHit> wall =
      scene.level() != nullptr ? scene.level()->Raycast(ray, length) : std::nullopt;
  const TargetFilter filter(scene.rules(), line.credit,
                            line.is_blast ? Passage::kBlast : Passage::kLineOfFire);
  const auto blocks = [&](const Actor& actor) {
    return ArchetypeOf(scene.rules(), actor).obstacle && filter.Admits(actor, line.view.seen_us());
  };
  WorkBudget unlimited;
  const double range = wall ? wall->distance : length;
  if (const auto hit =
          scene.FirstStruck(line.view.RaycastFirst(ray, range, blocks, unlimited), range)) {
    return CoverOf(scene, {.actor = hit->slot}, ray.At(hit->distance));
  }
  if (wall) return CoverOf(scene, {.primitive = wall->primitive}, ray.At(wall->distance));
  return {"cover", line.from};
}

}  // namespace

Cover CoverOf(const Scene& scene, const Obstruction& obstruction, const Vec3& point) {
  if (obstruction.actor) {
    const Actor& actor = scene.actors()[*obstruction.actor];
    return {
        absl::StrCat(scene.rules().archetypes.names[actor.archetype], " (actor ", actor.id, ")"),
        point, obstruction.actor};
  }
  if (!obstruction.primitive) return {"the game's own level", point};
  const std::string& surface = scene.level()->SurfaceOf(*obstruction.primitive);
  return {surface.empty() ? "the level" : surface, point};
}

NearMissSearch::NearMissSearch(std::vector<uint32_t> ignored_ids, std::optional<uint64_t> swing_id)
    : ignored_ids_(std::move(ignored_ids)), swing_id_(swing_id) {
  std::sort(ignored_ids_.begin(), ignored_ids_.end());
}

bool NearMissSearch::IsCandidate(const View& view, const Credit& credit, Index weapon,
                                 const Actor& actor) const {
  const Rules& rules = view.scene().rules();
  if (actor.is_free() || actor.gone_us < view.seen_us() || ArchetypeOf(rules, actor).obstacle) {
    return false;
  }
  const Relation relation = RelationOf(credit, actor);
  return relation == Relation::kEnemy ||
         (relation == Relation::kAlly && rules.weapon(weapon).helps_allies());
}

bool NearMissSearch::IsTooFar(const Rules& rules, const PosedBody& pose, const Vec3& from,
                              const Vec3& to, double radius) const {
  const auto [center, half_extents] = pose.BoxInWorld();
  const Shape box = Box{{center}, half_extents};
  const Vec3 on_path = NearestOnSegment(from, to, box);
  const double meters =
      (Distance(on_path, NearestPoint(box, on_path)) - radius) / rules.units_per_meter;
  return meters >= std::min(best_ ? best_->score : kSearchAroundPath, kSearchAroundPath);
}

bool NearMissSearch::Keep(const View& view, const Actor& actor, std::optional<NearMiss> miss) {
  if (!miss) return false;
  if (std::ranges::binary_search(ignored_ids_, actor.id)) {
    if (miss->kind != NearMiss::Kind::kWide || miss->clearing.gap > 0) return false;
    miss->kind = NearMiss::Kind::kIgnored;
    miss->score = kScoreOfOnLine;
  }
  if (actor.ended_us < view.seen_us()) {
    // A corpse explains only an attack that was at it.
    const double meters = miss->clearing.gap / view.scene().rules().units_per_meter;
    if (miss->kind == NearMiss::Kind::kCovered || miss->kind == NearMiss::Kind::kOutOfRange ||
        miss->kind == NearMiss::Kind::kOutsideArc || meters > kNearCorpse) {
      return false;
    }
    miss->kind = NearMiss::Kind::kDead;
    miss->dead_for_us = view.seen_us() - actor.ended_us;
    miss->score = meters + (miss->dead_for_us < kLongDeadUs ? kScoreOfDead : kScoreOfLongDead);
  }
  if (best_ && best_->score <= miss->score) return false;
  const Rules& rules = view.scene().rules();
  miss->slot = view.scene().actors().SlotOf(actor);
  miss->actor_id = actor.id;
  miss->hitbox = HitboxOf(rules, actor, miss->clearing.hitbox).name;
  if (miss->of_aim) miss->hitbox_of_aim = HitboxOf(rules, actor, miss->of_aim->hitbox).name;
  best_ = std::move(miss);
  return true;
}

std::optional<NearMiss> NearMissSearch::MissOfPellet(const Trace& trace, const Actor& actor,
                                                     const std::optional<Ray>& aim) const {
  const Scene& scene = trace.view.scene();
  const Slot slot = scene.actors().SlotOf(actor);
  const Vec3 end = ExtendedEnd(scene.rules(), trace);
  const std::optional<PosedBody> pose = PoseWhenPassed(trace, actor);
  if (!pose || IsTooFar(scene.rules(), *pose, trace.from, end, trace.radius)) return std::nullopt;
  if (const std::optional<Clearing> hidden = HiddenHitboxOn(trace, *pose)) {
    return NearMiss{.kind = NearMiss::Kind::kHidden, .by = trace.kind, .clearing = *hidden};
  }
  const auto clearing = ClearingOfLine(scene, slot, *pose, trace.from, end, trace.radius);
  const Vec3 heading = RayThrough(trace.from, trace.to).direction;
  // Nobody means to hit someone behind the muzzle, however near they stand.
  if (!clearing ||
      (Dot(clearing->on_hitbox - trace.from, heading) <= 0 && actor.id != passing_id_)) {
    return std::nullopt;
  }

  NearMiss miss{.by = trace.kind,
                .clearing = *clearing,
                .heading = heading,
                .reach = Distance(trace.from, trace.to),
                .distance = Distance(trace.from, clearing->on_path),
                .score = clearing->gap / scene.rules().units_per_meter};
  if (miss.score >= kSearchAroundPath) return std::nullopt;
  if (miss.distance > miss.reach + Epsilon(trace.to)) {
    miss.kind = trace.obstruction ? NearMiss::Kind::kCovered : NearMiss::Kind::kOutOfRange;
    miss.score += kScoreOfOnLine;
    if (trace.obstruction) miss.cover = CoverOf(scene, *trace.obstruction, trace.to);
    return miss;
  }
  miss.is_first_leg = aim && trace.kind == Trace::Kind::kRay && trace.from == aim->origin;
  constexpr double kSameDirection = 1e-9;
  if (miss.is_first_leg && Distance(heading, aim->direction) > kSameDirection) {
    miss.of_aim =
        ClearingOfLine(scene, slot, *pose, aim->origin, aim->At(Distance(trace.from, end)), 0);
  }
  return miss;
}

std::optional<NearMiss> NearMissSearch::MissOfSwing(const Trace& trace, const Actor& actor) const {
  const Scene& scene = trace.view.scene();
  const bool is_arc = trace.kind == Trace::Kind::kArc;
  // An arc reaches as far all round the eye.
  const Vec3 end = is_arc ? trace.from : trace.to;
  const double radius = is_arc ? Distance(trace.from, trace.to) : trace.radius;
  const std::optional<PosedBody> pose = trace.view.PoseOf(actor);
  if (!pose || IsTooFar(scene.rules(), *pose, trace.from, end, radius)) return std::nullopt;
  const std::optional<Clearing> clearing = ClearingOf(*pose, trace.from, end, radius);
  if (!clearing) return std::nullopt;
  NearMiss miss{.by = trace.kind,
                .clearing = *clearing,
                .score = clearing->gap / scene.rules().units_per_meter};
  if (is_arc) {
    const Vec3 toward = clearing->on_hitbox - trace.from;
    const Arc& arc = std::get<MeleeRules>(scene.rules().weapon(trace.weapon).delivery).arc;
    const bool is_in_arc = arc.Contains(scene.rules().up, trace.to - trace.from, toward);
    miss.kind = clearing->gap > 0 ? NearMiss::Kind::kOutOfReach : NearMiss::Kind::kOutsideArc;
    miss.clearing.on_path =
        RayThrough(trace.from, clearing->on_hitbox).At(std::min(radius, Length(toward)));
    if (!is_in_arc) miss.score += kScoreOutsideArc;
  }
  const Actor* attacker = scene.actors().Find(trace.credit);
  const auto has_struck = [&](const GameSwing& swing) {
    return swing.id == swing_id_ && std::ranges::count(swing.victims, actor.serial) > 0;
  };
  if (attacker != nullptr && std::ranges::any_of(attacker->game_swings, has_struck)) {
    miss.kind = NearMiss::Kind::kAlreadyStruck;
  }
  return miss;
}

bool NearMissSearch::Consider(const Trace& trace, const std::optional<Ray>& aim) {
  const Rules& rules = trace.view.scene().rules();
  const bool is_swing = trace.kind == Trace::Kind::kBlade || trace.kind == Trace::Kind::kArc;
  const Vec3 end = is_swing ? trace.to : ExtendedEnd(rules, trace);
  // A body that still lay ahead when the last step ended is measured again from this one.
  const bool is_passing = best_ && best_->by == Trace::Kind::kFlightStep &&
                          Distance(best_->clearing.on_path, trace.from) <= Epsilon(trace.from);
  const bool is_ahead = is_passing && Dot(best_->clearing.on_hitbox - trace.from, best_->heading) >
                                          Epsilon(trace.from);
  passing_id_ = is_ahead ? best_->actor_id : 0;
  if (is_ahead) best_.reset();
  const double around = kSearchAroundPath * rules.units_per_meter + trace.radius;
  bool is_better = false;
  for (const Slot slot : trace.view.LivesNear(trace.from, end, around)) {
    const Actor& actor = trace.view.scene().actors()[slot];
    const ContactRule& contact =
        rules.weapon(trace.weapon).contacts[ContactKindOf(rules, trace.credit.team, actor)];
    // A grenade's path is no miss: only its blast can strike.
    if (contact.response == Response::kPass || !contact.strikes ||
        !IsCandidate(trace.view, trace.credit, trace.weapon, actor)) {
      continue;
    }
    is_better |= Keep(trace.view, actor,
                      is_swing ? MissOfSwing(trace, actor) : MissOfPellet(trace, actor, aim));
  }
  return is_better;
}

bool NearMissSearch::Consider(const BlastTrace& blast) {
  const Scene& scene = blast.view.scene();
  const double meter = scene.rules().units_per_meter;
  const std::optional<BlastRules>& kind = scene.rules().weapon(blast.weapon).blast;
  const double radius = kind ? kind->outer_radius : 0;
  bool is_better = false;
  for (const Slot slot :
       blast.view.LivesNear(blast.center, blast.center, radius + kSearchPastBlast * meter)) {
    const Actor& actor = scene.actors()[slot];
    if (!IsCandidate(blast.view, blast.credit, blast.weapon, actor)) continue;
    const std::optional<PosedBody> pose = blast.view.PoseOf(actor);
    const auto nearest = pose ? pose->NearestTo(blast.center) : std::nullopt;
    if (!nearest) continue;
    const double gap = std::max(nearest->distance - radius, 0.0);
    const Vec3 edge = RayThrough(blast.center, nearest->point).At(nearest->distance - gap);
    NearMiss miss{.kind = gap > 0 ? NearMiss::Kind::kOutOfBlast : NearMiss::Kind::kSpared,
                  .clearing = {nearest->hitbox, gap, edge, nearest->point},
                  .reach = radius,
                  .distance = nearest->distance,
                  .score = gap / meter};
    // A blast leaves out those who have died since its time, too.
    if (gap == 0 && !actor.alive()) miss.kind = NearMiss::Kind::kDead;
    is_better |= Keep(blast.view, actor, std::move(miss));
  }
  return is_better;
}

bool NearMissSearch::Consider(const BlockedLine& line) {
  const Scene& scene = line.view.scene();
  const Actor& actor = scene.actors()[line.target];
  if (RelationOf(line.credit, actor) != Relation::kEnemy ||
      ArchetypeOf(scene.rules(), actor).obstacle) {
    return false;
  }
  const double distance = Distance(line.from, line.to);
  // Of several, the nearest.
  const double score = kScoreOfBlockedLine / (1 + distance / scene.rules().units_per_meter);
  const Cover cover = CoverOnLine(line);
  return Keep(
      line.view, actor,
      NearMiss{.kind = line.is_blast ? NearMiss::Kind::kSheltered : NearMiss::Kind::kCovered,
               .by = line.is_blast ? std::nullopt : std::optional(Trace::Kind::kBlade),
               .clearing = {line.hitbox, 0, line.to, line.to},
               .is_blocked_line = true,
               .cover = cover,
               .distance = distance,
               .score = score});
}

}  // namespace hindsight
