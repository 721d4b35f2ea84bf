#include "tests/bench/rifle_range.h"

#include "service/content/ruleset_file.h"
#include "service/engine/rules/wire.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

std::shared_ptr<const Rules> RifleRangeRules() {
  v1::Ruleset ruleset =
      SelfContained(*Must(LoadRuleset(kSampleContent / "rulesets/parts/humanoid.yaml")));
  for (v1::Hitbox& hitbox : *ruleset.mutable_rigs(0)->mutable_hitboxes()) {
    hitbox.clear_priority();
    if (hitbox.has_box()) {
      const Capsule around = EnclosingCapsule(FromWire(hitbox.box()));
      ToWire(around, hitbox.mutable_capsule());
    }
    // Protobuf puts a string of over 15 bytes on the heap, even in an arena.
    hitbox.set_tags(0, hitbox.tags(0).substr(sizeof "Hit.Zone"));
  }
  ruleset.MergeFrom(FromYaml<v1::Ruleset>(R"(
    tags: [Head, Chest, Stomach, Limb.Arm, Limb.Leg]
    fairness: {max_rewind_ms: 1000, time_tolerance_ms: 250, max_origin_error: 0}
    archetypes: [{id: runner, rig: humanoid, max_health: 1e9, loadout: [gun]}]
    weapons: [{id: gun, damage: 30, hitscan: {range: 100}, tag_multipliers: {Head: 2, Limb: 0.75}}])"));
  return Must(CompileRules(ruleset));
}

// Rough ground of 20,000 triangles, and some walls.
std::shared_ptr<const Level> RifleRangeLevel(double half_field) {
  constexpr int kCells = 100;
  const auto corner = [&](int x, int y, float* out) {
    out[0] = static_cast<float>(half_field * (4.0 * x / kCells - 2));
    out[1] = static_cast<float>(half_field * (4.0 * y / kCells - 2));
    out[2] =
        static_cast<float>(-0.2 * Dice{1, static_cast<uint32_t>(x), static_cast<uint64_t>(y)}.Roll(
                                      Purpose::kOnHit, 0));
  };
  LevelGeometry geometry{.surfaces = {"stone"}};
  for (int i = 0; i < 2 * kCells * kCells; ++i) {
    const int x = i / 2 % kCells;
    const int y = i / 2 / kCells;
    float* corners = geometry.faces.emplace_back().corners.data();
    corner(x, y, corners);
    corner(x + i % 2, y + 1 - i % 2, corners + 3);
    corner(x + 1, y + 1, corners + 6);
  }
  Random random(5);
  for (int i = 0; i < 30; ++i) {
    const Vec3 at = random.Within(half_field);
    geometry.solids.push_back(
        {Box{{{at.x, at.y, 1}, Normalized({0, 0, at.z, half_field})}, {2, 0.2, 1.5}}});
  }
  return Level::Build(std::move(geometry));
}

}  // namespace

RifleRange::RifleRange(const Options& options)
    : options_(options),
      half_field_(50 * std::sqrt(options.actors / 64.0)),
      rules_(RifleRangeRules()),
      level_(options.with_level ? RifleRangeLevel(half_field_) : nullptr),
      poses_(kTicks),
      shots_(kTicks) {
  Random random(6);
  for (uint32_t actor = 0; actor < options.actors; ++actor) {
    const Vec3 center = random.Within(half_field_);
    for (int tick = 0; tick < kTicks; ++tick) {
      // 5 m/s round a circle.
      const double angle = center.z + Radians(360) * tick / kTicks;
      const SinCos around = SinCosOf(angle);
      const SinCos half = SinCosOf(angle / 2);
      poses_[tick].push_back({{{center.x + 0.8 * around.sin, center.y - 0.8 * around.cos, 0},
                               {0, 0, half.sin, half.cos}},
                              AnimateHumanoid({2 * angle, 0.4 * around.sin})});
    }
  }
  for (int tick = 0; tick < kTicks; ++tick) {
    for (uint32_t i = 0; i < options.rays; ++i) {
      const int64_t age_us = 1 + random.Below(200'000);
      const ActorPose& target =
          PosesAt(tick + kTicks - (age_us + kTickUs / 2) / kTickUs)[random.Below(options.actors)];
      const float* bone = &target.bones[size_t{7} * random.Below(kHumanoidBones)];
      const Vec3 mark = target.root.ToParent({bone[0], bone[1], bone[2]}) + random.Within(0.24);
      const SinCos from = SinCosOf(random.Between(0, Radians(360)));
      const double range = random.Between(5, 50);
      shots_[tick].push_back(
          {RayThrough({mark.x + range * from.cos, mark.y + range * from.sin, 1.6}, mark), age_us});
    }
  }
}

v1::Frame RifleRange::FrameAt(int64_t tick) const {
  v1::Frame frame;
  frame.set_time_us(tick * kTickUs);
  for (const ActorPose& pose : PosesAt(tick)) {
    v1::Pose& out = *frame.add_poses();
    out.set_actor_id(frame.poses_size());
    ToWire(pose.root.position, out.mutable_position());
    ToWire(pose.root.rotation, out.mutable_rotation());
    out.mutable_bones()->Add(pose.bones.begin(), pose.bones.end());
    if (tick > 0) continue;
    v1::Spawn& spawn = *frame.add_spawns();
    spawn.set_actor_id(out.actor_id());
    spawn.set_archetype("runner");
  }
  for (const Shot& shot : ShotsAt(tick)) {
    v1::Command& command = *frame.add_commands();
    command.set_id(tick * options_.rays + frame.commands_size());
    command.set_actor_id(1 + command.id() % options_.actors);
    command.set_client_time_us(frame.time_us() - shot.age_us);
    command.mutable_fire()->set_weapon("gun");
    ToWire(shot.ray.origin, command.mutable_fire()->mutable_origin());
    ToWire(shot.ray.direction, command.mutable_fire()->mutable_direction());
  }
  return frame;
}

}  // namespace hindsight
