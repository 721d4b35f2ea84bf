#include "tools/bots/bot_animation.h"

#include "service/base/portable_math.h"

namespace hindsight {
namespace {

constexpr char kLocomotion[] = "locomotion";
constexpr char kAimClip[] = "aim";
constexpr char kUpperBody[] = "upper_body";

// In metres a second.
constexpr double kChangeWorthSending = 0.75;
constexpr double kFadeSeconds = 0.15;

double DegreesToTheLeft(const Vec3& velocity) {
  const Vec3 heading = UnitVector(velocity).value_or(Vec3{1, 0, 0});
  const double radians = ArcCosine(static_cast<float>(std::clamp(heading.x, -1.0, 1.0)));
  return std::copysign(radians / Radians(1), heading.y);
}

}  // namespace

bool BotAnimation::CanPlay(const RigRules& rig) {
  return rig.character && rig.character->clips.names.Find(kAimClip) != kNone &&
         rig.blend_spaces.Find(kLocomotion) != kNone && rig.masks.Find(kUpperBody) != kNone;
}

void BotAnimation::Update(const Vec3& velocity, v1::Pose& pose) {
  if (sent_velocity_ && Distance(*sent_velocity_, velocity) < kChangeWorthSending) return;
  sent_velocity_ = velocity;
  v1::Animation& animation = *pose.mutable_animation();
  animation.set_fade_s(kFadeSeconds);
  v1::Animation::Layer& legs = *animation.add_layers();
  legs.set_blend_space(kLocomotion);
  legs.set_direction_degrees(DegreesToTheLeft(velocity));
  legs.set_speed(Length(velocity));
  if (!holds_gun_) return;
  v1::Animation::Layer& arms = *animation.add_layers();
  arms.set_clip(kAimClip);
  arms.set_mask(kUpperBody);
}

}  // namespace hindsight
