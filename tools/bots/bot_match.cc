#include "tools/bots/bot_match.h"

#include "service/base/time.h"
#include "service/engine/rules/wire.h"
#include "tools/bots/humanoid.h"

namespace hindsight {
namespace {

constexpr double kProbeRangeMeters = 100;
constexpr int64_t kAidUs = 2'000'000;

std::vector<Index> PlayableArchetypes(const Rules& rules) {
  const Index humanoid = rules.rigs.names.Find("humanoid");
  const auto is_playable = [&](const ArchetypeRules& archetype) {
    const RigRules& rig = *archetype.rig;
    if (humanoid != kNone) {
      return archetype.rig == rules.rigs[humanoid] && rig.bones.size() == kHumanoidBones;
    }
    return rig.bones.size() == 0 && !rig.hitboxes.empty() && archetype.first_weapon != kNone &&
           !archetype.obstacle && !archetype.must_equip;
  };
  std::vector<Index> playable;
  for (Index i = 0; i < rules.archetypes.size(); ++i) {
    if (is_playable(rules.archetypes[i])) playable.push_back(i);
  }
  return playable;
}

}  // namespace

absl::StatusOr<BotMatch> BotMatch::Create(std::shared_ptr<const Rules> rules,
                                          const Options& options) {
  const std::vector<Index> playable = PlayableArchetypes(*rules);
  if (playable.empty()) {
    return absl::InvalidArgumentError(
        "bots need an archetype with the rig of the sample parts/humanoid.yaml, or one with a "
        "weapon and a body that has no bones");
  }
  BotMatch match;
  match.options_ = options;
  const bool sends_bones =
      options.sends_bones || !BotAnimation::CanPlay(*rules->archetypes[playable[0]].rig);
  // Each archetype goes to two bots in turn, so the teams are alike.
  for (uint32_t i = 0; i < options.bots; ++i) {
    match.bots_.emplace_back(*rules, playable[i / 2 % playable.size()], i + 1, options.seed,
                             sends_bones, options.field);
  }
  match.rules_ = std::move(rules);
  return match;
}

v1::Command& BotMatch::AddCommand(const Bot& bot, Kind kind, v1::Frame& frame) {
  awaited_.emplace_back(bot.id(), kind);
  v1::Command& command = *frame.add_commands();
  command.set_id(next_command_id_);
  ++next_command_id_;
  command.set_actor_id(bot.id());
  if (kind == Kind::kPresentProbe) return command;
  command.set_client_time_us(bot.SeenUs(frame.time_us()));
  command.mutable_latency()->set_rtt_us(bot.ping_us());
  command.mutable_latency()->set_interp_delay_us(Bot::kInterpolationUs);
  return command;
}

const Bot* BotMatch::PatientOf(const Bot& bot, int64_t now_us) const {
  const auto& [id, time_us] = casualties_[bot.team() - 1];
  const bool is_in_need = id != 0 && id != bot.id() && now_us - time_us <= kAidUs;
  return is_in_need && bots_[id - 1].alive() ? &bots_[id - 1] : nullptr;
}

void BotMatch::NextFrame(v1::Frame& frame) {
  frame.Clear();
  frame.set_time_us(std::llround(static_cast<double>(tick_) * kUsPerSecond / options_.tick_rate));
  ++tick_;
  for (Bot& bot : bots_) {
    if (bot.WantsToSpawn(frame.time_us())) bot.Spawn(frame.time_us(), frame);
    if (!bot.alive()) continue;
    const Bot* target = bot.target_id() != 0 ? &bots_[bot.target_id() - 1] : nullptr;
    const auto probe = [&](const Vec3& eye, const Vec3& aim) {
      if (!options_.probe_rewind) return;
      for (const Kind kind : {Kind::kRewoundProbe, Kind::kPresentProbe}) {
        v1::Query::Ray& ray = *AddCommand(bot, kind, frame).mutable_query()->mutable_ray();
        ToWire(eye, ray.mutable_origin());
        ToWire(aim, ray.mutable_direction());
        ray.set_range(kProbeRangeMeters * rules_->units_per_meter);
      }
    };
    const Bot::Tick tick{frame.time_us(),
                         1 / options_.tick_rate,
                         target != nullptr && target->alive() ? target : nullptr,
                         PatientOf(bot, frame.time_us()),
                         [&]() -> v1::Command& { return AddCommand(bot, Kind::kOwn, frame); },
                         probe};
    bot.Move(tick, frame);
    bot.Fight(tick);
  }
}

void BotMatch::Observe(const v1::FrameResult& result) {
  for (const v1::Verdict& verdict : result.verdicts()) {
    const auto [actor_id, kind] = awaited_.front();
    awaited_.pop_front();
    const auto& found = verdict.query().found();
    const bool hit = !found.empty() && found[0].actor_id() != 0;
    switch (kind) {
      case Kind::kOwn:
        bots_[actor_id - 1].Observe(verdict, result.time_us());
        break;
      case Kind::kRewoundProbe:
        ++probes_.aimed;
        if (hit) ++probes_.hit_with_rewind;
        break;
      case Kind::kPresentProbe:
        if (hit) ++probes_.hit_without_rewind;
        break;
    }
  }
  for (const auto& cue : result.cosmetics().actions()) bots_[cue.actor_id() - 1].Observe(cue);
  for (const v1::Damage& damage : result.damages()) {
    if (damage.target_id() > Bot::kBarrierIdOffset) continue;
    casualties_[bots_[damage.target_id() - 1].team() - 1] = {damage.target_id(), result.time_us()};
  }
  for (const auto& death : result.cosmetics().deaths()) {
    if (death.actor_id() > Bot::kBarrierIdOffset) continue;
    bots_[death.actor_id() - 1].Die(death.life(), result.time_us());
  }
}

}  // namespace hindsight
