#include "service/engine/rules/checker.h"
#include "service/engine/rules/compile_animator.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

static_assert(kNone == kRootBone, "a bone that is not named is the root");

Shape CompileShape(const Place& place, const v1::Hitbox& given) {
  if (given.has_box()) {
    const Box box = FromWire(given.box());
    const Vec3& half = box.half_extents;
    place.Field("box.half_extents")
        .Require(half.x > 0 && half.y > 0 && half.z > 0, "each must be above 0");
    return box;
  }
  if (!given.has_sphere() && !given.has_capsule()) {
    place.Report("a hitbox needs a shape: sphere, capsule or box");
    return {};
  }
  const Capsule capsule = given.has_sphere() ? FromWire(given.sphere()) : FromWire(given.capsule());
  place.Field(given.has_sphere() ? "sphere.radius" : "capsule.radius")
      .Require(capsule.radius != 0, "must be above 0");
  return capsule;
}

std::vector<Hitbox> CompileHitboxes(const Place& place, const v1::Rig& given, const Rules& rules,
                                    RigRules& rig) {
  std::vector<Hitbox> hitboxes;
  for (int i = 0; i < given.hitboxes_size(); ++i) {
    const v1::Hitbox& hitbox = given.hitboxes(i);
    const Place at = place.At(i);
    hitboxes.push_back({at.Field("bone").FindIfNamed(rig.bones, "bone", hitbox.bone()),
                        CompileShape(at, hitbox), hitbox.priority()});
    rig.hitboxes.push_back(
        {hitbox.name(), hitbox.surface(), FindTags(at.Field("tags"), rules, hitbox.tags())});
    auto& [names, namesakes] = rig.hitboxes_by_name;
    if (names.Add(hitbox.name()) != kNone) namesakes.emplace_back();
    namesakes[names.Find(hitbox.name())].push_back(i);
  }
  return hitboxes;
}

std::shared_ptr<const RigRules> CompileRig(const Place& place, const v1::Rig& given,
                                           const Rules& rules) {
  auto rig = std::make_shared<RigRules>();
  for (int i = 0; i < given.bones_size(); ++i) {
    place.Field("bones").At(i).Declare(rig->bones, given.bones(i));
  }
  std::vector<Hitbox> hitboxes = CompileHitboxes(place.Field("hitboxes"), given, rules, *rig);
  rig->eye_bone = place.Field("eye_bone").FindIfNamed(rig->bones, "bone", given.eye_bone());
  rig->eye = FromWire(given.eye());
  const std::optional<Vec3> forward = UnitVector(FromWire(given.forward()));
  place.Field("forward").Require(forward || !given.has_forward(), "must not be zero");
  place.Field("up").Require(UnitVector(FromWire(given.up())) || !given.has_up(),
                            "must not be zero");
  rig->forward = forward.value_or(rig->forward);
  std::shared_ptr<const Animator> animator = CompileAnimator(place, given, rules, hitboxes, *rig);
  rig->body = Body(rig->bones.size(), std::move(hitboxes), std::move(animator));
  return rig;
}

// Moves name clips, masks and bones, but belong to no one rig. So some rig must have each.
class MoveNameCheck {
 public:
  explicit MoveNameCheck(const Rules& rules) {
    const auto add_all = [](const NameTable& names, NameTable& all) {
      for (const std::string& name : names.all()) all.Add(name);
    };
    for (const auto& character : rules.characters.rows) add_all(character->clips.names, clips_);
    for (const auto& rig : rules.rigs.rows) {
      add_all(rig->bones, bones_);
      add_all(rig->masks, masks_);
    }
  }

  void Check(const Place& place, const v1::Move& move) const {
    if (!move.clip().empty() && clips_.Find(move.clip()) == kNone) {
      place.Field("clip").Report(absl::StrCat("no rig's character has the clip ",
                                              Quoted(move.clip()),
                                              DidYouMean(move.clip(), clips_.all())));
    }
    place.Field("clip_mask").FindIfNamed(masks_, "mask", move.clip_mask());
    for (int i = 0; i < move.moments_size(); ++i) {
      place.Field("moments").At(i).Field("bone").FindIfNamed(bones_, "bone",
                                                             move.moments(i).bone());
    }
  }

 private:
  NameTable clips_;
  NameTable masks_;
  NameTable bones_;
};

}  // namespace

void CompileRigs(const Place& root, Rules& rules) {
  DefineAll(
      root.Field("rigs"), rules.source.rigs(), rules.rigs,
      [&](const Place& place, const v1::Rig& given) { return CompileRig(place, given, rules); });
  // A character that was not found would bury that problem under its clips.
  const auto lacks_character = [&](const v1::Rig& rig) {
    return !rig.character().empty() && rules.characters.names.Find(rig.character()) == kNone;
  };
  if (rules.moves.empty() || std::ranges::any_of(rules.source.rigs(), lacks_character)) return;
  const MoveNameCheck check(rules);
  for (int i = 0; i < rules.source.movesets_size(); ++i) {
    const v1::Moveset& moveset = rules.source.movesets(i);
    for (int j = 0; j < moveset.moves_size(); ++j) {
      check.Check(root.Field("movesets").At(i).Field("moves").At(j), moveset.moves(j));
    }
  }
}

}  // namespace hindsight
