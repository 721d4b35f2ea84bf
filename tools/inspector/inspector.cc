#include "tools/inspector/inspector.h"

#include "service/engine/rules/wire.h"
#include "tools/inspector/skins.h"

namespace hindsight {
namespace {

constexpr int kSliderSteps = 16;
// Reruns may take this many times the work of the match itself.
constexpr int64_t kRerunWorkPerPlayed = 8;

v1::InspectedShot SummaryOf(const v1::InspectedShot& shot) {
  v1::InspectedShot summary;
  summary.set_command_id(shot.command_id());
  summary.set_shooter_id(shot.shooter_id());
  summary.set_weapon(shot.weapon());
  summary.set_action(shot.action());
  summary.set_frame_time_us(shot.frame_time_us());
  summary.set_outcome(shot.outcome());
  summary.set_reason(shot.reason());
  summary.set_headline(shot.headline());
  summary.set_mirrored_headline(shot.mirrored_headline());
  summary.set_dealt(shot.dealt());
  return summary;
}

}  // namespace

Inspector::Inspector(const Replay& replay, InspectorOptions options)
    : replay_(replay),
      options_(std::move(options)),
      axes_{replay.match().rules().up, replay.match().rules().units_per_meter,
            options_.is_left_handed},
      past_(replay.match()),
      rerun_work_left_(options_.spare_rerun_work) {}

bool Inspector::Selects(const v1::Command& command) const {
  const auto admits = [](const auto& wanted, auto value) {
    return wanted.empty() || std::find(wanted.begin(), wanted.end(), value) != wanted.end();
  };
  const ShotSelection& selection = options_.selection;
  const MatchClock clock = replay_.match().clock();
  const double ms = std::round(static_cast<double>(clock.now_us - clock.start_us) / 1000);
  return admits(selection.players, command.actor_id()) &&
         admits(selection.commands, command.id()) &&
         ms >= std::round(selection.from_seconds * 1000) &&
         ms <= std::round(selection.to_seconds * 1000);
}

void Inspector::AddFrame() {
  const Match& match = replay_.match();
  if (past_.IsFollowedBy(match)) {
    past_.Add(match, replay_.frame());
  } else {
    BreakOff();
    past_ = RecentPast(match);
  }
  rerun_work_left_ += kRerunWorkPerPlayed * static_cast<int64_t>(match.actors().present_count());
  OpenAttacks();
  ShareOutEvents();
  CloseEndedAttacks();
  RunDueReruns(/*is_at_end=*/false);
}

void Inspector::OpenAttacks() {
  for (int i = 0; i < replay_.frame().commands_size(); ++i) {
    const v1::Command& command = replay_.frame().commands(i);
    const v1::Verdict& verdict = replay_.result().verdicts(i);
    if (!Selects(command)) continue;
    std::optional<AttackName> name = NameOfAttack(replay_.match(), command, verdict);
    if (!name) continue;
    inspection_.set_selected_shots(inspection_.selected_shots() + 1);
    if (inspection_.selected_shots() > options_.selection.max_shots) continue;
    Open({{replay_.result().frame_index(), i}, command, verdict, *std::move(name)});
  }
}

void Inspector::Open(const OpenShot::Attack& attack) {
  const Match& match = replay_.match();
  if (!options_.is_left_handed && handedness_tries_left_ > 0) {
    const std::optional<bool> is_left_handed = IsLeftHanded(match.scene(), match.clock().now_us);
    axes_.is_left_handed = is_left_handed.value_or(false);
    handedness_tries_left_ = is_left_handed ? 0 : handedness_tries_left_ - 1;
  }
  const auto count = static_cast<uint32_t>(inspection_.shots_size());
  std::optional<Picture> picture;
  if (options_.is_for_page && count < options_.max_pictures) {
    picture.emplace(count < options_.max_sliders ? kSliderSteps : 0);
  }
  Entry entry{inspection_.shots_size(), OpenShot(match, past_, attack, std::move(picture))};
  inspection_.add_shots();
  if (options_.is_for_page) {
    nearby_level_.AddAlong(match.scene(), entry.shot.origin(), entry.shot.origin());
  }
  if (attack.verdict.outcome() != v1::OUTCOME_ACCEPTED) return Conclude(std::move(entry));

  if (auto earlier = open_.extract(KeyOf(attack.command))) {
    if (earlier.mapped().is_under_way) {
      earlier.mapped().shot.MarkAmbiguous();
      entry.shot.MarkAmbiguous();
    }
    Close(std::move(earlier.mapped()));
  }
  open_.emplace(KeyOf(attack.command), std::move(entry));
}

void Inspector::ShareOutEvents() {
  const Match& match = replay_.match();
  const auto give = [&](const AttackKey& key, const auto&... what) {
    const auto entry = open_.find(key);
    if (entry != open_.end()) entry->second.shot.Add(what...);
    return entry != open_.end();
  };
  for (const AttackEvent& event : events_) {
    const AttackKey key = std::visit([](const auto& which) { return KeyOf(which.credit); }, event);
    const bool is_selected = give(key, match, event);
    const Trace* trace = std::get_if<Trace>(&event);
    if (is_selected && options_.is_for_page && trace != nullptr) {
      nearby_level_.AddAlong(match.scene(), trace->from, trace->to);
    }
  }
  events_.clear();
  const v1::FrameResult& result = replay_.result();
  for (const v1::Damage& damage : result.damages()) {
    give({damage.source_id(), damage.command_id()}, damage);
  }
  for (const v1::Healing& heal : result.heals()) give({heal.source_id(), heal.command_id()}, heal);
  for (const ActionCue& cue : result.cosmetics().actions()) {
    give({cue.actor_id(), cue.command_id()}, cue);
  }
  for (const AreaState& area : match.scene().areas()) give(KeyOf(area.credit), match.rules(), area);
  for (auto& [key, entry] : open_) entry.shot.EndFrame(match, past_);
}

void Inspector::CloseEndedAttacks() {
  if (open_.empty()) return;
  const Match& match = replay_.match();
  const absl::flat_hash_set<AttackKey> under_way = AttacksUnderWay(match);
  absl::flat_hash_set<AttackKey> with_effects;
  for (const Actor& actor : match.actors().all()) {
    if (!actor.alive()) continue;
    for (const EffectState& effect : actor.effects) with_effects.insert(KeyOf(effect.credit));
  }
  for (auto place = open_.begin(); place != open_.end();) {
    auto& [key, entry] = *place;
    if (entry.is_under_way && !under_way.contains(key)) {
      entry.shot.End(match, replay_.frame(), replay_.result());
    }
    entry.is_under_way = under_way.contains(key);
    if (entry.is_under_way || with_effects.contains(key)) {
      ++place;
      continue;
    }
    Close(std::move(entry));
    place = open_.erase(place);
  }
}

void Inspector::Close(Entry entry) {
  const CommandPlace place = entry.shot.place();
  if (entry.shot.IsWorthRerunning()) {
    awaiting_reruns_.emplace(place, std::move(entry));
  } else {
    Conclude(std::move(entry));
  }
}

void Inspector::RunDueReruns(bool is_at_end) {
  while (!awaiting_reruns_.empty() &&
         (is_at_end || past_.HasAllAfter(awaiting_reruns_.begin()->first.frame_index))) {
    Entry entry = std::move(awaiting_reruns_.extract(awaiting_reruns_.begin()).mapped());
    const bool has_details =
        !options_.is_for_page || static_cast<uint32_t>(entry.index) < options_.max_pictures;
    const uint64_t work =
        entry.shot.RunAgain(past_, /*may_search=*/has_details && rerun_work_left_ > 0);
    rerun_work_left_ -= static_cast<int64_t>(work);
    Conclude(std::move(entry));
  }
}

void Inspector::Conclude(Entry entry) {
  v1::InspectedShot shot = std::move(entry.shot).Conclude(axes_);
  if (options_.is_for_page) {
    // The page says it in words, and the list would be much of its size.
    if (shot.has_reruns()) shot.mutable_reruns()->clear_would_miss_stamps_us();
    if (static_cast<uint32_t>(entry.index) >= options_.max_pictures) shot = SummaryOf(shot);
  }
  *inspection_.mutable_shots(entry.index) = std::move(shot);
}

void Inspector::BreakOff() {
  for (auto& [key, entry] : open_) {
    if (entry.is_under_way) entry.shot.BreakOff();
    Close(std::move(entry));
  }
  open_.clear();
  RunDueReruns(/*is_at_end=*/true);
}

v1::Inspection Inspector::Finish() && {
  BreakOff();
  const Match& match = replay_.match();
  inspection_.set_match_id(replay_.header().setup().match_id());
  inspection_.set_ruleset_name(replay_.header().ruleset_name());
  inspection_.set_start_us(match.clock().start_us);
  inspection_.set_units_per_meter(axes_.units_per_meter);
  inspection_.set_left_handed(axes_.is_left_handed);
  ToWire(axes_.up, inspection_.mutable_up());
  for (const std::string& note : replay_.notes()) inspection_.add_warnings(note);
  if (replay_.differing_frames() > 0) inspection_.add_warnings(replay_.DescribeDifference());
  if (options_.is_for_page) {
    *inspection_.mutable_rigs() = match.rules().source.rigs();
    *inspection_.mutable_level() = std::move(nearby_level_).Take();
    AddSkins(match.rules(), options_.content, inspection_);
  }
  return std::move(inspection_);
}

}  // namespace hindsight
