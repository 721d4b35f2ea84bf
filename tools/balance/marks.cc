#include "tools/balance/marks.h"

#include "absl/strings/str_join.h"
#include "service/engine/match/match.h"

namespace hindsight {
namespace {

// The target at rest, in a match of its own.
class Statue {
 public:
  Statue(const Rules& rules, Index archetype)
      : archetype_(archetype), match_({std::make_shared<const Rules>(rules)}) {
    v1::Frame frame;
    frame.add_spawns()->set_actor_id(1);
    frame.mutable_spawns(0)->set_archetype(rules.archetypes.names[archetype]);
    frame.add_poses()->set_actor_id(1);
    v1::FrameResult result;
    const absl::Status played = match_.Step(frame, result);
    const Actor* actor = match_.actors().Find(1);
    if (played.ok() && actor != nullptr) pose_ = match_.scene().PoseAt(*actor, 0);
    if (pose_) {
      pose_->ForEachHitbox([&](const PosedHitbox& hitbox) { shapes_.push_back(hitbox.shape); });
    }
  }

  Vec3 Center() const { return pose_ ? pose_->Center() : Vec3{}; }

  // On the middle of the zone's largest hitbox that shows, from the first direction that has one.
  std::optional<Mark> MarkOn(const TagList& tags, std::span<const Vec3> directions) const {
    if (!pose_) return std::nullopt;
    const std::vector<HitboxRules>& hitboxes = match_.rules().archetypes[archetype_].rig->hitboxes;
    std::vector<size_t> own;
    for (size_t i = 0; i < shapes_.size(); ++i) {
      if (hitboxes[i].tags == tags) own.push_back(i);
    }
    std::ranges::stable_sort(own, std::greater(), [&](size_t i) { return VolumeOf(shapes_[i]); });
    const double outside = 3 * pose_->reach();
    for (const Vec3& direction : directions) {
      for (const size_t index : own) {
        const Ray ray{CenterOf(shapes_[index]) - direction * outside, direction};
        HitboxHits hits;
        pose_->Raycast(ray, 2 * outside, /*slot=*/0, hits);
        const std::optional<HitboxHit> hit = match_.scene().FirstStruck(hits, 2 * outside);
        if (hit && hitboxes[hit->hitbox].tags == tags) {
          return Mark{archetype_, ray.At(hit->distance), direction, shapes_};
        }
      }
    }
    return std::nullopt;
  }

 private:
  Index archetype_;
  Match match_;
  std::optional<PosedBody> pose_;
  std::vector<Shape> shapes_;
};

Mark AddBall(Rules& rules, Index target, const HitboxRules& hitbox, const Vec3& direction) {
  const Capsule ball{.radius = kBallRadiusMeters * rules.units_per_meter};
  auto rig = std::make_shared<RigRules>();
  rig->hitboxes = {hitbox};
  rig->body = Body(0, {{.shape = ball}});
  ArchetypeRules stand_in = rules.archetypes[target];
  stand_in.rig = std::move(rig);
  stand_in.eye_bone = kRootBone;
  return {AddStandIn(rules, std::move(stand_in)), direction * -ball.radius, direction, {ball}};
}

std::string NameOfZone(const Rules& rules, const TagList& tags) {
  const auto name = [&](std::string* out, Index tag) { *out += rules.tags.names()[tag]; };
  return tags.empty() ? "untagged" : absl::StrJoin(tags, " + ", name);
}

}  // namespace

Index AddStandIn(Rules& rules, ArchetypeRules archetype) {
  rules.archetypes.rows.push_back(std::move(archetype));
  // No id in a ruleset has a control character.
  return rules.archetypes.names.Add(absl::StrCat("\x01", rules.archetypes.size()));
}

std::vector<Zone> FindZones(Rules& rules, Index target) {
  const std::shared_ptr<const RigRules> rig = rules.archetypes[target].rig;
  const Vec3 facing = rules.archetypes[target].forward;
  const Vec3 side = UnitVector(Cross(rules.up, facing)).value_or(facing);
  const Vec3 directions[] = {-facing, side, -side, facing};
  const bool is_posed = rig->character != nullptr || rig->bones.size() == 0;
  const Statue statue(rules, target);

  std::vector<Zone> zones;
  for (const HitboxRules& hitbox : rig->hitboxes) {
    const std::string name = NameOfZone(rules, hitbox.tags);
    if (std::ranges::count(zones, name, &Zone::name) > 0) continue;
    const Mark ball = AddBall(rules, target, hitbox, -facing);
    const std::optional<Mark> mark =
        is_posed ? statue.MarkOn(hitbox.tags, directions) : std::nullopt;
    const double off_center =
        mark ? Length(Across(mark->point - statue.Center(), mark->direction)) : kMaxCoordinate;
    zones.push_back({name, mark.value_or(ball), ball, !mark, off_center});
  }
  return zones;
}

}  // namespace hindsight
