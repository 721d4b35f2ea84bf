#include "service/engine/attacks/homing.h"

#include "service/engine/attacks/flight_path.h"
#include "service/engine/attacks/sight.h"

namespace hindsight {
namespace {

class Seeker {
 public:
  Seeker(FrameContext& context, const Projectile& projectile, const Ray& heading)
      : context_(context),
        projectile_(projectile),
        heading_(heading),
        view_(context.scene, {projectile.flown_us, projectile.flown_us}, {}) {}

  // Nothing unless that actor is alive, and the projectile has not been through it.
  std::optional<Vec3> MiddleOf(const Actor* actor) const {
    if (actor == nullptr || actor->ended_us <= view_.seen_us() ||
        std::ranges::binary_search(projectile_.pellet.pierced, actor->id)) {
      return std::nullopt;
    }
    const std::optional<PosedBody> pose = view_.PoseOf(*actor);
    if (!pose || !context_.budget.Charge(PosedBodyCost(pose->effort()))) return std::nullopt;
    return pose->Center();
  }

  // 0 for none.
  uint32_t FindTarget(const ProjectileRules::Homing& homing) const {
    const Rules& rules = context_.rules;
    const Relation sought = homing.seeks_allies ? Relation::kAlly : Relation::kEnemy;
    const TargetFilter filter(rules, projectile_.credit, Passage::kSight,
                              projectile_.pellet.ignored);
    const Sight sight(view_, context_.budget, filter);
    uint32_t best_id = 0;
    double best_cos = homing.cos_half_angle;
    for (const Slot slot : view_.LivesNear(heading_.origin, heading_.origin, homing.range)) {
      const Actor& actor = context_.actors[slot];
      if (RelationOf(projectile_.credit, actor) != sought || ArchetypeOf(rules, actor).obstacle ||
          !filter.Admits(actor, view_.seen_us()) || !MayBeWithin(actor, homing.range)) {
        continue;
      }
      const std::optional<Vec3> middle = MiddleOf(&actor);
      if (!middle || Distance(heading_.origin, *middle) > homing.range) continue;
      const double cos = Dot(heading_.direction, RayThrough(heading_.origin, *middle).direction);
      if (cos <= best_cos || !sight.IsClear(heading_.origin, *middle)) continue;
      best_id = actor.id;
      best_cos = cos;
    }
    return best_id;
  }

 private:
  // Which further bodies the cull lets through differs after a restore, and the work must not.
  bool MayBeWithin(const Actor& actor, double range) const {
    const std::optional<PosedBody> pose = view_.PoseOf(actor);
    return pose && pose->hitbox_count() > 0 &&
           Distance(pose->root().position, heading_.origin) <= pose->reach() + range;
  }

  FrameContext& context_;
  const Projectile& projectile_;
  const Ray heading_;
  const View view_;
};

// Both are unit vectors.
Vec3 TurnedTowards(const Vec3& heading, const Vec3& wanted, const SinCos& widest, const Vec3& up) {
  if (Dot(heading, wanted) >= widest.cos) return wanted;
  // Any side will do for a target that is straight behind.
  constexpr double kStraightBehind = 1e-9;
  const Vec3 across = Across(wanted, heading);
  const Vec3 side = Length(across) > kStraightBehind ? across / Length(across)
                                                     : AxesOfSight({}, heading, up).side;
  return heading * widest.cos + side * widest.sin;
}

}  // namespace

bool Steer(FrameContext& context, Projectile& projectile) {
  const ProjectileRules& kind = KindOf(context.rules, projectile);
  HINDSIGHT_ASSERT(kind.homing && !projectile.resting);
  const ProjectileRules::Homing homing = kind.homing.value_or(ProjectileRules::Homing{});
  projectile.steers_us = projectile.flown_us + kSteerIntervalUs;
  const Vec3 position = PositionAt(projectile, kind, projectile.flown_us);
  const Vec3 velocity = VelocityAt(projectile, kind, projectile.flown_us);
  const std::optional<Vec3> heading = UnitVector(velocity);
  if (!heading || !InRange(position / 2)) return false;

  const Seeker seeker(context, projectile, {position, *heading});
  std::optional<Vec3> goal = seeker.MiddleOf(context.actors.Find(projectile.target_id));
  if (!goal) {
    projectile.target_id = homing.range > 0 ? seeker.FindTarget(homing) : 0;
    goal = seeker.MiddleOf(context.actors.Find(projectile.target_id));
  }
  const std::optional<Vec3> wanted = goal ? UnitVector(*goal - position) : std::nullopt;
  // Each turn is a cue for every client, so one that is on course makes none.
  constexpr double kOnCourseRadians = 1e-6;
  if (!wanted || Distance(*wanted, *heading) < kOnCourseRadians) return false;
  Turn(projectile, kind,
       TurnedTowards(*heading, *wanted, homing.turn, context.rules.up) * Length(velocity));
  return true;
}

}  // namespace hindsight
