#include <limits>

#include "service/engine/attacks/neighbours.h"
#include "service/engine/attacks/origins.h"
#include "service/engine/attacks/sight.h"
#include "service/engine/match/commands.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

using Found = v1::QueryAnswer::Found;

std::optional<Refusal> CheckWellFormed(const v1::Query& query) {
  switch (query.kind_case()) {
    case v1::Query::kRay:
      RETURN_IF_REFUSED(CheckPoint("origin", query.ray().origin()));
      RETURN_IF_REFUSED(CheckDirection("direction", query.ray().direction()));
      return CheckAmount("range", query.ray().range());
    case v1::Query::kOverlap:
      RETURN_IF_REFUSED(CheckPoint("center", query.overlap().center()));
      return CheckAmount("radius", query.overlap().radius());
    case v1::Query::kLineOfSight:
      RETURN_IF_REFUSED(CheckPoint("from", query.line_of_sight().from()));
      return CheckPoint("to", query.line_of_sight().to());
    case v1::Query::kNearestHostile:
      return CheckAmount("range", query.nearest_hostile().range());
    case v1::Query::kHitboxes:
      return std::nullopt;
    case v1::Query::KIND_NOT_SET:
      break;
  }
  return Refuse(v1::OUTCOME_MALFORMED,
                "the query has no kind, or one that this release does not know");
}

Passage PassageOf(const v1::Query& query) {
  if (query.has_ray()) return Passage::kLineOfFire;
  return query.has_overlap() ? Passage::kOverlap : Passage::kSight;
}

void SetPlace(const Vec3& point, const Vec3& normal, double distance, Found& found) {
  ToWire(point, found.mutable_point());
  ToWire(normal, found.mutable_normal());
  found.set_distance(distance);
}

void SetHitbox(const Scene& scene, Slot slot, uint32_t hitbox, Found& found) {
  const Actor& actor = scene.actors()[slot];
  found.set_actor_id(actor.id);
  found.set_life(actor.life);
  found.set_hitbox(HitboxOf(scene.rules(), actor, hitbox).name);
  found.set_surface(HitboxOf(scene.rules(), actor, hitbox).surface);
}

void AnswerRay(FrameContext& context, const v1::Query::Ray& query, const View& view,
               const TargetFilter& filter, v1::QueryAnswer& answer) {
  const Scene& scene = context.scene;
  const Ray ray{FromWire(query.origin()), UnitVector(FromWire(query.direction())).value_or(Vec3{})};
  const std::optional<LevelHit> wall =
      scene.level() != nullptr ? scene.level()->Raycast(ray, query.range()) : std::nullopt;
  const auto admits = [&](const Actor& actor) { return filter.Admits(actor, view.seen_us()); };
  const HitboxHits hits = view.RaycastFirst(ray, query.range(), admits, context.budget);
  const double limit = wall ? wall->distance : std::numeric_limits<double>::infinity();
  if (const std::optional<HitboxHit> hit = scene.FirstStruck(hits, limit)) {
    Found& found = *answer.add_found();
    SetHitbox(scene, hit->slot, hit->hitbox, found);
    SetPlace(ray.At(hit->distance), hit->normal, hit->distance, found);
  } else if (wall) {
    Found& found = *answer.add_found();
    found.set_surface(scene.level()->SurfaceOf(wall->primitive));
    SetPlace(ray.At(wall->distance), wall->normal, wall->distance, found);
  }
}

void AddNeighbour(FrameContext& context, const Vec3& center, const Neighbour& neighbour,
                  v1::QueryAnswer& answer) {
  const NearestHitbox& nearest = neighbour.nearest;
  context.budget.Charge(kQueryAnswerCost);
  Found& found = *answer.add_found();
  SetHitbox(context.scene, neighbour.slot, nearest.hitbox, found);
  SetPlace(nearest.point, UnitVector(center - nearest.point).value_or(Vec3{}), nearest.distance,
           found);
}

std::optional<Refusal> AnswerNearestHostile(Request& request, const View& view,
                                            const TargetFilter& filter) {
  FrameContext& context = request.context;
  const v1::Query::NearestHostile& query = request.command.query().nearest_hostile();
  Vec3 eye;
  RETURN_IF_REFUSED(FindEye(context, *request.actor, eye));
  v1::QueryAnswer& answer = *request.verdict.mutable_query();
  const Sight sight(view, context.budget, filter);
  const auto hostile = [&](const Actor& actor) {
    return actor.alive() && actor.id != request.actor->id &&
           !ArchetypeOf(context.rules, actor).obstacle && !AreAllies(request.actor->team, actor);
  };
  Neighbours neighbours(view, eye, query.range(), hostile, context.budget);
  while (const std::optional<Neighbour> neighbour = neighbours.Next()) {
    const Actor& actor = context.actors[neighbour->slot];
    const std::optional<PosedBody> pose = view.PoseOf(actor);
    if (query.in_sight() && !(pose && sight.SeesAnyHitbox(eye, actor, *pose))) continue;
    AddNeighbour(context, eye, *neighbour, answer);
    break;
  }
  return std::nullopt;
}

void SetShape(const Shape& shape, v1::QueryAnswer::PosedHitbox& posed) {
  const auto* capsule = std::get_if<Capsule>(&shape);
  if (capsule == nullptr) {
    ToWire(std::get<Box>(shape), posed.mutable_box());
  } else if (capsule->a != capsule->b) {
    ToWire(*capsule, posed.mutable_capsule());
  } else {
    ToWire(capsule->a, posed.mutable_sphere()->mutable_center());
    posed.mutable_sphere()->set_radius(capsule->radius);
  }
}

// False if that life could not be hit at the view's time.
bool AddHitboxesOf(FrameContext& context, const Actor& actor, const View& view,
                   v1::QueryAnswer& answer) {
  const std::optional<PosedBody> pose = view.PoseOf(actor);
  if (!pose || view.seen_us() > actor.ended_us) return false;
  context.budget.Charge(PosedBodyCost(pose->effort()) + kQueryAnswerCost * pose->hitbox_count());
  answer.set_life(actor.life);
  pose->ForEachHitbox([&](const PosedHitbox& hitbox) {
    const HitboxRules& rules = HitboxOf(context.rules, actor, hitbox.index);
    v1::QueryAnswer::PosedHitbox& posed = *answer.add_hitboxes();
    posed.set_name(rules.name);
    if (!rules.tags.empty()) posed.set_zone(context.rules.tags.names()[rules.tags.front()]);
    SetShape(hitbox.shape, posed);
  });
  return true;
}

// Those that a rewind can still reach, in TieOrder.
SlotList LivesOf(FrameContext& context, uint32_t actor_id) {
  context.budget.Charge(ListScanCost(context.actors.remembered_count()));
  SlotList lives;
  for (const Actor& actor : context.actors.all()) {
    if (!actor.is_free() && actor.id == actor_id) lives.push_back(context.actors.SlotOf(actor));
  }
  context.scene.SortInTieOrder(lives);
  return lives;
}

std::optional<Refusal> AnswerHitboxes(Request& request, const View& view) {
  FrameContext& context = request.context;
  const uint32_t actor_id = request.command.query().hitboxes().actor_id();
  v1::QueryAnswer& answer = *request.verdict.mutable_query();
  const Actor* present = context.actors.Find(actor_id);
  if (present != nullptr && AddHitboxesOf(context, *present, view, answer)) return std::nullopt;
  const SlotList lives = LivesOf(context, actor_id);
  for (const Slot slot : lives) {
    if (AddHitboxesOf(context, context.actors[slot], view, answer)) break;
  }
  if (!lives.empty()) return std::nullopt;
  request.verdict.clear_query();
  return Refuse(v1::OUTCOME_UNKNOWN_ACTOR, "actor ", actor_id,
                " has not been spawned, or has left");
}

}  // namespace

std::optional<Refusal> AnswerQuery(Request& request) {
  FrameContext& context = request.context;
  const v1::Query& query = request.command.query();
  RETURN_IF_REFUSED(CheckWellFormed(query));
  if (request.command.actor_id() != 0 || query.has_nearest_hostile()) {
    RETURN_IF_REFUSED(request.FindActor());
  }
  request.Rewind(nullptr, false);
  const View view = request.view();
  const TargetFilter filter(context.rules, request.credit(), PassageOf(query));
  if (query.has_hitboxes()) return AnswerHitboxes(request, view);
  if (query.has_nearest_hostile()) return AnswerNearestHostile(request, view, filter);

  v1::QueryAnswer& answer = *request.verdict.mutable_query();
  if (query.has_ray()) {
    AnswerRay(context, query.ray(), view, filter, answer);
  } else if (query.has_line_of_sight()) {
    const Sight sight(view, context.budget, filter);
    answer.set_clear(sight.IsClear(FromWire(query.line_of_sight().from()),
                                   FromWire(query.line_of_sight().to())));
  } else {
    const Vec3 center = FromWire(query.overlap().center());
    const auto admits = [&](const Actor& actor) { return filter.Admits(actor, view.seen_us()); };
    Neighbours neighbours(view, center, query.overlap().radius(), admits, context.budget);
    while (const std::optional<Neighbour> neighbour = neighbours.Next()) {
      AddNeighbour(context, center, *neighbour, answer);
    }
  }
  return std::nullopt;
}

}  // namespace hindsight
