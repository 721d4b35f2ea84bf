#include "tools/doctor/body_checks.h"

#include "absl/strings/str_join.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

// No common cycle of a gait is a multiple of it.
constexpr int64_t kLookIntervalUs = 137'000;
constexpr int kMinLooks = 5;

// Lengths are in metres.
constexpr double kStride = 0.05;
constexpr double kStillBone = 0.002;
constexpr double kStillRotation = 1e-5;
constexpr double kDeepestFloor = 5;
// Soles and the gaps between hitboxes account for less.
constexpr double kOffTheFloor = 0.12;
constexpr size_t kMaxListedIds = 8;

bool HasMoved(const std::vector<Transform>& before, const std::vector<Transform>& after,
              double meter) {
  for (size_t bone = 0; bone < before.size(); ++bone) {
    if (Distance(before[bone].position, after[bone].position) > kStillBone * meter ||
        1 - std::abs(Dot(before[bone].rotation, after[bone].rotation)) > kStillRotation) {
      return true;
    }
  }
  return false;
}

// From the floor under it to its lowest hitbox. Nothing if it has no floor.
std::optional<double> HeightOf(const Scene& scene, const Actor& actor, const PosedBody& pose) {
  const Vec3& up = scene.rules().up;
  const Vec3 center = pose.Center();
  double lowest = 0;
  double highest = 0;
  pose.ForEachHitbox([&](const PosedHitbox& hitbox) {
    lowest = std::min(lowest, Dot(FarthestPoint(hitbox.shape, -up) - center, up));
    highest = std::max(highest, Dot(FarthestPoint(hitbox.shape, up) - center, up));
  });
  // With no bones, its hitboxes are where a designer put them, and it may be only a head.
  if (ArchetypeOf(scene.rules(), actor).rig->bones.size() == 0) {
    lowest = std::min(lowest, Dot(pose.root().position - center, up));
  }
  // From its top, since a body that has sunk has the floor above its middle.
  const double range = highest - lowest + kDeepestFloor * scene.rules().units_per_meter;
  const std::optional<LevelHit> floor = scene.level()->Raycast({center + up * highest, -up}, range);
  if (!floor || floor->distance == 0) return std::nullopt;
  return floor->distance - (highest - lowest);
}

}  // namespace

void BodyChecks::Add(const Match& match) {
  const int64_t now_us = match.clock().now_us;
  if (now_us < next_look_us_) return;
  next_look_us_ = now_us + kLookIntervalUs;
  std::map<uint64_t, Look> looks;
  for (const Actor& actor : match.actors().all()) {
    if (actor.is_free() || !actor.alive() || actor.is_carrier) continue;
    const ArchetypeRules& archetype = ArchetypeOf(match.rules(), actor);
    const std::optional<PosedBody> pose = match.scene().PoseAt(actor, now_us);
    // A rider travels without walking, and stands on its carrier.
    if (!pose || archetype.obstacle || archetype.rig->hitboxes.empty() ||
        match.scene().CarrierOf(actor, now_us) != nullptr) {
      continue;
    }
    looks[actor.serial] = LookAt(match, actor, *pose);
  }
  looks_ = std::move(looks);
}

BodyChecks::Look BodyChecks::LookAt(const Match& match, const Actor& actor, const PosedBody& pose) {
  const double meter = match.rules().units_per_meter;
  Kind& kind = kinds_[actor.archetype];
  if (const auto height =
          match.scene().level() != nullptr ? HeightOf(match.scene(), actor, pose) : std::nullopt) {
    kind.heights.push_back(static_cast<float>(*height / meter));
  }
  Look look{pose.root().position};
  for (int32_t bone = 0; bone < ArchetypeOf(match.rules(), actor).rig->bones.size(); ++bone) {
    look.bones.push_back(pose.BoneInRoot(bone));
  }
  const auto last = looks_.find(actor.serial);
  if (last == looks_.end() || look.bones.size() < 2) return look;
  Gait& gait = kind.gaits[actor.id];
  if (Distance(last->second.root, look.root) > kStride * meter) ++gait.strides;
  if (HasMoved(last->second.bones, look.bones, meter)) gait.has_animated = true;
  return look;
}

Remarks BodyChecks::DescribeGaits(const Rules& rules) const {
  Remarks remarks;
  size_t animated = 0;
  for (const auto& [archetype, kind] : kinds_) {
    std::vector<uint32_t> frozen;
    for (const auto& [id, gait] : kind.gaits) {
      if (gait.has_animated) ++animated;
      if (!gait.has_animated && gait.strides >= kMinLooks) frozen.push_back(id);
    }
    if (frozen.empty()) continue;
    const std::span<const uint32_t> listed(frozen.data(), std::min(frozen.size(), kMaxListedIds));
    remarks.push_back(
        {Remark::Kind::kFault,
         absl::StrCat(
             "Bodies of ", Quoted(rules.archetypes.names[archetype]), " never animate: ",
             frozen.size(), " of ", kind.gaits.size(), " travel with no bone moving (actor ",
             absl::StrJoin(listed, ", "), listed.size() < frozen.size() ? " and more" : "",
             "). Send their bones or their animation, and see that the server updates them.")});
  }
  if (!remarks.empty()) return remarks;
  if (animated == 0) {
    return {{Remark::Kind::kUnknown, "No body with bones travels, so animation is not checked."}};
  }
  return {{Remark::Kind::kSound, "Every body with bones that travels is animated."}};
}

Remarks BodyChecks::DescribeHeights(const Rules& rules) const {
  Remarks remarks;
  bool has_measured = false;
  for (const auto& [archetype, kind] : kinds_) {
    if (std::ssize(kind.heights) < kMinLooks) continue;
    has_measured = true;
    std::vector<float> heights = kind.heights;
    std::sort(heights.begin(), heights.end());
    // Jumps and slopes move some of them, but not three quarters.
    const bool floats = heights[heights.size() / 4] > kOffTheFloor;
    const bool sinks = heights[heights.size() * 3 / 4] < -kOffTheFloor;
    if (!floats && !sinks) continue;
    remarks.push_back(
        {Remark::Kind::kFault,
         absl::StrCat(
             "Bodies of ", Quoted(rules.archetypes.names[archetype]), " stand ",
             LengthInWords(std::abs(heights[heights.size() / 2])), floats ? " above" : " below",
             " the floor, at the median of ", heights.size(),
             " samples. Check that Pose.position is the root that their bones are relative to.")});
  }
  if (!remarks.empty()) return remarks;
  if (!has_measured) {
    return {{Remark::Kind::kUnknown, "No body has a level under it, so the floor is not checked."}};
  }
  return {{Remark::Kind::kSound, "Bodies stand on the floor."}};
}

Remarks BodyChecks::Describe(const Match& match) const {
  Remarks remarks = DescribeGaits(match.rules());
  std::ranges::move(DescribeHeights(match.rules()), std::back_inserter(remarks));
  return remarks;
}

}  // namespace hindsight
