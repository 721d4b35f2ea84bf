#include "tools/inspector/picture.h"

#include "service/engine/rules/wire.h"
#include "tools/report/little_endian.h"

namespace hindsight {
namespace {

// These keep one shot's picture small, whatever it did.
constexpr size_t kMaxPoints = 2048;
constexpr size_t kMaxFigures = 24;
constexpr size_t kMaxSpheres = 32;
constexpr int64_t kBladeIntervalUs = 15'000;

constexpr double kStraightEnoughMeters = 0.001;
constexpr double kAreasAroundMeters = 10;

v1::InspectedShot::Moment MomentOf(const Actor& actor, const Rules& rules, const PosedBody& pose,
                                   int64_t time_us) {
  constexpr double kLargest = INT16_MAX;
  v1::InspectedShot::Moment moment;
  moment.set_time_us(time_us);
  if (pose.scale() != 1) moment.set_scale(pose.scale());
  for (uint32_t index = 0; index < pose.hitbox_count(); ++index) {
    if (pose.Hides(index)) moment.add_hidden(index);
  }
  std::vector<Transform> bones;
  double farthest = kStraightEnoughMeters * rules.units_per_meter;
  for (int32_t bone = 0; bone < ArchetypeOf(rules, actor).rig->bones.size(); ++bone) {
    bones.push_back(pose.BoneInRoot(bone));
    farthest = std::max(farthest, MaxAbs(bones.back().position));
  }
  std::string& bytes = *moment.mutable_bones();
  const auto& [root, turn] = pose.root();
  AppendNumbers<double>({root.x, root.y, root.z}, bytes);
  AppendNumbers<float>({turn.x, turn.y, turn.z, turn.w, farthest / kLargest}, bytes);
  for (const auto& [position, rotation] : bones) {
    const Vec3 share = position / farthest;
    for (const double value :
         {share.x, share.y, share.z, rotation.x, rotation.y, rotation.z, rotation.w}) {
      AppendNumbers<int16_t>({std::lround(std::clamp(value, -1.0, 1.0) * kLargest)}, bytes);
    }
  }
  return moment;
}

// Nothing for an actor with no body.
std::optional<v1::InspectedShot::Body> BodyOf(const Scene& scene, const Actor& actor,
                                              int64_t time_us) {
  const auto& rigs = scene.rules().rigs.rows;
  const auto rig = std::find(rigs.begin(), rigs.end(), ArchetypeOf(scene.rules(), actor).rig);
  if (rig == rigs.end()) return std::nullopt;
  v1::InspectedShot::Body body;
  body.set_actor_id(actor.id);
  body.set_rig(rig - rigs.begin());
  body.set_archetype(scene.rules().archetypes.names[actor.archetype]);
  if (const Actor* carrier = scene.CarrierOf(actor, time_us)) body.set_carrier_id(carrier->id);
  return body;
}

v1::Cause CauseOf(Trace::Kind kind) {
  if (kind == Trace::Kind::kRay) return v1::CAUSE_HITSCAN;
  return kind == Trace::Kind::kFlightStep ? v1::CAUSE_PROJECTILE : v1::CAUSE_MELEE;
}

}  // namespace

const Actor* LifeRef::In(const Scene& scene) const {
  const std::span<const Actor> lives = scene.actors().all();
  return slot < lives.size() && lives[slot].serial == serial ? &lives[slot] : nullptr;
}

void Picture::AddTrace(const Trace& trace) {
  if (point_count_ >= kMaxPoints) return;
  Stroke& stroke = strokes_[{trace.projectile_id, trace.pellet}];
  std::vector<Vec3>& points = stroke.points;
  const size_t size_before = points.size();
  stroke.cause = CauseOf(trace.kind);
  if (stroke.cause == v1::CAUSE_MELEE) {
    if (std::abs(trace.view.seen_us() - last_blade_us_) < kBladeIntervalUs) return;
    last_blade_us_ = trace.view.seen_us();
    points.push_back(trace.from);
  } else if (points.empty()) {
    points.push_back(trace.from);
  } else {
    const Vec3 on_chord = NearestOnSegment(points[points.size() - 2], trace.to, points.back());
    const double meters =
        Distance(on_chord, points.back()) / trace.view.scene().rules().units_per_meter;
    if (meters < kStraightEnoughMeters) points.pop_back();
  }
  points.push_back(trace.to);
  point_count_ += points.size() - size_before;
}

void Picture::AddBlast(const Vec3& center, double radius) {
  if (spheres_.size() >= kMaxSpheres) return;
  ToWire(center, spheres_.emplace_back().mutable_center());
  spheres_.back().set_radius(radius);
}

void Picture::AddArea(const Rules& rules, const AreaState& area) {
  if (spheres_.size() >= kMaxSpheres || !area_ids_.insert(area.id).second) return;
  AddBlast(area.center, rules.areas[area.area].radius);
  spheres_.back().set_area(rules.areas.names[area.area]);
}

void Picture::PoseShooter(const View& view, const Actor& shooter) {
  const Scene& scene = view.scene();
  const int64_t time_us = view.viewpoint().own_us;
  const std::optional<PosedBody> pose = scene.PoseAt(shooter, time_us);
  std::optional<Body> body = BodyOf(scene, shooter, time_us);
  if (!pose || !body) return;
  body->set_role(Body::ROLE_SHOOTER);
  *body->add_moments() = MomentOf(shooter, scene.rules(), *pose, time_us);
  shooter_ = Figure{LifeRef::Of(scene, scene.actors().SlotOf(shooter)), *std::move(body)};
}

void Picture::AddFigure(const Scene& scene, const LifeRef& life, Body::Role role) {
  const auto is_this = [&](const Figure& figure) { return figure.life.serial == life.serial; };
  const Actor* actor = life.In(scene);
  if (actor == nullptr || figures_.size() >= kMaxFigures || (shooter_ && is_this(*shooter_)) ||
      std::ranges::any_of(figures_, is_this)) {
    return;
  }
  std::optional<Body> body = BodyOf(scene, *actor, viewpoint_.seen_us);
  if (!body) return;
  body->set_role(role);
  figures_.push_back({life, *std::move(body)});
}

void Picture::AddCarriersAndRiders(const Scene& scene) {
  std::set<uint32_t> carrier_ids;
  const auto add_carrier = [&](uint32_t id) {
    const Actor* carrier = scene.actors().Find(id);
    if (carrier == nullptr) return;
    carrier_ids.insert(id);
    AddFigure(scene, LifeRef::Of(scene, scene.actors().SlotOf(*carrier)), Body::ROLE_CARRIER);
  };
  if (shooter_) add_carrier(shooter_->body.carrier_id());
  // The list grows as it goes, since a carrier may ride another.
  for (size_t next = 0; next < figures_.size();) {
    const Actor* actor = figures_[next].life.In(scene);
    if (actor->is_carrier) carrier_ids.insert(actor->id);
    add_carrier(figures_[next].body.carrier_id());
    ++next;
  }
  if (carrier_ids.empty()) return;
  for (const Actor& actor : scene.actors().all()) {
    if (actor.is_free() || actor.gone_us < viewpoint_.seen_us) continue;
    const Actor* carrier = scene.CarrierOf(actor, viewpoint_.seen_us);
    if (carrier == nullptr || !carrier_ids.contains(carrier->id)) continue;
    AddFigure(scene, LifeRef::Of(scene, scene.actors().SlotOf(actor)), Body::ROLE_BYSTANDER);
  }
}

void Picture::AddMoments(const Scene& scene, int64_t time_us) {
  const bool is_seen = time_us == viewpoint_.seen_us;
  const View view(scene, is_seen ? viewpoint_ : Viewpoint{time_us, viewpoint_.own_us}, frames_);
  for (auto& [life, body] : figures_) {
    const Actor* actor = life.In(scene);
    const auto is_then = [&](const auto& moment) { return moment.time_us() == time_us; };
    if (actor == nullptr || (!is_seen && time_us > actor->gone_us) ||
        (!is_seen && body.role() == Body::ROLE_BYSTANDER) ||
        std::ranges::any_of(body.moments(), is_then)) {
      continue;
    }
    if (const std::optional<PosedBody> pose = view.PoseOf(*actor)) {
      *body.add_moments() = MomentOf(*actor, scene.rules(), *pose, time_us);
    }
  }
}

void Picture::AddAreasAround(const Scene& scene) {
  const double around = kAreasAroundMeters * scene.rules().units_per_meter;
  for (const AreaState& area : scene.areas()) {
    if (viewpoint_.seen_us < area.start_us || viewpoint_.seen_us > area.ends_us) continue;
    const auto is_near = [&](const auto& entry) {
      const std::vector<Vec3>& points = entry.second.points;
      const Vec3 nearest = NearestOnSegment(points.front(), points.back(), area.center);
      return Distance(nearest, area.center) < around + scene.rules().areas[area.area].radius;
    };
    if (std::ranges::any_of(strokes_, is_near)) AddArea(scene.rules(), area);
  }
}

void Picture::Take(const Match& match, RecentPast& past, const View& view,
                   const Subjects& subjects) {
  const Scene& scene = match.scene();
  const MatchClock clock = match.clock();
  viewpoint_ = view.viewpoint();
  frames_.assign(view.frames().begin(), view.frames().end());
  server_us_ = clock.now_us;
  figures_.clear();
  for (const LifeRef& life : subjects.targets) AddFigure(scene, life, Body::ROLE_UNSPECIFIED);
  for (const LifeRef& life : subjects.bystanders) AddFigure(scene, life, Body::ROLE_BYSTANDER);
  AddCarriersAndRiders(scene);
  AddAreasAround(scene);

  std::set<int64_t> times = {view.seen_us(), server_us_};
  int64_t oldest_us = server_us_ - match.rules().fairness.longest_rewind_us();
  if (subjects.asked_shift_us < 0) {
    asked_us_ = view.seen_us() + subjects.asked_shift_us;
    times.insert(*asked_us_);
    oldest_us = std::clamp(*asked_us_, oldest_us - RecentPast::kLookbackUs, oldest_us);
  }
  for (int step = 0; step < slider_steps_; ++step) {
    times.insert(oldest_us + (server_us_ - oldest_us) * step / slider_steps_);
  }
  for (const int64_t time_us : times) {
    const bool is_at_hand = time_us > clock.horizon_us || time_us == view.seen_us();
    const Match* then = is_at_hand ? &match : past.Remembering(time_us);
    if (then != nullptr) AddMoments(then->scene(), time_us);
  }
}

void Picture::AddWouldHit(RecentPast& past, int64_t shift_us) {
  const int64_t time_us = viewpoint_.seen_us + shift_us;
  const Match* then = past.Remembering(time_us);
  if (then == nullptr) return;
  would_hit_us_ = time_us;
  AddMoments(then->scene(), time_us);
}

void Picture::WriteTo(v1::InspectedShot& shot) && {
  shot.set_seen_us(viewpoint_.seen_us);
  shot.set_server_us(server_us_);
  if (asked_us_) shot.set_asked_us(*asked_us_);
  if (would_hit_us_) shot.set_would_hit_us(*would_hit_us_);
  for (Figure& figure : figures_) {
    auto& moments = *figure.body.mutable_moments();
    std::sort(moments.pointer_begin(), moments.pointer_end(),
              [](const auto* a, const auto* b) { return a->time_us() < b->time_us(); });
    if (!moments.empty()) *shot.add_bodies() = std::move(figure.body);
  }
  if (shooter_) *shot.add_bodies() = std::move(shooter_->body);
  for (const auto& [key, stroke] : strokes_) {
    v1::InspectedShot::Path& path = *shot.add_paths();
    path.set_cause(stroke.cause);
    for (const Vec3& point : stroke.points) {
      AppendPoint(point - FromWire(shot.origin()), *path.mutable_points());
    }
  }
  shot.mutable_spheres()->Add(spheres_.begin(), spheres_.end());
}

}  // namespace hindsight
