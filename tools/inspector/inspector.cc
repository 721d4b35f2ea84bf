#include "tools/inspector/inspector.h"

#include "service/base/time.h"
#include "service/content/levels/level_wire.h"
#include "service/engine/rules/wire.h"
#include "tools/inspector/near_miss.h"

namespace hindsight {
namespace {

constexpr int64_t kMomentsInWindow = 16;
constexpr double kLevelAroundMeters = 6;
constexpr double kMaxLevelSearchSteps = 64;
constexpr int64_t kLongestWindUpUs = 30'000'000;

std::string RewindReason(const v1::Command& command, const v1::Rewind& rewind, int64_t now_us) {
  const std::string asked = Milliseconds(now_us - rewind.asked_us());
  const std::string used =
      absl::StrCat(", so it was rewound ", Milliseconds(now_us - rewind.used_us()), ".");
  switch (rewind.limit()) {
    case v1::Rewind::LIMIT_FUTURE:
      return "Its stamp is later than the frame, so it was not rewound.";
    case v1::Rewind::LIMIT_WINDOW:
      return absl::StrCat("It asked for ", asked, ", which is more than the rewind window", used);
    case v1::Rewind::LIMIT_LATENCY:
      return absl::StrCat(
          "It asked for ", asked, ", and the player's latency is only ",
          Milliseconds(command.latency().rtt_us() + command.latency().interp_delay_us()), used);
    case v1::Rewind::LIMIT_BACKTRACK:
      return absl::StrCat("It asked for ", asked,
                          ", but the player had already claimed a later time", used);
    case v1::Rewind::LIMIT_MATCH_START:
      return absl::StrCat("It asked for ", asked, ", which is before the match began", used);
    default:
      break;
  }
  if (command.has_client_time_us()) return absl::StrCat("It was rewound ", asked, ", as it asked.");
  return command.has_latency()
             ? absl::StrCat("It had no stamp, so it was rewound by its latency, ", asked, ".")
             : "It had no stamp and no latency, so it was not rewound.";
}

// The life that an id had at a past time. Null if it had none.
const Actor* LifeAt(const Match& match, uint32_t id, int64_t time_us) {
  const Actor* found = nullptr;
  for (const Actor& actor : match.actors().all()) {
    if (actor.id != id || actor.is_free() || !match.scene().PoseAt(actor, time_us)) continue;
    if (found == nullptr || actor.serial > found->serial) found = &actor;
  }
  return found;
}

v1::InspectedShot Describe(const Match& match, const v1::Command& command,
                           const v1::Verdict& verdict) {
  const int64_t now_us = match.clock().now_us;
  v1::InspectedShot shot;
  shot.set_command_id(command.id());
  shot.set_shooter_id(command.actor_id());
  shot.set_weapon(command.fire().weapon() + command.sweep().weapon() + command.activate().action() +
                  command.activate().tag());
  shot.set_frame_time_us(now_us);
  shot.set_outcome(verdict.outcome() == v1::OUTCOME_ACCEPTED ? "miss" : "refused");
  *shot.mutable_verdict() = verdict;
  if (verdict.has_rewind()) shot.set_rewind_reason(RewindReason(command, verdict.rewind(), now_us));
  const Actor* shooter = LifeAt(match, command.actor_id(), now_us);
  const std::optional<PosedBody> pose =
      shooter != nullptr ? match.scene().PoseAt(*shooter, now_us) : std::nullopt;
  if (command.fire().has_origin() && InRange(FromWire(command.fire().origin()))) {
    *shot.mutable_origin() = command.fire().origin();
  } else if (pose) {
    ToWire(match.scene().EyeOf(*shooter, *pose), shot.mutable_origin());
  }
  return shot;
}

// For a shot that has left no trace to say how it saw.
View ViewOfShooter(const Match& match, uint32_t shooter_id, int64_t seen_us) {
  return View::Of(match.scene(), match.actors().Find(shooter_id), {seen_us, match.clock().now_us});
}

void WriteMoment(const PosedBody& pose, const Vec3& origin, v1::InspectedShot::Moment& moment) {
  if (pose.scale() != 1) moment.set_scale(pose.scale());
  std::string& bytes = *moment.mutable_bones();
  for (uint32_t index = 0; index < pose.hitbox_count(); ++index) {
    if (pose.Hides(index)) moment.add_hidden(index);
    const auto [position, rotation] = pose.HitboxAt(index).bone;
    const Vec3 offset = position - origin;
    for (const double value :
         {offset.x, offset.y, offset.z, rotation.x, rotation.y, rotation.z, rotation.w}) {
      const auto narrow = static_cast<float>(value);
      bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    }
  }
}

}  // namespace

bool Inspector::Selects(const Match& match, const v1::Command& command) const {
  const auto admits = [](const auto& wanted, auto value) {
    return wanted.empty() || std::find(wanted.begin(), wanted.end(), value) != wanted.end();
  };
  const double seconds =
      static_cast<double>(match.clock().now_us - match.clock().start_us) / kUsPerSecond;
  return (command.has_fire() || command.has_sweep() || command.has_activate()) &&
         admits(selection_.players, command.actor_id()) &&
         admits(selection_.commands, command.id()) && seconds >= selection_.from_seconds &&
         seconds <= selection_.to_seconds;
}

v1::InspectedShot* Inspector::Keep(const Key& key, v1::InspectedShot shot) {
  inspection_.set_selected_shots(inspection_.selected_shots() + 1);
  if (inspection_.selected_shots() > selection_.max_shots) return nullptr;
  kept_[key] = inspection_.shots_size();
  v1::InspectedShot* kept = inspection_.add_shots();
  *kept = std::move(shot);
  return kept;
}

v1::InspectedShot* Inspector::Find(const Key& key) {
  const auto found = kept_.find(key);
  return found != kept_.end() ? inspection_.mutable_shots(found->second) : nullptr;
}

void Inspector::AddCommands(const Replay& replay) {
  const Match& match = replay.match();
  for (int i = 0; i < replay.frame().commands_size(); ++i) {
    const v1::Command& command = replay.frame().commands(i);
    const v1::Verdict& verdict = replay.result().verdicts(i);
    if (!Selects(match, command)) continue;
    const Key key{command.actor_id(), command.id()};
    v1::InspectedShot shot = Describe(match, command, verdict);
    if (command.has_activate() && verdict.outcome() != v1::OUTCOME_TOO_LATE) {
      if (verdict.outcome() == v1::OUTCOME_ACCEPTED) waiting_[key] = std::move(shot);
      continue;
    }
    v1::InspectedShot* kept = Keep(key, std::move(shot));
    if (kept == nullptr) continue;
    NoteLevelAlong(match, FromWire(kept->origin()), FromWire(kept->origin()));
    const int64_t seen_us =
        verdict.has_rewind() ? verdict.rewind().used_us() : match.clock().now_us;
    CapturePoses(match, {}, ViewOfShooter(match, command.actor_id(), seen_us), *kept);
  }
  std::erase_if(waiting_, [&](const auto& entry) {
    return entry.second.frame_time_us() < match.clock().now_us - kLongestWindUpUs;
  });
}

void Inspector::AddTraces(const Replay& replay, const Key& key, const std::vector<Trace>& traces) {
  if (auto waiting = waiting_.extract(key)) Keep(key, std::move(waiting.mapped()));
  v1::InspectedShot* shot = Find(key);
  if (shot == nullptr) return;
  for (const Trace& trace : traces) {
    v1::InspectedShot::Segment& segment = *shot->add_segments();
    segment.set_pellet(trace.pellet);
    segment.set_cause(trace.cause);
    ToWire(trace.from, segment.mutable_from());
    ToWire(trace.to, segment.mutable_to());
    NoteLevelAlong(replay.match(), trace.from, trace.to);
  }
  if (!shot->hits().empty()) return;
  const std::optional<NearMiss> near_miss = FindNearMiss(replay.match(), traces);
  if (!near_miss ||
      (shot->has_near_miss() && shot->near_miss().gap() <= near_miss->details.gap())) {
    return;
  }
  *shot->mutable_near_miss() = near_miss->details;
  CapturePoses(replay.match(), {near_miss->slot}, near_miss->trace->view, *shot);
}

void Inspector::Add(const Replay& replay) {
  const Match& match = replay.match();
  AddCommands(replay);
  for (const auto& [key, traces] : traces_) AddTraces(replay, key, traces);

  // A shot is pictured in the frame of its first hits.
  std::map<Key, std::set<Slot>> first_victims;
  std::map<Key, View> views;
  for (const auto& [key, traces] : traces_) views.emplace(key, traces.back().view);
  for (const v1::Hit& hit : replay.result().hits()) {
    const Key key{hit.source_id(), hit.command_id()};
    v1::InspectedShot* shot = Find(key);
    if (shot == nullptr) continue;
    views.try_emplace(key, ViewOfShooter(match, hit.source_id(), match.clock().now_us));
    const int64_t time_us = views.at(key).seen_us();
    const Actor* victim = LifeAt(match, hit.target_id(), time_us);
    if (victim != nullptr && (shot->hits().empty() || first_victims.contains(key))) {
      first_victims[key].insert(match.actors().SlotOf(*victim));
    }
    *shot->add_hits() = hit;
    shot->clear_near_miss();
    if (shot->outcome() == "miss") shot->set_outcome("hit");
  }
  for (const auto& [key, slots] : first_victims) {
    CapturePoses(match, slots, views.at(key), *Find(key));
  }
  for (const v1::Damage& damage : replay.result().damages()) {
    v1::InspectedShot* shot = Find({damage.source_id(), damage.command_id()});
    if (shot == nullptr) continue;
    *shot->add_damages() = damage;
    if (damage.fatal()) shot->set_outcome("kill");
  }
  traces_.clear();
}

void Inspector::CapturePoses(const Match& match, std::set<Slot> slots, const View& view,
                             v1::InspectedShot& shot) {
  const int64_t seen_us = view.seen_us();
  const int64_t now_us = match.clock().now_us;
  shot.set_seen_us(seen_us);
  shot.set_server_us(now_us);
  std::set<int64_t> times = {seen_us, seen_us + shot.near_miss().would_hit_offset_us()};
  for (int64_t i = 0; i <= kMomentsInWindow; ++i) {
    times.insert(now_us - match.rules().fairness.longest_rewind_us() * i / kMomentsInWindow);
  }
  if (const Actor* shooter = LifeAt(match, shot.shooter_id(), now_us)) {
    slots.insert(match.actors().SlotOf(*shooter));
  }
  shot.clear_bodies();
  const auto& rigs = match.rules().rigs.rows;
  for (const Slot slot : slots) {
    const Actor& actor = match.actors()[slot];
    const auto rig = std::find(rigs.begin(), rigs.end(), ArchetypeOf(match.rules(), actor).rig);
    if (rig == rigs.end()) continue;
    v1::InspectedShot::Body& body = *shot.add_bodies();
    body.set_actor_id(actor.id);
    body.set_rig(rig - rigs.begin());
    for (const int64_t time_us : times) {
      const std::optional<PosedBody> pose = view.At(time_us).PoseOf(actor);
      if (!pose || time_us > actor.ended_us) continue;
      v1::InspectedShot::Moment& moment = *body.add_moments();
      moment.set_time_us(time_us);
      WriteMoment(*pose, FromWire(shot.origin()), moment);
    }
  }
}

void Inspector::NoteLevelAlong(const Match& match, const Vec3& from, const Vec3& to) {
  if (!match.config().level) return;
  const double radius = kLevelAroundMeters * match.rules().units_per_meter;
  const int steps =
      static_cast<int>(std::min(Distance(from, to) / radius, kMaxLevelSearchSteps)) + 1;
  for (int i = 0; i <= steps; ++i) {
    match.config().level->ForEachNear(Lerp(from, to, static_cast<double>(i) / steps), radius,
                                      [&](uint32_t primitive) { primitives_.insert(primitive); });
  }
}

v1::Inspection Inspector::Finish(const Replay& replay) {
  const Match& match = replay.match();
  inspection_.set_match_id(replay.header().setup().match_id());
  inspection_.set_ruleset_name(replay.header().ruleset_name());
  inspection_.set_start_us(match.clock().start_us);
  inspection_.set_units_per_meter(match.rules().units_per_meter);
  ToWire(match.rules().up, inspection_.mutable_up());
  *inspection_.mutable_rigs() = match.rules().source.rigs();
  for (const uint32_t primitive : primitives_) {
    AppendPrimitive(*match.config().level, primitive, *inspection_.mutable_level());
  }
  for (const std::string& note : replay.notes()) inspection_.add_warnings(note);
  if (replay.differing_frames() > 0) {
    inspection_.add_warnings(absl::StrCat("from frame ", replay.first_differing_frame(),
                                          " on, these are not the results that were recorded"));
  }
  return std::move(inspection_);
}

}  // namespace hindsight
