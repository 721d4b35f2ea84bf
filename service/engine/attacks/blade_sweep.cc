// Conservative advancement: each step is no longer than the two could need to close the gap between
// them, so no swing is too fast and no target too thin.
//
// Most bodies are never touched, and bounds in floats show that with no step at all. In a step,
// they leave only the hitboxes that may overlap the blade, or may be the nearest.
#include "service/engine/attacks/blade_sweep.h"

#include "service/base/time.h"

namespace hindsight {
namespace {

// A blade and a body that may close by more than this in one motion have been flung.
constexpr double kFlungMeters = 50;
// After this many steps against one body, the rest of the motion is crossed in as many again.
constexpr int kMaxExactBladeSteps = 4096;
// A span that the bounds do not clear as a whole is halved this often, before any step is taken.
constexpr int kClearanceHalvings = 2;

// By hitbox: the most that it and the blade can near each other in a microsecond.
using ClosingSpeeds = absl::InlinedVector<double, 32>;

// Times need not be whole microseconds.
PosedBody PoseAfter(const Motion& motion, int64_t start_us, double elapsed_us) {
  return motion.AtBlend(std::min(motion.BlendAt(start_us) + motion.BlendPerUs() * elapsed_us, 1.0));
}

}  // namespace

Capsule Blade::InWorld(const PosedBody& holder) const {
  const Transform placement = holder.BoneInWorld(bone);
  const double scale = holder.scale();
  return {placement.ToParent(shape.a * scale), placement.ToParent(shape.b * scale),
          shape.radius * scale};
}

// The blade against one target that is not animated. Times count from the start of its span.
class BladeSweep::Approach {
 public:
  Approach(const BladeSweep& sweep, const SweptBody& target)
      : sweep_(sweep),
        blade_(sweep.settings_.blade),
        target_(target),
        start_us_(target.from_us + sweep.settings_.lag_us),
        end_us_(static_cast<double>(target.to_us - target.from_us)),
        cull_(target.motion.AtBlend(0)),
        peak_speeds_(cull_.PeakSpeeds()) {}

  bool Run(int64_t last_us, OnTouch on_touch) const {
    const size_t hitbox_count = target_.motion.body().hitboxes().size();
    if (hitbox_count == 0 || !sweep_.budget_.Charge(PosedBodyCost(hitbox_count))) return false;
    if (StaysClear(0, end_us_, kClearanceHalvings)) return false;

    const ClosingSpeeds speeds = FindClosingSpeeds();
    std::optional<Gaps> gaps;
    double elapsed_us = 0;
    for (int step = 0; sweep_.budget_.Charge(BladeStepCost(hitbox_count)); ++step) {
      const auto whole_us = static_cast<int64_t>(elapsed_us);
      if (target_.from_us + whole_us > last_us) break;
      const PosedBody attacker = AttackerAfter(elapsed_us);
      const PosedBody target = TargetAfter(elapsed_us);
      const Capsule blade = blade_.InWorld(attacker);
      // Steps are short near a touch, where one set of bounds serves for several.
      if (!gaps || speeds.front() * (elapsed_us - gaps->at_us) > blade.radius) {
        gaps = {cull_.GapsTo(target, blade.a, blade.b), elapsed_us};
      }
      const auto [overlap, clear_us] = Test(blade, target, speeds, *gaps, elapsed_us);
      if (overlap && on_touch({start_us_ + whole_us, attacker, target, blade, overlap->nearest,
                               overlap->on_blade})) {
        return true;
      }
      if (!clear_us || elapsed_us >= end_us_) break;
      const double shortest_us = step < kMaxExactBladeSteps ? 0 : end_us_ / kMaxExactBladeSteps;
      elapsed_us = std::min(elapsed_us + std::max(*clear_us, shortest_us), end_us_);
    }
    return false;
  }

 private:
  struct Overlap {
    NearestHitbox nearest;
    int32_t priority;
    Vec3 on_blade;

    auto rank() const { return std::tuple(-int64_t{priority}, nearest.distance, nearest.hitbox); }
  };
  struct Gaps {
    HitboxFloats least;
    double at_us;
  };
  struct Step {
    std::optional<Overlap> overlap;
    // How many microseconds can be skipped. Nothing if nothing moves.
    std::optional<double> clear_us;
  };

  PosedBody AttackerAfter(double elapsed_us) const {
    return PoseAfter(sweep_.motion_, start_us_, elapsed_us);
  }
  PosedBody TargetAfter(double elapsed_us) const {
    const PosedBody pose = PoseAfter(target_.motion, target_.from_us, elapsed_us);
    return target_.shift ? pose.MovedBy(*target_.shift) : pose;
  }

  // Whether the bounds alone show that the two never touch in that time.
  bool StaysClear(double from_us, double to_us, int halvings_left) const {
    const double half_us = (to_us - from_us) / 2;
    const double middle_us = from_us + half_us;
    const PosedBody target = TargetAfter(middle_us);
    const Capsule blade = blade_.InWorld(AttackerAfter(middle_us));
    const HitboxFloats gaps = cull_.GapsTo(target, blade.a, blade.b);
    const auto is_clear_for = [&](double span_us) {
      return HitboxCull::AreAllClear(gaps, blade.radius + sweep_.speed_ * span_us, peak_speeds_,
                                     target_.motion.BlendPerUs() * span_us);
    };
    if (is_clear_for(half_us)) return true;
    if (halvings_left == 0 || !is_clear_for(half_us / (2 << halvings_left))) return false;
    return StaysClear(from_us, middle_us, halvings_left - 1) &&
           StaysClear(middle_us, to_us, halvings_left - 1);
  }

  // Of any hitbox, for each unit of blend.
  double PeakSpeedOfTarget() const {
    const Body& body = target_.motion.body();
    const auto exact = [&](size_t index) {
      return target_.motion.PeakSpeed(body.hitboxes()[index].bone, body.hitbox_reach());
    };
    const uint32_t likeliest = peak_speeds_.IndexOfGreatest();
    double peak = exact(likeliest);
    for (size_t index = 0; index < body.hitboxes().size(); ++index) {
      if (index != likeliest && peak_speeds_[index] > peak) peak = std::max(peak, exact(index));
    }
    return peak;
  }

  ClosingSpeeds FindClosingSpeeds() const {
    const Motion& attacker = sweep_.motion_;
    const Motion& target = target_.motion;
    const Body& body = target.body();
    const double fastest = sweep_.speed_ + PeakSpeedOfTarget() * target.BlendPerUs();
    const bool is_flung = fastest * end_us_ > kFlungMeters * sweep_.settings_.units_per_meter;
    if (!is_flung) return ClosingSpeeds(body.hitboxes().size(), fastest);

    // A hitbox that is flung away must not shorten the others' steps, nor must the travel that both
    // bodies share.
    const Vec3 target_velocity = target_.shift
                                     ? Rotate(target_.shift->rotation, target.RootVelocity())
                                     : target.RootVelocity();
    const double of_blade =
        Distance(attacker.RootVelocity(), target_velocity) / kUsPerSecond +
        attacker.PeakSpeedAboutRoot(blade_.bone, Reach(blade_.shape)) * attacker.BlendPerUs();
    ClosingSpeeds speeds;
    for (const Hitbox& hitbox : body.hitboxes()) {
      const double of_hitbox = target.PeakSpeedAboutRoot(hitbox.bone, body.hitbox_reach());
      speeds.push_back(of_blade + of_hitbox * target.BlendPerUs());
    }
    return speeds;
  }

  Step Test(const Capsule& blade, const PosedBody& target, const ClosingSpeeds& speeds,
            const Gaps& gaps, double elapsed_us) const {
    const double left_us = end_us_ - elapsed_us;
    const double shortest_step = blade.radius / 4;
    // Any step that passes the end is as good as another.
    double clear_us = left_us > 0 ? left_us + 1 : 0;
    bool does_any_move = false;
    std::optional<Overlap> best;
    const auto try_hitbox = [&](uint32_t index) {
      if (target.Hides(index)) return;
      const double speed = speeds[index];
      does_any_move = does_any_move || speed > 0;
      const double least = gaps.least[index] - speed * (elapsed_us - gaps.at_us) - blade.radius;
      if (least > 0 && least > clear_us * speed) return;
      const PosedHitbox hitbox = target.HitboxAt(index);
      const Vec3 on_blade = NearestOnSegment(blade.a, blade.b, hitbox.shape);
      const Vec3 point = NearestPoint(hitbox.shape, on_blade);
      const double distance = Distance(on_blade, point) - blade.radius;
      if (speed > 0) clear_us = std::min(clear_us, std::max(distance, shortest_step) / speed);
      if (distance > 0) return;
      const Overlap overlap{{index, point, distance}, hitbox.priority, on_blade};
      if (!best || overlap.rank() < best->rank()) best = overlap;
    };
    const uint32_t likeliest = gaps.least.IndexOfLeast();
    try_hitbox(likeliest);
    for (uint32_t index = 0; index < speeds.size(); ++index) {
      if (index != likeliest) try_hitbox(index);
    }
    return {best, does_any_move ? std::optional(clear_us) : std::nullopt};
  }

  const BladeSweep& sweep_;
  const Blade& blade_;
  const SweptBody& target_;
  // The attacker's.
  const int64_t start_us_;
  const double end_us_;
  const HitboxCull cull_;
  const HitboxFloats peak_speeds_;
};

BladeSweep::BladeSweep(const Settings& settings, const Motion& motion, int64_t from_us,
                       int64_t to_us, WorkBudget& budget)
    : settings_(settings),
      motion_(motion),
      budget_(budget),
      speed_(motion.PeakSpeed(settings.blade.bone, Reach(settings.blade.shape)) *
             motion.BlendPerUs()) {
  HINDSIGHT_ASSERT(!motion.is_animated() && from_us <= to_us);
  const double half_us = static_cast<double>(to_us - from_us) / 2;
  bounds_ = settings.blade.InWorld(PoseAfter(motion, from_us, half_us));
  bounds_.radius += speed_ * half_us;
}

bool BladeSweep::FindTouches(const SweptBody& target, int64_t last_us, OnTouch on_touch) const {
  const auto to_scene = [&](const Vec3& point) {
    return target.shift ? target.shift->ToLocal(point) : point;
  };
  if (target.from_us > last_us ||
      !target.motion.MayTouch({to_scene(bounds_.a), to_scene(bounds_.b), bounds_.radius})) {
    return false;
  }
  if (!target.motion.is_animated()) return Approach(*this, target).Run(last_us, on_touch);

  const uint64_t posing_cost = PosedBodyCost(target.motion.AtBlend(0).effort());
  bool is_over = false;
  const auto search = [&](const Motion& piece, int64_t from_us, int64_t to_us) {
    const SweptBody swept{piece, from_us, to_us, target.shift};
    is_over = Approach(*this, swept).Run(last_us, on_touch);
  };
  const auto is_wanted = [&](int64_t from_us, int64_t /*to_us*/) {
    return !is_over && from_us <= last_us && budget_.Charge(posing_cost);
  };
  target.motion.ForEachPiece(target.from_us, target.to_us, search, is_wanted);
  return is_over;
}

}  // namespace hindsight
