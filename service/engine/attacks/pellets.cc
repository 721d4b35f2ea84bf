#include "service/engine/attacks/pellets.h"

#include <limits>

#include "service/base/erase_if.h"
#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

// A list of walls has less exact distances than a sweep, most of all at a glancing angle.
double ListSlack(const PelletPath& path) {
  constexpr double kEpsilons = 1000;
  return kEpsilons * Epsilon(path.ray.origin);
}

// Null if the pellet cannot pass this surface at any price.
const SurfaceRules* Penetrable(const Rules& rules, const WeaponRules& weapon,
                               const std::string& name) {
  if (weapon.penetration == 0 && !rules.has_free_surfaces) return nullptr;
  const Index index = rules.surfaces.names.Find(name);
  if (index == kNone || weapon.is_grenade()) return nullptr;
  const SurfaceRules& surface = rules.surfaces[index];
  return weapon.penetration > 0 || surface.is_free() ? &surface : nullptr;
}

// False if the pellet has too little penetration left.
bool Pay(Pellet& pellet, const SurfaceRules& surface, double thickness) {
  constexpr double kEpsilon = 1e-6;
  const double cost = surface.cost + surface.cost_per_length * thickness;
  if (cost > pellet.penetration_left + kEpsilon) return false;
  pellet.penetration_left -= cost;
  pellet.penetration_scale = std::min(pellet.penetration_scale * surface.damage_scale, kMaxFigure);
  return true;
}

Response MeetBody(const Scene& scene, const WeaponRules& weapon, uint32_t team, Pellet& pellet,
                  const HitboxHit& hit) {
  const Actor& actor = scene.actors()[hit.slot];
  const HitboxRules& hitbox = HitboxOf(scene.rules(), actor, hit.hitbox);
  const SurfaceRules* surface = Penetrable(scene.rules(), weapon, hitbox.surface);
  if (surface != nullptr && Pay(pellet, *surface, 0)) return Response::kPierce;
  return Respond(weapon, pellet, ContactKindOf(scene.rules(), team, actor));
}

Response MeetWall(const Scene& scene, const WeaponRules& weapon, Pellet& pellet, const Wall& wall) {
  const SurfaceRules* surface =
      Penetrable(scene.rules(), weapon, scene.level()->SurfaceOf(wall.primitive));
  if (surface != nullptr && Pay(pellet, *surface, wall.thickness)) return Response::kPierce;
  return Respond(weapon, pellet, ContactKind::kLevel);
}

uint64_t WallKey(uint32_t actor_id, uint32_t hitbox) { return uint64_t{actor_id} << 32 | hitbox; }

// An obstacle takes damage once, however many of its walls the pellet meets.
bool HasStruckObstacle(const Pellet& pellet, const Actor& actor) {
  const std::vector<uint64_t>& walls = pellet.pierced_walls;
  const auto first = std::lower_bound(walls.begin(), walls.end(), WallKey(actor.id, 0));
  return (first != walls.end() && *first <= WallKey(actor.id, UINT32_MAX)) ||
         std::ranges::binary_search(pellet.bounced_off, actor.id);
}

template <typename Id>
void InsertInOrder(std::vector<Id>& list, Id id) {
  list.insert(std::lower_bound(list.begin(), list.end(), id), id);
}

// For a pellet that goes on after striking an actor. It never meets a body again.
void NoteStruck(const Rules& rules, Pellet& pellet, const Actor& actor, uint32_t hitbox,
                Response response) {
  if (!ArchetypeOf(rules, actor).obstacle) {
    InsertInOrder(pellet.pierced, actor.id);
  } else if (response == Response::kPierce) {
    InsertInOrder(pellet.pierced_walls, WallKey(actor.id, hitbox));
  } else if (!HasStruckObstacle(pellet, actor)) {
    InsertInOrder(pellet.bounced_off, actor.id);
  }
}

// Hands out what lies on a path, nearest first.
class Encounters {
 public:
  Encounters(const Scene& scene, PathContents& ahead, double blocked)
      : scene_(scene), ahead_(ahead), blocked_(blocked) {}

  size_t hits_left() const { return ahead_.hits.size(); }

  // The next body, if it comes before any wall. Its id is not met again, but for the further walls
  // of an obstacle.
  std::optional<HitboxHit> TakeBody() {
    const double limit = HasWall() ? ahead_.walls[next_wall_].distance : blocked_;
    const std::optional<HitboxHit> hit = scene_.FirstStruck(ahead_.hits, limit);
    if (!hit) return std::nullopt;
    const Actor& struck = scene_.actors()[hit->slot];
    const bool has_walls = ArchetypeOf(scene_.rules(), struck).obstacle;
    EraseIf(ahead_.hits, [&](const HitboxHit& other) {
      const bool is_further_wall = has_walls && other.slot == hit->slot &&
                                   other.hitbox != hit->hitbox && other.distance >= hit->distance;
      return scene_.actors()[other.slot].id == struck.id && !is_further_wall;
    });
    return hit;
  }

  // Null if none is left.
  const Wall* TakeWall() {
    if (!HasWall()) return nullptr;
    ++next_wall_;
    return &ahead_.walls[next_wall_ - 1];
  }

 private:
  bool HasWall() const {
    return next_wall_ < ahead_.walls.size() && ahead_.walls[next_wall_].distance <= blocked_;
  }

  const Scene& scene_;
  PathContents& ahead_;
  double blocked_;
  size_t next_wall_ = 0;
};

// Nothing if the pellet goes on.
std::optional<PelletStop> StrikeBody(FrameContext& context, Attack& attack, Pellet& pellet,
                                     const PelletPath& path, const HitboxHit& hit,
                                     const PathSetting& setting) {
  Actor& target = context.actors[hit.slot];
  const WeaponRules& weapon = *attack.blow().weapon;
  const uint32_t team = attack.blow().credit.team;
  if (!weapon.contacts[ContactKindOf(context.rules, team, target)].strikes) {
    return PelletStop{hit.distance, hit.normal, hit, path.ray.direction, 0, Response::kBounce};
  }
  const HitboxRules& hitbox = HitboxOf(context.rules, target, hit.hitbox);
  const auto [direction, distance, to_world] =
      setting.approach(hit, {path.ray.direction, pellet.travelled + hit.distance});
  const Vec3 point = to_world.ToParent(path.ray.At(hit.distance) -
                                       hit.normal * (hit.distance > 0 ? path.radius : 0));
  const Vec3 normal = Rotate(to_world.rotation, hit.normal);
  const HitResult result =
      HasStruckObstacle(pellet, target)
          ? HitResult{}
          : attack.Strike(target, {.pellet = pellet.index,
                                   .hitbox = &hitbox,
                                   .point = point,
                                   .normal = normal,
                                   .direction = Rotate(to_world.rotation, direction),
                                   .distance = distance,
                                   .seen_us = path.TimeAt(hit.distance),
                                   .view = &setting.view,
                                   .falloff = weapon.falloff.At(distance),
                                   .penetration_scale = pellet.penetration_scale,
                                   .bearing = -direction});
  AddImpact(setting.shot(), point, normal, hitbox.surface, target.id);
  const Response response = MeetBody(context.scene, weapon, team, pellet, hit);
  if (response != Response::kStop) NoteStruck(context.rules, pellet, target, hit.hitbox, response);
  if (response == Response::kPierce) return std::nullopt;
  return PelletStop{hit.distance, hit.normal, hit, direction, result.guarded_by, response};
}

// Nothing if the pellet goes on.
std::optional<PelletStop> StrikeWall(const Scene& scene, const WeaponRules& weapon, Pellet& pellet,
                                     const PelletPath& path, const Wall& wall,
                                     const PathSetting& setting) {
  const Vec3 point = path.ray.At(wall.distance);
  const Response response = MeetWall(scene, weapon, pellet, wall);
  const bool passes = response == Response::kPierce;
  // A projectile's bounce has a cue of its own.
  if (response != Response::kBounce || std::holds_alternative<HitscanRules>(weapon.delivery)) {
    // A ball meets a wall that it passes with its centre, and any other with its side.
    AddImpact(setting.shot(), point - wall.normal * (passes ? 0 : path.radius), wall.normal,
              scene.level()->SurfaceOf(wall.primitive), 0);
  }
  if (!passes) {
    return PelletStop{.distance = wall.distance,
                      .normal = wall.normal,
                      .response = response,
                      .primitive = wall.primitive};
  }
  // One at the very end may lie a little past it, where the next step would meet it again.
  const double distance =
      pellet.travelled + wall.distance + (wall.distance == path.length ? ListSlack(path) : 0);
  pellet.paid_until = distance + 4 * (Epsilon(point) + Epsilon({distance, 0, 0}));
  return std::nullopt;
}

// The game's own level gives no normal to rebound by, and nothing is known of what lies behind it.
PelletStop StopAtGamesLevel(const WeaponRules& weapon, Pellet& pellet, const PelletPath& path,
                            const PathSetting& setting) {
  const double distance = BlockedAfter(pellet);
  const Response response = Respond(weapon, pellet, ContactKind::kLevel);
  if (response == Response::kBounce && weapon.is_grenade()) {
    return {.distance = distance, .response = response};
  }
  AddImpact(setting.shot(), path.ray.At(distance), -path.ray.direction, "", 0);
  return {.distance = distance,
          .normal = -path.ray.direction,
          .response = response == Response::kStick ? response : Response::kStop};
}

// Those that the line of the path crosses within `range`, and that the pellet has not paid for.
WallList UnpaidWalls(const Level& level, const Pellet& pellet, const PelletPath& path, double range,
                     WorkBudget& budget) {
  // Only the ways in that lie behind can tell which faces ahead are ways out.
  WallList walls = level.ListWalls({path.ray.At(-pellet.travelled), path.ray.direction});
  budget.Charge(WallListCost(walls.size()));
  const double slack = ListSlack(path);
  const double from = std::max(pellet.paid_until, pellet.travelled - slack);
  EraseIf(walls, [&](const Wall& wall) {
    return wall.distance < from || wall.distance > pellet.travelled + range + slack;
  });
  for (Wall& wall : walls) wall.distance -= pellet.travelled;
  return walls;
}

}  // namespace

WallList WallsAhead(const Scene& scene, const WeaponRules& weapon, const Pellet& pellet,
                    const PelletPath& path, WorkBudget& budget) {
  const Level* level = scene.level();
  if (level == nullptr || weapon.contacts.Passes(ContactKind::kLevel)) return {};
  // The epsilon keeps a wall from slipping between one step's end and the next one's start.
  const double range = path.length + Epsilon(path.ray.origin);
  const std::optional<LevelHit> first = level->Sweep(path.ray, range, path.radius);
  if (!first) return {};

  const auto may_pass = [&](uint32_t primitive) {
    return NextResponse(weapon, pellet, ContactKind::kLevel) == Response::kPierce ||
           Penetrable(scene.rules(), weapon, level->SurfaceOf(primitive)) != nullptr;
  };
  WallList walls;
  if (pellet.paid_until == 0 && !may_pass(first->primitive)) {
    walls.push_back({*first});
  } else if (path.radius == 0) {
    walls = UnpaidWalls(*level, pellet, path, range, budget);
  } else {
    const std::optional<LevelHit> solid = level->SweepPast(path.ray, range, path.radius, may_pass);
    walls = UnpaidWalls(*level, pellet, path, solid ? solid->distance : range, budget);
    EraseIf(walls, [&](const Wall& wall) { return !may_pass(wall.primitive); });
    if (solid) walls.push_back({*solid});
  }
  for (Wall& wall : walls) wall.distance = std::clamp(wall.distance, 0.0, path.length);
  return walls;
}

std::optional<PelletStop> FollowPellet(FrameContext& context, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, PathContents& ahead,
                                       const PathSetting& setting) {
  const double blocked = BlockedAfter(pellet);
  Encounters encounters(context.scene, ahead, blocked);
  context.budget.Charge(kPelletPathCost);
  while (true) {
    PelletStop reached;
    if (const std::optional<HitboxHit> hit = encounters.TakeBody()) {
      const std::optional<PelletStop> stop =
          StrikeBody(context, attack, pellet, path, *hit, setting);
      if (stop) return stop;
      reached = {hit->distance, hit->normal};
    } else if (const Wall* wall = encounters.TakeWall()) {
      reached = {wall->distance, wall->normal};
      const std::optional<PelletStop> stop =
          StrikeWall(context.scene, *attack.blow().weapon, pellet, path, *wall, setting);
      if (stop) return stop;
    } else if (blocked <= path.length) {
      return StopAtGamesLevel(*attack.blow().weapon, pellet, path, setting);
    } else {
      return std::nullopt;
    }
    // Out of work, it stops in what it has just struck, rather than pass the rest untested.
    if (!context.budget.Charge(PenetrationCost(encounters.hits_left()))) return reached;
  }
}

Forecast ForecastPellet(const Scene& scene, const WeaponRules& weapon, uint32_t team,
                        const Pellet& pellet, const PelletPath& path, PathContents ahead) {
  // A line through more than this is as good as blocked, and the search must not grow with it.
  constexpr int kMaxLayers = 32;
  const double blocked = BlockedAfter(pellet);
  Encounters encounters(scene, ahead, blocked);
  Pellet payer{.penetration_left = pellet.penetration_left};
  Forecast forecast;
  for (int layer = 0; layer < kMaxLayers; ++layer) {
    forecast.paid = pellet.penetration_left - payer.penetration_left;
    if (const std::optional<HitboxHit> hit = encounters.TakeBody()) {
      forecast.strikes.push_back({*hit, forecast.paid});
      forecast.length = hit->distance;
      forecast.stops_in_body = MeetBody(scene, weapon, team, payer, *hit) != Response::kPierce;
      if (forecast.stops_in_body) break;
    } else if (const Wall* wall = encounters.TakeWall()) {
      forecast.length = wall->distance;
      if (MeetWall(scene, weapon, payer, *wall) != Response::kPierce) break;
    } else {
      forecast.length = std::min(blocked, path.length);
      break;
    }
  }
  return forecast;
}

bool HasPierced(const Pellet& pellet, const Actor& actor, uint32_t hitbox) {
  return std::binary_search(pellet.pierced.begin(), pellet.pierced.end(), actor.id) ||
         std::binary_search(pellet.pierced_walls.begin(), pellet.pierced_walls.end(),
                            WallKey(actor.id, hitbox));
}

double BlockedAfter(const Pellet& pellet) {
  return pellet.blocked_at >= 0 ? pellet.blocked_at - pellet.travelled
                                : std::numeric_limits<double>::infinity();
}

}  // namespace hindsight
