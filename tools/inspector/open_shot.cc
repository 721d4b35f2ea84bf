#include "tools/inspector/open_shot.h"

#include "service/engine/rules/wire.h"
#include "tools/inspector/other_times.h"
#include "tools/inspector/rewind_words.h"

namespace hindsight {
namespace {

constexpr int kMaxListedHits = 256;
// No change of rewind time brings a body from further off than this.
constexpr double kWidestMissToRerunMeters = 5;

Vec3 OriginOf(const Match& match, const v1::Command& command) {
  if (command.fire().has_origin() && InRange(FromWire(command.fire().origin()))) {
    return FromWire(command.fire().origin());
  }
  if (command.has_explode() && InRange(FromWire(command.explode().center()))) {
    return FromWire(command.explode().center());
  }
  const Actor* shooter = match.actors().Find(command.actor_id());
  const std::optional<PosedBody> pose =
      shooter != nullptr ? match.scene().PoseAt(*shooter, match.clock().now_us) : std::nullopt;
  return pose ? match.scene().EyeOf(*shooter, *pose) : Vec3{};
}

NearMissSearch SearchFor(const v1::Command& command) {
  const auto& ignored = command.fire().ignore_actors();
  return {{ignored.begin(), ignored.end()},
          command.has_sweep() ? std::optional(command.sweep().swing_id()) : std::nullopt};
}

}  // namespace

OpenShot::OpenShot(const Match& match, RecentPast& past, const Attack& attack,
                   std::optional<Picture> picture)
    : place_(attack.place),
      acts_until_us_(attack.name.acts_until_us),
      findings_{.origin = OriginOf(match, attack.command)},
      search_(SearchFor(attack.command)),
      picture_(std::move(picture)) {
  const auto& [place, command, verdict, name] = attack;
  const int64_t now_us = match.clock().now_us;
  shot_.set_command_id(command.id());
  shot_.set_shooter_id(command.actor_id());
  shot_.set_weapon(name.weapon);
  shot_.set_action(name.action);
  shot_.set_frame_time_us(now_us);
  *shot_.mutable_verdict() = verdict;
  // One that is too late has no rewind, and its verdict says why.
  if (verdict.has_rewind() && verdict.outcome() != v1::OUTCOME_TOO_LATE) {
    shot_.set_rewind_reason(RewindReason(command, verdict.rewind(), now_us));
    clamp_ = ClampHeadline(command, verdict.rewind(), now_us);
  }
  if (!picture_) return;
  const Actor* shooter = match.actors().Find(command.actor_id());
  const View view = View::Of(match.scene(), shooter,
                             {verdict.has_rewind() ? verdict.rewind().used_us() : now_us, now_us});
  if (shooter != nullptr) picture_->PoseShooter(view, *shooter);
  TakePicture(match, past, view);
}

void OpenShot::Add(const Match& match, const AttackEvent& event) {
  is_instant_ = is_instant_ && match.clock().now_us == shot_.frame_time_us();
  std::visit([&](const auto& which) { Note(match, which); }, event);
}

void OpenShot::Note(const Match& match, const Departure& departure) {
  if (departure.aim != Vec3{}) aim_ = Ray{departure.origin, departure.aim};
  if (has_departed_) return;
  has_departed_ = true;
  findings_.origin = departure.origin;
  const Actor* shooter = match.actors().Find(departure.credit);
  if (picture_ && shooter != nullptr) picture_->PoseShooter(departure.view, *shooter);
}

void OpenShot::Note(const Match& match, const Trace& trace) {
  findings_.has_traces = true;
  is_swing_ = trace.kind == Trace::Kind::kBlade || trace.kind == Trace::Kind::kArc;
  last_projectile_id_ = trace.projectile_id;
  if (trace.obstruction) findings_.stop = CoverOf(match.scene(), *trace.obstruction, trace.to);
  if (picture_) picture_->AddTrace(trace);
  if (!findings_.HasMetOpponent() && search_.Consider(trace, aim_)) miss_view_ = trace.view;
}

void OpenShot::Note(const Match& match, const BlastTrace& blast) {
  const std::optional<BlastRules>& kind = match.rules().weapon(blast.weapon).blast;
  if (picture_ && kind) picture_->AddBlast(blast.center, kind->outer_radius);
  if (!findings_.HasMetOpponent() && search_.Consider(blast)) miss_view_ = blast.view;
}

void OpenShot::Note(const Match& /*match*/, const BlockedLine& line) {
  if (!findings_.HasMetOpponent() && search_.Consider(line)) miss_view_ = line.view;
}

void OpenShot::Note(const Match& match, const HitTrace& hit) {
  findings_.AddHit(hit, match.clock().now_us);
  if (shot_.hits_size() < kMaxListedHits) *shot_.add_hits() = *hit.hit;
  // A burn ticks wherever its victim has gone, so the picture stays with the hit that lit it.
  if (hit.hit->cause() == v1::CAUSE_EFFECT) return;
  hit_views_.insert_or_assign(match.actors()[hit.target].serial, hit.view);
}

void OpenShot::Add(const v1::Damage& damage) {
  findings_.AddDamage(damage);
  shot_.set_dealt(shot_.dealt() + damage.amount());
  if (shot_.damages_size() < kMaxListedHits) *shot_.add_damages() = damage;
}

void OpenShot::Add(const v1::CosmeticBatch::ActionCue& cue) {
  if (cue.phase() == ActionCue::PHASE_LAUNCH_FAILED) findings_.has_failed_to_launch = true;
  const bool has_ended =
      cue.phase() == ActionCue::PHASE_INTERRUPTED || cue.phase() == ActionCue::PHASE_ENDED;
  if (has_ended && !has_departed_ && cue.time_us() < acts_until_us_) findings_.was_cut_short = true;
}

void OpenShot::Add(const Rules& rules, const AreaState& area) {
  findings_.area = rules.areas.names[area.area];
  if (picture_) picture_->AddArea(rules, area);
}

void OpenShot::EndFrame(const Match& match, RecentPast& past) {
  findings_.near_miss = search_.best();
  const auto was_not_missed = [&](const Victim& victim) {
    return victim.is_opponent() ||
           (findings_.near_miss && victim.id == findings_.near_miss->actor_id);
  };
  if (std::ranges::any_of(findings_.victims, was_not_missed)) findings_.near_miss.reset();
  const Victim* main = findings_.MainVictim();
  const auto hit_view = main != nullptr ? hit_views_.find(main->serial) : hit_views_.end();
  if (picture_ && hit_view != hit_views_.end() && main->importance() > pictured_importance_) {
    pictured_importance_ = main->importance();
    TakePicture(match, past, hit_view->second);
  } else if (picture_ && miss_view_ && pictured_importance_ == Victim::Importance::kUnimportant) {
    TakePicture(match, past, *miss_view_);
  }
  miss_view_.reset();
  hit_views_.clear();
}

void OpenShot::TakePicture(const Match& match, RecentPast& past, const View& view) {
  if (!picture_) return;
  const Scene& scene = match.scene();
  const v1::Rewind& rewind = shot_.verdict().rewind();
  Picture::Subjects subjects{.asked_shift_us =
                                 clamp_.empty() ? 0 : rewind.asked_us() - rewind.used_us()};
  if (const Victim* main = findings_.MainVictim()) {
    subjects.targets.push_back({main->slot, main->serial});
  }
  for (const Victim& victim : findings_.victims) {
    subjects.targets.push_back({victim.slot, victim.serial});
  }
  if (const std::optional<NearMiss>& miss = findings_.near_miss; miss && miss_view_) {
    subjects.targets.push_back(LifeRef::Of(scene, miss->slot));
    if (miss->cover && miss->cover->actor) {
      subjects.bystanders.push_back(LifeRef::Of(scene, *miss->cover->actor));
    }
  }
  const Actor* attacker = match.actors().Find(shot_.shooter_id());
  if (is_swing_ && attacker != nullptr) picture_->PoseShooter(view, *attacker);
  picture_->Take(match, past, view, subjects);
}

void OpenShot::End(const Match& match, const v1::Frame& frame, const v1::FrameResult& result) {
  for (int i = 0; i < frame.commands_size() && last_projectile_id_ != 0; ++i) {
    const v1::Command& command = frame.commands(i);
    const v1::ControlProjectiles& control = command.control_projectiles();
    const bool names_it = control.id() != 0 ? control.id() == last_projectile_id_
                                            : command.actor_id() == shot_.shooter_id();
    const bool removes =
        command.has_reset_round() ||
        (control.operation() == v1::ControlProjectiles::OPERATION_REMOVE && names_it);
    if (removes && result.verdicts(i).outcome() == v1::OUTCOME_ACCEPTED) {
      findings_.was_removed = true;
    }
  }
  findings_.was_taken_over =
      std::ranges::count(match.projectiles().all(), last_projectile_id_, &Projectile::id) > 0;
}

bool OpenShot::IsWorthRerunning() const {
  const bool is_known = !findings_.is_ambiguous && !findings_.was_taken_over;
  return shot_.verdict().outcome() == v1::OUTCOME_ACCEPTED && is_known &&
         (IsNearMiss() || !clamp_.empty());
}

bool OpenShot::IsNearMiss() const {
  const Victim* main = findings_.MainVictim();
  const bool has_done_its_job = main != nullptr && (main->is_opponent() || main->healed > 0);
  return !has_done_its_job && findings_.near_miss &&
         findings_.near_miss->score < kWidestMissToRerunMeters;
}

uint64_t OpenShot::RunAgain(RecentPast& past, bool may_search) {
  if (!clamp_.empty()) TryAsAsked(past, place_, shot_);
  if (!IsNearMiss()) return 0;
  if (!may_search) {
    shot_.mutable_reruns()->set_skipped(true);
    return 0;
  }
  const uint64_t work = TryOtherStamps(past, place_, is_instant_, shot_);
  if (picture_ && shot_.reruns().has_would_hit_stamp_us()) {
    picture_->AddWouldHit(past,
                          shot_.reruns().would_hit_stamp_us() - shot_.verdict().rewind().used_us());
  }
  return work;
}

v1::InspectedShot OpenShot::Conclude(const Axes& axes) && {
  const Headline headline = HeadlineOf(shot_, findings_, clamp_, axes);
  shot_.set_outcome(headline.outcome);
  shot_.set_reason(headline.reason);
  shot_.set_headline(headline.sentence);
  const Axes mirrored{axes.up, axes.units_per_meter, !axes.is_left_handed};
  const std::string in_mirror = HeadlineOf(shot_, findings_, clamp_, mirrored).sentence;
  if (in_mirror != headline.sentence) shot_.set_mirrored_headline(in_mirror);

  ToWire(findings_.origin, shot_.mutable_origin());
  // What was gathered may be the other attack's.
  if (findings_.is_ambiguous) {
    shot_.clear_hits();
    shot_.clear_damages();
    shot_.clear_dealt();
    return std::move(shot_);
  }
  if (const std::optional<NearMiss>& miss = findings_.near_miss) {
    v1::InspectedShot::NearMiss& out = *shot_.mutable_near_miss();
    out.set_actor_id(miss->actor_id);
    out.set_hitbox(miss->hitbox);
    out.set_gap(miss->clearing.gap);
    ToWire(miss->clearing.on_path, out.mutable_on_path());
    ToWire(miss->clearing.on_hitbox, out.mutable_on_hitbox());
    if (shot_.reruns().has_would_hit_stamp_us()) {
      out.set_would_hit_offset_us(shot_.reruns().would_hit_stamp_us() -
                                  shot_.verdict().rewind().used_us());
    }
  }
  if (picture_) std::move(*picture_).WriteTo(shot_);
  return std::move(shot_);
}

}  // namespace hindsight
