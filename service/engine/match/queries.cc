#include <limits>

#include "service/engine/attacks/targets.h"
#include "service/engine/match/commands.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

using Found = v1::QueryAnswer::Found;

Objection CheckWellFormed(const v1::Query& query) {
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
    case v1::Query::KIND_NOT_SET:
      break;
  }
  return Refuse(v1::OUTCOME_MALFORMED,
                "the query has no kind, or one that this release does not know");
}

void Locate(const Vec3& point, const Vec3& normal, double distance, Found& found) {
  ToWire(point, found.mutable_point());
  ToWire(normal, found.mutable_normal());
  found.set_distance(distance);
}

void Name(const World& world, Slot slot, uint32_t part, Found& found) {
  const Actor& actor = world.state.actors[slot];
  found.set_actor_id(actor.id);
  found.set_life(actor.life);
  found.set_hitbox(world.HitboxOf(actor, part).name);
  found.set_surface(world.HitboxOf(actor, part).surface);
}

void AnswerRay(World& world, const v1::Query::Ray& query, int64_t time_us,
               const TargetFilter& filter, v1::QueryAnswer& answer) {
  const Ray ray{FromWire(query.origin()), UnitVector(FromWire(query.direction())).value_or(Vec3{})};
  const Level* level = world.config.level.get();
  const std::optional<LevelHit> wall =
      level != nullptr ? level->Raycast(ray, query.range()) : std::nullopt;
  std::vector<PartHit>& hits = world.scratch.path_hits;
  hits.clear();
  world.history.RaycastFirst(
      ray, query.range(), time_us,
      [&](Slot slot) { return filter.Admits(world.state.actors[slot], time_us); }, hits);
  if (const PartHit* hit = FirstStruck(
          world, hits, wall ? wall->distance : std::numeric_limits<double>::infinity())) {
    Found& found = *answer.add_found();
    Name(world, hit->slot, hit->part, found);
    Locate(ray.At(hit->distance), hit->normal, hit->distance, found);
  } else if (wall) {
    Found& found = *answer.add_found();
    found.set_surface(level->SurfaceOf(wall->primitive));
    Locate(ray.At(wall->distance), wall->normal, wall->distance, found);
  }
}

struct Neighbour {
  Slot slot;
  NearestPart nearest;
};

// Nearest first.
std::vector<Neighbour> Neighbours(World& world, const Vec3& center, double radius, int64_t time_us,
                                  absl::FunctionRef<bool(const Actor&)> admits) {
  std::vector<Neighbour> neighbours;
  for (const Slot slot : LivesNear(world, center, center, radius, time_us, time_us)) {
    const Actor& actor = world.state.actors[slot];
    const std::optional<PosedBody> pose =
        admits(actor) ? world.PoseAt(actor, time_us) : std::nullopt;
    if (!pose) continue;
    if (const auto nearest = NearestWithin(world, *pose, center, radius)) {
      neighbours.push_back({slot, *nearest});
    }
  }
  std::stable_sort(neighbours.begin(), neighbours.end(),
                   [](const Neighbour& a, const Neighbour& b) {
                     return a.nearest.distance < b.nearest.distance;
                   });
  return neighbours;
}

void AddNeighbour(World& world, const Vec3& center, const Neighbour& neighbour,
                  v1::QueryAnswer& answer) {
  const NearestPart& nearest = neighbour.nearest;
  world.Spend(8);
  Found& found = *answer.add_found();
  Name(world, neighbour.slot, nearest.part, found);
  Locate(nearest.point, UnitVector(center - nearest.point).value_or(Vec3{}), nearest.distance,
         found);
}

Objection AnswerNearestHostile(Request& request, const TargetFilter& filter) {
  World& world = request.world;
  const v1::Query::NearestHostile& query = request.command.query().nearest_hostile();
  const int64_t time_us = request.rewind.used_us;
  Vec3 eye;
  RETURN_IF_REFUSED(ChooseOrigin(world, *request.actor, std::nullopt, time_us, {}, eye));
  v1::QueryAnswer& answer = *request.verdict.mutable_query();
  const auto hostile = [&](const Actor& actor) {
    return actor.alive() && actor.id != request.actor->id && !world.ArchetypeOf(actor).obstacle &&
           !AreAllies(request.actor->team, actor);
  };
  for (const Neighbour& neighbour : Neighbours(world, eye, query.range(), time_us, hostile)) {
    const Actor& actor = world.state.actors[neighbour.slot];
    const std::optional<PosedBody> pose = world.PoseAt(actor, time_us);
    if (query.in_sight() && !(pose && AnyPartInSight(world, eye, actor, *pose, time_us, filter)))
      continue;
    AddNeighbour(world, eye, neighbour, answer);
    break;
  }
  return std::nullopt;
}

}  // namespace

Objection AnswerQuery(Request& request) {
  World& world = request.world;
  const v1::Query& query = request.command.query();
  RETURN_IF_REFUSED(CheckWellFormed(query));
  if (request.command.actor_id() != 0 || query.has_nearest_hostile()) {
    RETURN_IF_REFUSED(request.FindActor());
  }
  request.Rewind(nullptr, false);
  const int64_t time_us = request.rewind.used_us;
  const TargetFilter filter{.source_id = request.command.actor_id()};
  if (query.has_nearest_hostile()) return AnswerNearestHostile(request, filter);

  v1::QueryAnswer& answer = *request.verdict.mutable_query();
  if (query.has_ray()) {
    AnswerRay(world, query.ray(), time_us, filter, answer);
  } else if (query.has_line_of_sight()) {
    answer.set_clear(InSight(world, FromWire(query.line_of_sight().from()),
                             FromWire(query.line_of_sight().to()), time_us, filter));
  } else {
    const Vec3 center = FromWire(query.overlap().center());
    const auto admits = [&](const Actor& actor) { return filter.Admits(actor, time_us); };
    for (const Neighbour& neighbour :
         Neighbours(world, center, query.overlap().radius(), time_us, admits)) {
      AddNeighbour(world, center, neighbour, answer);
    }
  }
  return std::nullopt;
}

}  // namespace hindsight
