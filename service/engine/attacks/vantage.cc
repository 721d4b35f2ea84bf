#include "service/engine/attacks/vantage.h"

#include <numbers>

#include "service/engine/attacks/sight.h"

namespace hindsight {
namespace {

// The path since the rewind time is tried at the ends of this many equal parts.
constexpr int64_t kPathParts = 4;
// A pose whose eye is this near an earlier one's shows nothing new.
constexpr double kSamePlaceMeters = 0.02;
// A line to a wall ends this far before it.
constexpr double kShortOfWallMeters = 0.01;

}  // namespace

Vantage::Vantage(FrameContext& context, const Discharge& shot)
    : context_(context),
      shot_(shot),
      weapon_(context.rules.weapon(shot.weapon)),
      shooter_(*context.actors.Find(shot.credit)),
      path_(context, shooter_, shot.view) {}

bool Vantage::Allows(const Pellet& pellet, const PelletPath& path, const PathContents& ahead) {
  const Forecast forecast = ForecastPellet(context_.scene, weapon_, pellet, path, ahead);
  // A shot through cover is no cheat, and the body may then be behind that cover too.
  const auto penetration = [&](bool has_paid) { return has_paid ? weapon_.penetration : 0; };
  for (const Forecast::Strike& strike : forecast.strikes) {
    const Actor& target = context_.actors[strike.hit.slot];
    if (!HasLineTo(path.ray.At(strike.hit.distance), &target, penetration(strike.has_paid))) {
      return false;
    }
  }
  // A blast, or a projectile that someone walks into, reaches more than is on the path now.
  const bool reaches_more =
      weapon_.blast || !std::holds_alternative<HitscanRules>(weapon_.delivery);
  if (!reaches_more) return true;
  if (!SeesWhereItPassesBodies(path.ray, forecast.length, penetration(forecast.has_paid)))
    return false;
  if (forecast.stops_in_body) return true;
  const double short_by = kShortOfWallMeters * context_.rules.units_per_meter;
  const Vec3 end = path.ray.At(std::max(forecast.length - short_by, 0.0));
  return HasLineTo(end, nullptr, penetration(forecast.has_paid));
}

bool Vantage::SeesWhereItPassesBodies(const Ray& ray, double length, double penetration) {
  // As far as a target is led, or a near miss counts.
  constexpr double kBesideMeters = 3;
  const double beside = kBesideMeters * context_.rules.units_per_meter;
  const Vec3 end =
      ray.At(std::max(length - kShortOfWallMeters * context_.rules.units_per_meter, 0.0));
  const TargetFilter filter = FilterFor(context_.rules, shot_.credit, shot_.ignored);
  for (const Slot slot : shot_.view.LivesNear(ray.origin, end, beside)) {
    const Actor& actor = context_.actors[slot];
    const bool is_victim =
        filter.Admits(actor, shot_.view.seen_us()) && !ArchetypeOf(context_.rules, actor).obstacle;
    const std::optional<PosedBody> pose = is_victim ? shot_.view.PoseOf(actor) : std::nullopt;
    if (!pose) continue;
    const Vec3 abreast = NearestOnSegment(ray.origin, end, pose->root().position);
    if (Distance(abreast, pose->root().position) > beside + pose->reach()) continue;
    if (!context_.budget.ok() || !HasLineTo(abreast, &actor, penetration)) return false;
  }
  return true;
}

Vec3 Vantage::OriginOnBody() {
  const PosedBody& pose = Poses().front();
  const Vec3 eye = context_.scene.EyeOf(shooter_, pose);
  const std::optional<NearestHitbox> nearest = pose.NearestTo(shot_.origin);
  if (!nearest || nearest->distance >= Distance(eye, shot_.origin)) return eye;
  const Sight sight(shot_.view, context_.budget,
                    {.source_id = shooter_.id, .ignored = shot_.ignored});
  return sight.Reach(eye, nearest->point).value_or(eye);
}

const std::vector<PosedBody>& Vantage::Poses() {
  if (!poses_.empty()) return poses_;
  const auto add = [&](int64_t time_us) {
    const std::optional<PosedBody> pose = path_.PoseAt(time_us);
    if (!pose) return;
    const auto is_same = [&](const PosedBody& earlier) {
      return Distance(context_.scene.EyeOf(shooter_, earlier),
                      context_.scene.EyeOf(shooter_, *pose)) <
             kSamePlaceMeters * context_.rules.units_per_meter;
    };
    if (std::none_of(poses_.begin(), poses_.end(), is_same)) poses_.push_back(*pose);
  };
  add(path_.EyeNearestTo(shot_.origin).time_us);
  const int64_t lag_us = context_.clock.now_us - shot_.view.seen_us();
  for (int64_t part = 0; part <= kPathParts; ++part) {
    add(context_.clock.now_us - lag_us * part / kPathParts);
  }
  HINDSIGHT_ASSERT(!poses_.empty());
  return poses_;
}

Vantage::Points Vantage::OutlineOf(const PosedBody& pose, const Vec3& eye) {
  const auto [side, top] = AxesOfSight(eye, pose.root().position, context_.rules.up);
  const Vec3 rising = (top + side) / std::numbers::sqrt2;
  const Vec3 falling = (top - side) / std::numbers::sqrt2;
  Points outline;
  for (const Vec3& outwards : {side, -side, top, rising, falling, -rising, -falling, -top}) {
    context_.budget.Charge(PosedBodyCost(pose.hitbox_count()));
    std::optional<Vec3> farthest;
    pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
      const Vec3 point = PointOfOutline(hitbox.shape, outwards);
      if (!farthest || Dot(point - *farthest, outwards) > 0) farthest = point;
    });
    if (farthest) outline.push_back(*farthest);
  }
  return outline;
}

bool Vantage::HasLineTo(const Vec3& point, const Actor* target, double penetration) {
  // Nearly every honest shot passes here.
  const Vec3 eye = path_.EyeNow().position;
  if (IsOpen(eye, point, target, penetration)) return true;

  Points ends = {point};
  if (const auto pose = target != nullptr ? shot_.view.PoseOf(*target) : std::nullopt) {
    for (const Vec3& end : OutlineOf(*pose, eye)) ends.push_back(end);
  }
  for (const PosedBody& pose : Poses()) {
    Points starts = OutlineOf(pose, point);
    starts.push_back(context_.scene.EyeOf(shooter_, pose));
    if (const auto nearest = pose.NearestTo(shot_.origin)) starts.push_back(nearest->point);
    for (const Vec3& end : ends) {
      const auto is_open = [&](const Vec3& start) {
        return IsOpen(start, end, target, penetration);
      };
      if (context_.budget.ok() && std::any_of(starts.begin(), starts.end(), is_open)) return true;
    }
  }
  return false;
}

bool Vantage::IsOpen(const Vec3& from, const Vec3& to, const Actor* target, double penetration) {
  const Scene& scene = context_.scene;
  context_.budget.Charge(kSightLineCost);
  const Pellet pellet{.penetration_left = penetration};
  const PelletPath line{RayThrough(from, to), Distance(from, to)};
  PathContents cover{WallsAhead(scene, weapon_, pellet, line, context_.budget)};
  if (scene.actors().has_obstacles()) {
    const TargetFilter filter = FilterFor(context_.rules, shot_.credit, shot_.ignored);
    const auto blocks = [&](const Actor& actor) {
      return &actor != target && ArchetypeOf(context_.rules, actor).obstacle &&
             filter.Admits(actor, shot_.view.seen_us());
    };
    cover.hits = shot_.view.Raycast(line.ray, line.length, blocks, context_.budget);
  }
  return ForecastPellet(scene, weapon_, pellet, line, cover).length >= line.length;
}

}  // namespace hindsight
