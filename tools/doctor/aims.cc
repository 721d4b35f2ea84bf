#include "tools/doctor/aims.h"

#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// More would add little to an error that is known to a fraction of a millisecond by then.
constexpr size_t kMaxAttacks = 5000;
constexpr size_t kMaxOpponents = 24;
constexpr int64_t kTrailUs = 2'000'000;
constexpr double kNearAimMeters = 1;
constexpr double kFastestRunMetersPerSecond = 10;
constexpr double kFarthestSwingMeters = 5;

Vec3 RootAt(const std::deque<std::pair<int64_t, Vec3>>& trail, int64_t time_us) {
  const auto after = std::ranges::upper_bound(trail, time_us, {}, &std::pair<int64_t, Vec3>::first);
  if (after == trail.begin()) return trail.front().second;
  if (after == trail.end()) return trail.back().second;
  const auto& [from_us, from] = *(after - 1);
  return Lerp(from, after->second,
              static_cast<double>(time_us - from_us) / static_cast<double>(after->first - from_us));
}

std::optional<Vec3> AimOf(const v1::Command& command) {
  if (command.has_activate()) return UnitVector(FromWire(command.activate().direction()));
  if (command.fire().has_direction()) return UnitVector(FromWire(command.fire().direction()));
  Vec3 sum;
  for (const v1::Fire::Pellet& pellet : command.fire().pellets()) {
    sum = sum + UnitVector(FromWire(pellet.direction())).value_or(Vec3{});
  }
  return UnitVector(sum);
}

}  // namespace

void AimLog::Add(const Match& match, const v1::Frame& frame, const v1::FrameResult& result) {
  FollowRoots(match);
  for (int i = 0; i < frame.commands_size(); ++i) {
    if (result.verdicts(i).outcome() != v1::OUTCOME_ACCEPTED) continue;
    AddAttack(match, frame.commands(i), result.verdicts(i));
  }
}

void AimLog::FollowRoots(const Match& match) {
  const int64_t now_us = match.clock().now_us;
  for (const Actor& actor : match.actors().all()) {
    if (actor.is_free() || !actor.alive() || ArchetypeOf(match.rules(), actor).obstacle) continue;
    const std::optional<PosedBody> pose = match.scene().PoseAt(actor, now_us);
    if (!pose) continue;
    Trail& trail = trails_[actor.serial];
    // An actor that skips frames seems to stand still, until its next pose fills them in.
    for (auto step = trail.rbegin(); step != trail.rend() && step->first > match.clock().horizon_us;
         ++step) {
      const std::optional<PosedBody> then = match.scene().PoseAt(actor, step->first);
      if (!then || then->root().position == step->second) break;
      step->second = then->root().position;
    }
    if (!trail.empty() && trail.back().first == now_us) trail.pop_back();
    trail.emplace_back(now_us, pose->root().position);
    while (trail.size() > 1 && trail[1].first < now_us - kTrailUs) trail.pop_front();
  }
  std::erase_if(trails_,
                [&](const auto& entry) { return entry.second.back().first < now_us - kTrailUs; });
}

void AimLog::AddAttack(const Match& match, const v1::Command& command, const v1::Verdict& verdict) {
  const Rules& rules = match.rules();
  const int64_t now_us = match.clock().now_us;
  const std::optional<AttackName> name = NameOfAttack(match, command, verdict);
  const std::optional<Vec3> aim = AimOf(command);
  const Actor* shooter = match.actors().Find(command.actor_id());
  // A rider sees others in its carrier's frame, and a grenade is not thrown straight at anyone.
  if (!name || !aim || name->item == kNone || rules.weapon(name->item).is_grenade() ||
      shooter == nullptr || match.scene().CarrierOf(*shooter, now_us) != nullptr) {
    return;
  }
  const auto& delivery = rules.weapon(name->item).delivery;
  const auto* projectile = std::get_if<ProjectileRules>(&delivery);
  std::vector<AimedAttack>& attacks = projectile != nullptr ? led_ : direct_;
  const std::optional<PosedBody> pose = match.scene().PoseAt(*shooter, now_us);
  const std::optional<Vec3> side = UnitVector(Cross(rules.up, *aim));
  if (!pose || !side || attacks.size() >= kMaxAttacks) return;
  const Vec3 origin = command.fire().has_origin() ? FromWire(command.fire().origin())
                                                  : match.scene().EyeOf(*shooter, *pose);
  const int64_t stamp_us = verdict.rewind().asked_us();
  const Credit credit = match.actors().CreditFor(shooter->id, command.id());

  AimedAttack attack{.player_id = shooter->id};
  for (const Actor& actor : match.actors().all()) {
    const auto trail = trails_.find(actor.serial);
    if (trail == trails_.end() || !IsOpponent(rules, credit, actor) || actor.ended_us < stamp_us) {
      continue;
    }
    const double distance = Dot(RootAt(trail->second, stamp_us) - origin, Cross(*side, rules.up));
    const bool is_swing = std::holds_alternative<MeleeRules>(delivery);
    if (distance <= 0 || (is_swing && distance > kFarthestSwingMeters * rules.units_per_meter)) {
      continue;
    }
    AimedAttack::Offsets offsets;
    float nearest = std::numeric_limits<float>::max();
    for (int step = 0; step < std::ssize(offsets); ++step) {
      const int64_t shift_us =
          int64_t{step - AimedAttack::kStepsEachWay} * AimedAttack::kStepMs * 1000;
      const Vec3 root = RootAt(trail->second, stamp_us + shift_us);
      offsets[step] = static_cast<float>(Dot(root - origin, *side) / rules.units_per_meter);
      nearest = std::min(nearest, std::abs(offsets[step]));
    }
    double lead_seconds = 0;
    if (projectile != nullptr && projectile->speed > 0) {
      lead_seconds =
          Seconds(std::max(name->acts_until_us, now_us) - now_us) + distance / projectile->speed;
    }
    if (nearest > kNearAimMeters + lead_seconds * kFastestRunMetersPerSecond) continue;
    attack.opponents.push_back(offsets);
    attack.lead_seconds.push_back(static_cast<float>(lead_seconds));
  }
  // In a crowd, someone is on any line.
  if (!attack.opponents.empty() && attack.opponents.size() <= kMaxOpponents) {
    attacks.push_back(std::move(attack));
  }
}

}  // namespace hindsight
