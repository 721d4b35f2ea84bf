#include "tests/bench/workload.h"

#include "service/content/ruleset_file.h"
#include "service/engine/animation/poser.h"
#include "service/engine/rules/wire.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

constexpr uint32_t kFirstObstacle = 100'000;

std::shared_ptr<const Rules> WorkloadRules() {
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
    rigs: [{id: crate, hitboxes: [{name: crate, box: {half_extents: [0.3, 0.3, 0.3]}}]}]
    archetypes: [{id: runner, rig: humanoid, max_health: 1e9, loadout: [gun]}, {id: crate, rig: crate, obstacle: true}]
    weapons: [{id: gun, damage: 30, hitscan: {range: 100}, tag_multipliers: {Head: 2, Limb: 0.75}}])"));
  return Must(CompileRules(ruleset));
}

// Rough ground of 20,000 triangles, and some walls.
std::shared_ptr<const Level> WorkloadLevel(double half_field) {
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

// The two clips are in step, and go round once a second.
v1::Animation LayersAt(const Character& character, uint32_t actor, int64_t tick) {
  const double phase = static_cast<double>((tick + actor) % Workload::kTicks) / Workload::kTicks;
  const double of_run = (tick + actor) % Workload::kTicks < Workload::kTicks / 2 ? 0.7 : 0.4;
  v1::Animation animation;
  for (const auto& [name, weight] : {std::pair("walk", 1 - of_run), std::pair("run", of_run)}) {
    const double duration = std::ranges::find(character.clips(), name, &Clip::name)->duration();
    v1::Animation::Layer& layer = *animation.add_layers();
    layer.set_clip(name);
    layer.set_time_s(phase * duration);
    layer.set_weight(weight);
    if (duration != 1) layer.set_rate(duration);
  }
  return animation;
}

HumanoidPose BonesOf(const RigRules& rig, const v1::Animation& animation) {
  Recipe recipe;
  for (const v1::Animation::Layer& layer : animation.layers()) {
    const Catalog<int32_t>& clips = rig.character->clips;
    recipe.samples.push_back({.clip = clips[clips.names.Find(layer.clip())],
                              .weight = static_cast<float>(layer.weight()),
                              .time_s = layer.time_s()});
  }
  Poser poser;
  poser.Begin(*rig.body.animator(), recipe);
  HumanoidPose bones;
  for (int32_t bone = 0; bone < kHumanoidBones; ++bone) {
    const auto& [position, rotation] = poser.PlacementOf(rig.body.animator()->JointOf(bone));
    std::memcpy(&bones[size_t{7} * bone], &position, 3 * sizeof(float));
    std::memcpy(&bones[size_t{7} * bone + 3], &rotation, sizeof rotation);
  }
  return bones;
}

}  // namespace

Workload::Workload(const Options& options)
    : options_(options),
      half_field_(50 * std::sqrt(options.actors / 64.0)),
      rules_(WorkloadRules()),
      level_(options.with_level ? WorkloadLevel(half_field_) : nullptr),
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
      if (options.posing == Posing::kProceduralBones) continue;
      const RigRules& rig = *rules_->rigs[0];
      poses_[tick].back().bones = BonesOf(rig, LayersAt(*rig.character->character, actor, tick));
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

v1::Frame Workload::FrameAt(int64_t tick) const {
  v1::Frame frame;
  const auto add = [&](uint32_t id, const char* archetype, const Transform& root) -> v1::Pose& {
    if (tick == 0) {
      frame.add_spawns()->set_actor_id(id);
      frame.mutable_spawns()->rbegin()->set_archetype(archetype);
    }
    v1::Pose& pose = *frame.add_poses();
    pose.set_actor_id(id);
    ToWire(root.position, pose.mutable_position());
    ToWire(root.rotation, pose.mutable_rotation());
    return pose;
  };
  for (const ActorPose& pose : PosesAt(tick)) {
    const auto actor = static_cast<uint32_t>(frame.poses_size());
    v1::Pose& out = add(actor + 1, "runner", pose.root);
    const bool has_changed = tick == 0 || (tick + actor) % (kTicks / 2) == 0;
    if (options_.posing == Posing::kProceduralBones || options_.posing == Posing::kLayersAsBones) {
      out.mutable_bones()->Add(pose.bones.begin(), pose.bones.end());
    } else if (has_changed || options_.posing == Posing::kLayersEveryFrame) {
      *out.mutable_animation() = LayersAt(*rules_->characters[0]->character, actor, tick);
    }
  }
  Random random(7);
  for (uint32_t i = 0; i < options_.obstacles && tick == 0; ++i) {
    const Vec3 at = random.Within(half_field_);
    add(kFirstObstacle + i, "crate", {{4 * at.x, 4 * at.y, 0.3}, {}});
  }
  for (const Shot& shot : ShotsAt(tick)) {
    v1::Command& command = *frame.add_commands();
    command.set_id(tick * options_.rays + frame.commands_size());
    command.set_actor_id(1 + command.id() % options_.actors);
    command.mutable_fire()->set_weapon("gun");
    ToWire(shot.ray.origin, command.mutable_fire()->mutable_origin());
    ToWire(shot.ray.direction, command.mutable_fire()->mutable_direction());
  }
  Restamp(tick, frame);
  return frame;
}

void Workload::Restamp(int64_t tick, v1::Frame& frame) const {
  frame.set_time_us(tick * options_.tick_us);
  for (int i = 0; i < frame.commands_size(); ++i) {
    frame.mutable_commands(i)->set_client_time_us(frame.time_us() - ShotsAt(tick)[i].age_us);
  }
}

}  // namespace hindsight
