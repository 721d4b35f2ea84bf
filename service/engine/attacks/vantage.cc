#include "service/engine/attacks/vantage.h"

#include <numbers>

#include "service/engine/attacks/origins.h"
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
  const Forecast forecast =
      ForecastPellet(context_.scene, weapon_, shot_.credit.team, pellet, path, ahead);
  // A shot through cover is no cheat, and the body may be behind that cover too, at another angle.
  const auto allowance = [&](double paid) { return std::min(2 * paid, weapon_.penetration); };
  for (const Forecast::Strike& strike : forecast.strikes) {
    const Actor& target = context_.actors[strike.hit.slot];
    if (!HasLineTo(path.ray.At(strike.hit.distance), &target, allowance(strike.paid))) return false;
  }

  // A blast, an area, a ricochet or a projectile reaches more than is on this line now.
  const auto* projectile = std::get_if<ProjectileRules>(&weapon_.delivery);
  if (projectile == nullptr && !weapon_.acts_where_it_ends() &&
      !weapon_.contacts.Has(Response::kBounce)) {
    return true;
  }
  const double short_by = kShortOfWallMeters * context_.rules.units_per_meter;
  const Vec3 end = path.ray.At(std::max(forecast.length - short_by, 0.0));
  if (!forecast.stops_in_body && !HasLineTo(end, nullptr, allowance(forecast.paid))) return false;
  if (projectile == nullptr) return !GainsSightOfAnyoneNear(end, end);
  if (projectile->acceleration == Vec3{}) return !GainsSightOfAnyoneNear(path.ray.origin, end);
  return !GainsSightAlongArc(*projectile, path);
}

bool Vantage::GainsSightAlongArc(const ProjectileRules& kind, const PelletPath& aim) {
  constexpr int kChords = 8;
  const double speed = kind.speed * shot_.speed_scale;
  const double seconds = speed > 0 ? aim.length / speed : 0;
  Vec3 from = aim.ray.origin;
  for (int chord = 1; chord <= kChords; ++chord) {
    const double t = seconds * chord / kChords;
    const Vec3 to = aim.ray.At(speed * t) + kind.acceleration * (t * t / 2);
    if (!InRange(to / 2)) break;
    if (GainsSightOfAnyoneNear(from, to)) return true;
    from = to;
  }
  return false;
}

bool Vantage::GainsSightOfAnyoneNear(const Vec3& from, const Vec3& to) {
  // As far as a target is led.
  constexpr double kBesideMeters = 3;
  const double beside = kBesideMeters * context_.rules.units_per_meter +
                        (weapon_.blast ? weapon_.blast->outer_radius : 0);
  // A blast reaches even the bodies that its projectile passes.
  const TargetFilter filter(context_.rules, shot_.credit, Passage::kOverlap, shot_.ignored);
  const bool passes_allies = context_.rules.source.shots_pass_allies();
  for (const Slot slot : shot_.view.LivesNear(from, to, beside)) {
    const Actor& actor = context_.actors[slot];
    if (!filter.Admits(actor, shot_.view.seen_us()) ||
        ArchetypeOf(context_.rules, actor).obstacle ||
        (passes_allies && AreAllies(shot_.credit.team, actor))) {
      continue;
    }
    const std::optional<PosedBody> pose = shot_.view.PoseOf(actor);
    if (!pose || cleared_.contains(slot)) continue;
    const Vec3& root = pose->root().position;
    if (Distance(root, NearestOnSegment(from, to, root)) > beside + pose->reach()) continue;
    if (!context_.budget.Charge(PosedBodyCost(pose->effort())) || GainsSightOf(actor, *pose)) {
      return true;
    }
    cleared_.insert(slot);
  }
  return false;
}

bool Vantage::GainsSightOf(const Actor& actor, const PosedBody& pose) {
  const Vec3 center = pose.Center();
  if (IsOpen(path_.EyeNow().position, center, &actor, /*penetration=*/0)) return false;
  Points points = OutlineOf(pose, shot_.origin);
  points.push_back(center);
  const auto seen = std::find_if(points.begin(), points.end(), [&](const Vec3& point) {
    return IsOpen(shot_.origin, point, &actor, /*penetration=*/0);
  });
  return seen != points.end() && !HasLineTo(*seen, &actor, /*penetration=*/0);
}

Vec3 Vantage::OriginOnBody() {
  const PosedBody& pose = Poses().front();
  const Vec3 eye = context_.scene.EyeOf(shooter_, pose);
  const std::optional<NearestHitbox> nearest = pose.NearestTo(shot_.origin);
  if (!nearest || nearest->distance >= Distance(eye, shot_.origin)) return eye;
  const Sight sight(shot_.view, context_.budget,
                    CoverOfMuzzle(context_.rules, shot_.credit, weapon_, shot_.ignored));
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
    context_.budget.Charge(PosedBodyCost(pose.effort()));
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
    const TargetFilter filter(context_.rules, shot_.credit, weapon_, shot_.ignored);
    const auto blocks = [&](const Actor& actor) {
      return &actor != target && ArchetypeOf(context_.rules, actor).obstacle &&
             filter.Admits(actor, shot_.view.seen_us());
    };
    cover.hits = shot_.view.Raycast(line.ray, line.length, blocks, context_.budget);
  }
  return ForecastPellet(scene, weapon_, shot_.credit.team, pellet, line, cover).length >=
         line.length;
}

}  // namespace hindsight
