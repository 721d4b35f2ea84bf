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

Sight::Clouds Sight::CloudsNear(const Vec3& from, const Vec3& to, double radius) const {
  Clouds clouds;
  if (filter_.passage() != Passage::kSight) return clouds;
  budget_.Charge(ListScanCost(scene_.areas().size()));
  const int64_t time_us = view_.seen_us();
  for (const AreaState& area : scene_.areas()) {
    const AreaRules& kind = scene_.rules().areas[area.area];
    const bool is_ally = filter_.team() != 0 && filter_.team() == area.credit.team;
    if (!kind.blocks_sight.Has(is_ally) || time_us < area.start_us || time_us >= area.ends_us) {
      continue;
    }
    const Cloud cloud{area.center, kind.radius};
    if (cloud.Hides(from, to, -radius)) clouds.push_back(cloud);
  }
  return clouds;
}

Sight::Line Sight::Look(const Vec3& from, const Vec3& to, const Actor* looked_at,
                        const Clouds& clouds) const {
  budget_.Charge(ListScanCost(clouds.size()));
  const auto hides = [&](const Cloud& cloud) { return cloud.Hides(from, to); };
  if (std::ranges::any_of(clouds, hides)) return {to, Cover{nullptr, Cover::kArea}};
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
  const Line line = Look(from, to, looked_at, CloudsNear(from, to, /*radius=*/0));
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
  const double reach = pose.reach() + kNarrowestSlitMeters * scene_.rules().units_per_meter;
  Search search{eye, actor, CloudsNear(eye, pose.root().position, reach), {eye, margin}};
  bool has_skipped = false;
  const bool sees_point = pose.AnyHitbox([&](const PosedHitbox& hitbox) {
    const Capsule around = EnclosingCapsule(hitbox.shape);
    const auto hides = [&](const Cloud& cloud) {
      return cloud.Hides(eye, around.a, around.radius + margin) &&
             cloud.Hides(eye, around.b, around.radius + margin);
    };
    const bool is_shaded = search.shadow.Hides(around) || std::ranges::any_of(search.clouds, hides);
    has_skipped = has_skipped || is_shaded;
    return !is_shaded && SeesShape(search, hitbox.shape);
  });
  budget_.Charge(ListScanCost(pose.hitbox_count() * search.clouds.size()));
  if (sees_point) return true;
  if (!FindsSlit(search, pose.hitbox_count())) return false;
  if (!has_skipped) return true;

  // The search shares its lines among all the fans, and its answer must not depend on the shadow.
  search.fans.clear();
  pose.ForEachHitbox([&](const PosedHitbox& hitbox) { SeesShape(search, hitbox.shape); });
  return FindsSlit(search, pose.hitbox_count());
}

bool Sight::SeesShape(Search& search, const Shape& shape) const {
  const Vec3& eye = search.eye;
  const Line nearest = Look(search, NearestPoint(shape, eye));
  if (!nearest.cover) return true;
  const Line middle = Look(search, CenterOf(shape));
  if (!middle.cover) return true;
  const auto note_fan = [&](const Line& first, const Line& second) {
    if (first.cover != second.cover) search.fans.push_back({first, second});
  };
  const Capsule spine = EnclosingCapsule(shape);
  for (const Vec3& end : {spine.a, spine.b}) {
    if (!Look(search, end).cover) return true;
  }

  // Then its outline, which is all that shows over or around cover.
  const SightAxes axes = AxesOfSight(eye, middle.end, scene_.rules().up);
  absl::InlinedVector<Line, 4> outline;
  for (const Vec3& outwards : {axes.top, axes.side, -axes.top, -axes.side}) {
    outline.push_back(Look(search, PointOfOutline(shape, outwards)));
    if (!outline.back().cover) return true;
  }
  for (size_t i = 0; i < outline.size(); ++i) {
    note_fan(middle, outline[i]);
    note_fan(outline[i], outline[(i + 1) % outline.size()]);
    const auto [obstacle, index] = outline[i].cover.value_or(Cover{});
    const bool is_level = obstacle == nullptr && index != Cover::kArea;
    if (is_level && !scene_.level()->IsSolid(index)) {
      search.shadow.Add(scene_.level()->TriangleOf(index));
    }
  }
  return false;
}

// A slit always lies between two pieces of cover. So each fan is halved, breadth first, and the
// halves that still have two pieces are kept.
bool Sight::FindsSlit(Search& search, size_t hitbox_count) const {
  Fans& fans = search.fans;
  // Cover of many small triangles has a seam in every fan, and must not make the search long.
  constexpr size_t kLinesPerBody = 64;
  constexpr size_t kLinesPerHitbox = 16;
  const size_t max_lines = kLinesPerBody + kLinesPerHitbox * hitbox_count;
  const double narrowest = kNarrowestSlitMeters * scene_.rules().units_per_meter;
  for (size_t i = 0; i < fans.size() && i < max_lines && budget_.ok(); ++i) {
    const auto [first, second] = fans[i];
    const Line middle = Look(search, (first.end + second.end) / 2);
    const Vec3 across =
        Across(second.end - first.end, RayThrough(search.eye, middle.end).direction);
    if (!middle.cover) {
      const Vec3 aside = UnitVector(across).value_or(Vec3{}) * (narrowest / 3);
      if (!Look(search, middle.end + aside).cover) return true;
      if (!Look(search, middle.end - aside).cover) return true;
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
