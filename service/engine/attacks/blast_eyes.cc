#include "service/engine/attacks/blast_eyes.h"
#include "service/engine/attacks/surroundings.h"

namespace hindsight {
namespace {

// Above the steps that games let a player walk up, and below anything that one can crouch behind.
constexpr double kKerbMeters = 0.4;

// How far from a surface a point may be that a game traced to it, and kept in floats.
double TraceErrorAt(const Rules& rules, const Vec3& point) {
  constexpr double kTraceErrorMeters = 2.5e-4;
  constexpr double kTwoFloatSteps = 0x1p-22;
  return kTraceErrorMeters * rules.units_per_meter + kTwoFloatSteps * MaxAbs(point);
}

// A point is on an obstacle, and not in it, to this depth. The game's idea of where a door was is
// less exact than its idea of a wall.
double DeepestOnSurface(const Rules& rules, const Vec3& point) {
  return kDeepestTouchMeters * rules.units_per_meter + TraceErrorAt(rules, point);
}

// Calls visit(actor, pose, clearance) for each obstacle within `gap` of a point, with the clearance
// of the hitbox that the point is deepest in.
void ForEachObstacleAt(
    const View& view, const Vec3& point, double gap, WorkBudget& budget,
    absl::FunctionRef<void(const Actor&, const PosedBody&, const Clearance&)> visit) {
  const Scene& scene = view.scene();
  if (!scene.actors().has_obstacles()) return;
  for (const Slot slot : view.LivesNear(point, point, gap)) {
    const Actor& actor = scene.actors()[slot];
    if (actor.ended_us < view.seen_us() || !ArchetypeOf(scene.rules(), actor).obstacle) continue;
    const std::optional<PosedBody> pose = view.PoseOf(actor);
    if (!pose || !NearestWithin(*pose, point, gap, budget)) continue;
    Clearance deepest{gap};
    pose->ForEachHitbox([&](const PosedHitbox& hitbox) {
      const Clearance clearance = ClearanceOf(hitbox.shape, point);
      if (clearance.distance <= deepest.distance) deepest = clearance;
    });
    visit(actor, *pose, deepest);
  }
}

// Where fronts cancel out, the point is on a sheet with two sides, or in a seam. The game most
// likely traced to it from the blast's owner. Failing that, it is on top.
Vec3 SideOfSheet(const Detonation& detonation, const Vec3& normal) {
  const Scene& scene = detonation.view.scene();
  const Vec3& up = scene.rules().up;
  const Actor* owner = scene.actors().Find(detonation.credit);
  const std::optional<PosedBody> pose =
      owner != nullptr ? detonation.view.PoseOf(*owner) : std::nullopt;
  const double to_owner = pose ? Dot(normal, scene.EyeOf(*owner, *pose) - detonation.center) : 0;
  if (to_owner == 0) return up;
  return RayThrough({}, Across(up, normal) + (to_owner > 0 ? normal : -normal)).direction;
}

// For a centre that comes with no word of the surface that it is on, if any.
Vec3 OffAnySurface(const Detonation& detonation, WorkBudget& budget) {
  const Scene& scene = detonation.view.scene();
  const Vec3& center = detonation.center;
  const double error = TraceErrorAt(scene.rules(), center);
  absl::InlinedVector<Vec3, 8> fronts;
  if (scene.level() != nullptr) fronts = scene.level()->FrontsAt(center, error);
  Vec3 unburied = center;
  const auto add_front = [&](const Actor& actor, const PosedBody& /*pose*/,
                             const Clearance& clearance) {
    const std::span<const uint32_t> no_cover = detonation.no_cover;
    if (std::binary_search(no_cover.begin(), no_cover.end(), actor.id)) return;
    if (clearance.distance < -DeepestOnSurface(scene.rules(), center)) return;
    fronts.push_back(clearance.normal);
    unburied = unburied + clearance.normal * std::max(-clearance.distance, 0.0);
  };
  ForEachObstacleAt(detonation.view, center, error, budget, add_front);
  if (fronts.empty()) return center;

  Vec3 sum;
  for (const Vec3& front : fronts) sum = sum + front;
  constexpr double kCancelledOut = 1e-3;
  const Vec3 out =
      Length(sum) > kCancelledOut ? sum / Length(sum) : SideOfSheet(detonation, fronts.front());
  // Enough to clear all three faces of a corner.
  constexpr double kErrorsOut = 3;
  return unburied + out * (kErrorsOut * error);
}

}  // namespace

Vec3 EyeOfBlast(const Detonation& detonation, WorkBudget& budget) {
  const PelletStop& impact = detonation.impact;
  if (impact.normal == Vec3{}) return OffAnySurface(detonation, budget);
  const double gap = 4 * Epsilon(detonation.center);
  Vec3 eye = detonation.center + impact.normal * gap;
  if (!impact.body) return eye;
  const Scene& scene = detonation.view.scene();
  const Actor& struck = scene.actors()[impact.body->slot];
  const std::optional<PosedBody> pose = detonation.view.PoseOf(struck);
  if (!pose || !ArchetypeOf(scene.rules(), struck).obstacle) return eye;
  // It can be inside: time is in whole microseconds, and priority can choose a hitbox within
  // another.
  constexpr int kMaxLayers = 4;
  const double far = 2 * pose->reach();
  for (int layer = 0; layer < kMaxLayers; ++layer) {
    const std::optional<NearestHitbox> nearest = pose->NearestTo(eye);
    if (!nearest || nearest->distance > gap / 2) break;
    const Ray back{eye + impact.normal * far, -impact.normal};
    const std::optional<RayHit> surface = Cast(back, 0, pose->HitboxAt(nearest->hitbox).shape);
    if (!surface || surface->distance > far + gap) break;
    eye = back.At(surface->distance - gap);
  }
  return eye;
}

// It is measured from the floor, or a blast high on a wall would see over the wall.
std::optional<Vec3> EyeOverKerbs(const Rules& rules, const Sight& sight, const Vec3& eye) {
  const double kerb = kKerbMeters * rules.units_per_meter;
  const std::optional<double> height = sight.DistanceToCover({eye, -rules.up}, kerb);
  if (!height) return std::nullopt;
  const Ray rise{eye, rules.up};
  const std::optional<double> ceiling = sight.DistanceToCover(rise, kerb - *height);
  return rise.At(ceiling ? *ceiling / 2 : kerb - *height);
}

// A life lasts through the moment that ends it, so even a barrel that has just died is still there.
std::vector<uint32_t> ObstaclesExploding(const View& view, const Vec3& point, uint32_t credited_id,
                                         WorkBudget& budget) {
  const Rules& rules = view.scene().rules();
  const double error = TraceErrorAt(rules, point);
  // Enough for a root on its bottom face.
  constexpr double kTouchingMeters = 1e-3;
  const double touching = kTouchingMeters * rules.units_per_meter + error;
  std::vector<uint32_t> ids;
  const auto note = [&](const Actor& actor, const PosedBody& pose, const Clearance& clearance) {
    const bool is_within = clearance.distance < -DeepestOnSurface(rules, point) ||
                           Distance(pose.root().position, point) <= touching;
    if (is_within || !actor.alive() || actor.id == credited_id) ids.push_back(actor.id);
  };
  ForEachObstacleAt(view, point, touching, budget, note);
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace hindsight
