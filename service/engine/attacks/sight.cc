#include "service/engine/attacks/sight.h"

#include <limits>

namespace hindsight {
namespace {

// At the hitbox. A narrower slit is found only by luck, and one under a third of this is taken for
// a crack in the mesh.
constexpr double kNarrowestSlitMeters = 0.01;

}  // namespace

std::optional<HitboxHit> Sight::FirstObstacle(const Ray& ray, double range,
                                              const Actor* looked_at) const {
  if (!scene_.actors().has_obstacles()) return std::nullopt;
  const auto blocks = [&](const Actor& actor) {
    return &actor != looked_at && ArchetypeOf(scene_.rules(), actor).obstacle &&
           filter_.Admits(actor, view_.seen_us());
  };
  const HitboxHits hits = view_.RaycastFirst(ray, range, blocks, budget_);
  return scene_.FirstStruck(hits, std::numeric_limits<double>::infinity());
}

bool Sight::IsHiddenByArea(const Vec3& from, const Vec3& to) const {
  if (filter_.passage() != Passage::kSight) return false;
  budget_.Charge(ListScanCost(scene_.areas().size()));
  const int64_t time_us = view_.seen_us();
  return std::ranges::any_of(scene_.areas(), [&](const AreaState& area) {
    const AreaRules& kind = scene_.rules().areas[area.area];
    const bool is_ally = filter_.team() != 0 && filter_.team() == area.credit.team;
    return kind.blocks_sight.Has(is_ally) && area.start_us <= time_us && time_us < area.ends_us &&
           Distance(NearestOnSegment(from, to, area.center), area.center) < kind.radius;
  });
}

Sight::Line Sight::Look(const Vec3& from, const Vec3& to, const Actor* looked_at) const {
  if (IsHiddenByArea(from, to)) return {to, Cover{nullptr, Cover::kArea}};
  const Level* level = scene_.level();
  const double margin = Epsilon(from) + Epsilon(to);
  const double range = Distance(from, to) - 2 * margin;
  if (range <= 0 || (level == nullptr && !scene_.actors().has_obstacles())) return {to};
  budget_.Charge(kSightLineCost);

  Ray ray = RayThrough(from, to);
  ray.origin = ray.At(margin);
  const std::optional<LevelHit> wall =
      level != nullptr ? level->Raycast(ray, range + 2 * margin) : std::nullopt;
  if (wall && wall->distance <= range) return {to, Cover{nullptr, wall->primitive}};
  if (const std::optional<HitboxHit> hit = FirstObstacle(ray, range, looked_at)) {
    return {to, Cover{&scene_.actors()[hit->slot], hit->hitbox}};
  }
  return {wall ? ray.At(wall->distance - margin) : to};
}

std::optional<Vec3> Sight::Reach(const Vec3& from, const Vec3& to, const Actor* looked_at) const {
  const Line line = Look(from, to, looked_at);
  return line.cover ? std::nullopt : std::optional(line.end);
}

std::optional<double> Sight::DistanceToCover(const Ray& ray, double range) const {
  budget_.Charge(kSightLineCost);
  const std::optional<LevelHit> wall =
      scene_.level() != nullptr ? scene_.level()->Raycast(ray, range) : std::nullopt;
  const std::optional<HitboxHit> hit = FirstObstacle(ray, wall ? wall->distance : range, nullptr);
  if (hit) return hit->distance;
  return wall ? std::optional(wall->distance) : std::nullopt;
}

bool Sight::SeesAnyHitbox(const Vec3& eye, const Actor& actor, const PosedBody& pose) const {
  // Well over what Look leaves off the ends of a line.
  const double margin =
      8 * (Epsilon(eye) + Epsilon(Abs(pose.root().position) + Splat(pose.reach())));
  Shadow shadow(eye, margin);
  Fans fans;
  bool has_skipped = false;
  const bool sees_point = pose.AnyHitbox([&](const PosedHitbox& hitbox) {
    const bool is_shaded = shadow.Hides(EnclosingCapsule(hitbox.shape));
    has_skipped = has_skipped || is_shaded;
    return !is_shaded && SeesShape(eye, actor, hitbox.shape, fans, shadow);
  });
  if (sees_point) return true;
  if (!FindsSlit(eye, actor, pose.hitbox_count(), fans)) return false;
  if (!has_skipped) return true;

  // The search shares its lines among all the fans, and its answer must not depend on the shadow.
  fans.clear();
  pose.ForEachHitbox(
      [&](const PosedHitbox& hitbox) { SeesShape(eye, actor, hitbox.shape, fans, shadow); });
  return FindsSlit(eye, actor, pose.hitbox_count(), fans);
}

bool Sight::SeesShape(const Vec3& eye, const Actor& actor, const Shape& shape, Fans& fans,
                      Shadow& shadow) const {
  const Line nearest = Look(eye, NearestPoint(shape, eye), &actor);
  if (!nearest.cover) return true;
  const Line middle = Look(eye, CenterOf(shape), &actor);
  if (!middle.cover) return true;
  const auto note_fan = [&](const Line& first, const Line& second) {
    if (first.cover != second.cover) fans.push_back({first, second});
  };
  const Capsule spine = EnclosingCapsule(shape);
  for (const Vec3& end : {spine.a, spine.b}) {
    if (IsClear(eye, end, &actor)) return true;
  }

  // Then its outline, which is all that shows over or around cover.
  const SightAxes axes = AxesOfSight(eye, middle.end, scene_.rules().up);
  absl::InlinedVector<Line, 4> outline;
  for (const Vec3& outwards : {axes.top, axes.side, -axes.top, -axes.side}) {
    outline.push_back(Look(eye, PointOfOutline(shape, outwards), &actor));
    if (!outline.back().cover) return true;
  }
  for (size_t i = 0; i < outline.size(); ++i) {
    note_fan(middle, outline[i]);
    note_fan(outline[i], outline[(i + 1) % outline.size()]);
    const auto [obstacle, index] = outline[i].cover.value_or(Cover{});
    const bool is_level = obstacle == nullptr && index != Cover::kArea;
    if (is_level && !scene_.level()->IsSolid(index)) shadow.Add(scene_.level()->TriangleOf(index));
  }
  return false;
}

// A slit always lies between two pieces of cover. So each fan is halved, breadth first, and the
// halves that still have two pieces are kept.
bool Sight::FindsSlit(const Vec3& eye, const Actor& actor, size_t hitbox_count, Fans& fans) const {
  // Cover of many small triangles has a seam in every fan, and must not make the search long.
  constexpr size_t kLinesPerBody = 64;
  constexpr size_t kLinesPerHitbox = 16;
  const size_t max_lines = kLinesPerBody + kLinesPerHitbox * hitbox_count;
  const double narrowest = kNarrowestSlitMeters * scene_.rules().units_per_meter;
  for (size_t i = 0; i < fans.size() && i < max_lines && budget_.ok(); ++i) {
    const auto [first, second] = fans[i];
    const Line middle = Look(eye, (first.end + second.end) / 2, &actor);
    const Vec3 across = Across(second.end - first.end, RayThrough(eye, middle.end).direction);
    if (!middle.cover) {
      const Vec3 aside = UnitVector(across).value_or(Vec3{}) * (narrowest / 3);
      if (IsClear(eye, middle.end + aside, &actor)) return true;
      if (IsClear(eye, middle.end - aside, &actor)) return true;
      continue;
    }
    if (Length(across) / 2 < narrowest) continue;
    if (first.cover != middle.cover) fans.push_back({first, middle});
    if (middle.cover != second.cover) fans.push_back({middle, second});
  }
  return false;
}

SightAxes AxesOfSight(const Vec3& eye, const Vec3& target, const Vec3& up) {
  const Vec3 ahead = RayThrough(eye, target).direction;
  const Vec3 any_side = RayThrough({}, Cross(ahead, {ahead.z, -ahead.x, ahead.y})).direction;
  const Vec3 side = UnitVector(Cross(ahead, up)).value_or(any_side);
  return {side, Cross(side, ahead)};
}

Vec3 PointOfOutline(const Shape& shape, const Vec3& outwards) {
  constexpr double kShareOfWayOut = 0.95;
  return Lerp(CenterOf(shape), FarthestPoint(shape, outwards), kShareOfWayOut);
}

}  // namespace hindsight
