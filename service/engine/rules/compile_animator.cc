#include "service/engine/rules/compile_animator.h"

#include <set>

#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

static_assert(kNone == kWholeBody, "a mask that is not named is the whole body");

constexpr int kMaxMasks = 64;

class AnimatorCompiler {
 public:
  AnimatorCompiler(const Place& place, const v1::Rig& given, RigRules& rig)
      : place_(place), given_(given), rig_(rig), character_(*rig.character) {
    settings_.character = character_.character;
  }

  std::shared_ptr<const Animator> Run(const Rules& rules, const std::vector<Hitbox>& hitboxes) {
    const std::vector<double> reaches = Body::ReachOfBones(rig_.bones.size(), hitboxes);
    for (Index bone = 0; bone < rig_.bones.size(); ++bone) {
      settings_.bones.push_back(
          {FindJoint(place_.Field("bones").At(bone), rig_.bones[bone]), reaches[bone]});
    }
    CompileAim(rules.up);
    Require(place_.Field("masks"), given_.masks_size() <= kMaxMasks,
            absl::StrCat("there may be at most ", kMaxMasks));
    for (int i = 0; i < std::min(given_.masks_size(), kMaxMasks); ++i) {
      CompileMask(place_.Field("masks").At(i), given_.masks(i));
    }
    for (int i = 0; i < given_.blend_spaces_size(); ++i) {
      CompileBlendSpace(place_.Field("blend_spaces").At(i), given_.blend_spaces(i));
    }
    FindClipsOfMoves(rules);
    return has_mistake_ ? nullptr : std::make_shared<const Animator>(std::move(settings_));
  }

 private:
  void Require(const Place& place, bool holds, absl::string_view message) {
    place.Require(holds, message);
    if (!holds) has_mistake_ = true;
  }

  // 0, with a report, if there is none.
  int32_t FindPart(const Place& place, const Catalog<int32_t>& parts, absl::string_view kind,
                   const std::string& name) {
    const Index index = parts.names.Find(name);
    if (index != kNone) return parts[index];
    // Each suggestion reads every name.
    const std::string suggestion = has_mistake_ ? "" : DidYouMean(name, parts.names.all());
    Require(place, false,
            absl::StrCat("the character ", Quoted(given_.character()), " has no ", kind, " ",
                         Quoted(name), suggestion));
    return 0;
  }
  int32_t FindJoint(const Place& place, const std::string& name) {
    return FindPart(place, character_.joints, "joint", name);
  }

  bool IsBelow(int32_t joint, int32_t ancestor) const {
    do {
      joint = character_.character->joints()[joint].parent;
    } while (joint > ancestor);
    return joint == ancestor;
  }

  void CompileAim(const Vec3& ruleset_up) {
    const Place place = place_.Field("aim_joints");
    if (given_.aim_joints().empty()) return;
    if (static_cast<size_t>(given_.aim_joints_size()) > Animator::kMaxAimJoints) {
      return Require(place, false, absl::StrCat("there may be at most ", Animator::kMaxAimJoints));
    }
    std::vector<int32_t>& joints = settings_.aim_joints;
    for (int i = 0; i < given_.aim_joints_size(); ++i) {
      const int32_t joint = FindJoint(place.At(i), given_.aim_joints(i));
      Require(place.At(i), has_mistake_ || joints.empty() || IsBelow(joint, joints.back()),
              "it is not below the joint before it");
      joints.push_back(joint);
    }
    settings_.yaw_axis = UnitVector(FromWire(given_.up())).value_or(ruleset_up);
    const std::optional<Vec3> right = UnitVector(Cross(rig_.forward, settings_.yaw_axis));
    Require(place, right.has_value(), "aiming needs a `forward` that is not along `up`");
    settings_.pitch_axis = right.value_or(Vec3{});
  }

  void CompileMask(const Place& place, const v1::Mask& given) {
    if (!place.Field("id").Declare(rig_.masks, given.id())) return;
    Require(place.Field("joints"), !given.joints().empty(), "a mask needs a joint");
    const std::vector<Joint>& joints = character_.character->joints();
    std::vector<std::optional<bool>> stated(joints.size());
    for (int i = 0; i < given.joints_size(); ++i) {
      stated[FindJoint(place.Field("joints").At(i), given.joints(i))] = true;
    }
    for (int i = 0; i < given.except_size(); ++i) {
      stated[FindJoint(place.Field("except").At(i), given.except(i))] = false;
    }
    std::vector<bool>& mask = settings_.masks.emplace_back();
    for (const Joint& joint : joints) {
      const bool inherited = joint.parent != Joint::kNoParent && mask[joint.parent];
      mask.push_back(stated[mask.size()].value_or(inherited));
    }
  }

  void CompileBlendSpace(const Place& place, const v1::BlendSpace& given) {
    if (!place.Field("id").Declare(rig_.blend_spaces, given.id())) return;
    std::vector<BlendSpace::Entry> entries;
    for (int i = 0; i < given.clips_size(); ++i) {
      const v1::BlendSpace::Clip& clip = given.clips(i);
      // CheckFields has reported these.
      if (!std::isfinite(clip.speed()) || !std::isfinite(clip.direction_degrees())) continue;
      const Place at = place.Field("clips").At(i).Field("clip");
      BlendSpace::Entry& entry = entries.emplace_back();
      entry.clip = FindPart(at, character_.clips, "clip", clip.clip());
      entry.speed = clip.speed();
      if (clip.has_direction_degrees()) entry.direction_degrees = clip.direction_degrees();
    }
    absl::StatusOr<BlendSpace> space = BlendSpace::Of(std::move(entries));
    Require(place.Field("clips"), space.ok(), space.status().message());
    if (space.ok()) settings_.blend_spaces.push_back(*std::move(space));
  }

  void FindClipsOfMoves(const Rules& rules) {
    std::set<int32_t> played;
    for (const MoveRules& move : rules.moves) {
      MoveClip& found = rig_.move_clips.emplace_back();
      const Index clip = character_.clips.names.Find(move.clip.name);
      const Index mask = rig_.masks.Find(move.clip.mask);
      if (move.clip.name.empty() || clip == kNone) continue;
      if (mask == kNone && !move.clip.mask.empty()) continue;
      found = {character_.clips[clip], mask};
      played.insert(found.clip);
    }
    settings_.move_clips.assign(played.begin(), played.end());
  }

  const Place& place_;
  const v1::Rig& given_;
  RigRules& rig_;
  const CharacterRules& character_;
  Animator::Settings settings_;
  bool has_mistake_ = false;
};

}  // namespace

std::shared_ptr<const Animator> CompileAnimator(const Place& place, const v1::Rig& given,
                                                const Rules& rules,
                                                const std::vector<Hitbox>& hitboxes,
                                                RigRules& rig) {
  if (given.character().empty()) {
    constexpr absl::string_view kNeedsCharacter = "the rig needs a `character` for this";
    place.Field("aim_joints").Require(given.aim_joints().empty(), kNeedsCharacter);
    place.Field("masks").Require(given.masks().empty(), kNeedsCharacter);
    place.Field("blend_spaces").Require(given.blend_spaces().empty(), kNeedsCharacter);
    return nullptr;
  }
  const Index character = rules.characters.names.Find(given.character());
  if (character == kNone) return nullptr;
  rig.character = rules.characters[character];
  return AnimatorCompiler(place, given, rig).Run(rules, hitboxes);
}

}  // namespace hindsight
