#include "service/engine/attacks/swing.h"

#include "service/engine/attacks/sight.h"

namespace hindsight {
namespace {

constexpr int64_t kArcStepUs = 10'000;
// A rider's blade is swept in pieces this long, in each of which the view's shifts are held. They
// change only as fast as a carrier's speed does.
constexpr int64_t kRiderPieceUs = 1000;
// A blade and a body that may close by more than this in one motion have been flung.
constexpr double kFlungMeters = 50;
// After this many steps against one body, the rest of the motion is crossed in as many again.
constexpr int kMaxExactBladeSteps = 4096;

// A body's motion, read at times that need not be whole microseconds.
struct SweptBody {
  const Motion& motion;
  // The motion's own time at the start of what is being swept.
  int64_t start_us;
  // As in View.
  std::optional<Transform> shift;

  PosedBody After(double elapsed_us) const {
    const PosedBody pose =
        motion.AtBlend(std::min(motion.BlendAt(start_us) + motion.BlendPerUs() * elapsed_us, 1.0));
    return shift ? pose.MovedBy(*shift) : pose;
  }
  Vec3 RootVelocity() const {
    return shift ? Rotate(shift->rotation, motion.RootVelocity()) : motion.RootVelocity();
  }
};

// By hitbox: the most that it and the blade can near each other in a microsecond.
using ClosingSpeeds = absl::InlinedVector<double, 32>;

class Sweeper {
 public:
  Sweeper(FrameContext& context, const Swing& swing, std::span<const uint64_t> victims)
      : context_(context),
        swing_(swing),
        victims_(victims),
        attacker_(*context.actors.Find(swing.credit)),
        melee_(std::get<MeleeRules>(context.rules.weapon(swing.weapon).delivery)),
        bone_(ArchetypeOf(context.rules, attacker_).rig->bones.Find(melee_.bone)),
        filter_(context.rules, swing.credit, context.rules.weapon(swing.weapon)) {}

  BladeContacts Run() {
    if (bone_ != kNone) {
      context_.scene.ForEachMotion(attacker_, swing_.from_us, swing_.to_us,
                                   [&](const Motion& motion, int64_t from_us, int64_t to_us) {
                                     SweepBlade(motion, from_us, to_us);
                                   });
    } else {
      SweepArc();
    }
    std::sort(contacts_.begin(), contacts_.end(),
              [&](const BladeContact& a, const BladeContact& b) {
                return std::pair(a.time_us, TieOrder(context_.actors[a.slot])) <
                       std::pair(b.time_us, TieOrder(context_.actors[b.slot]));
              });
    return std::move(contacts_);
  }

 private:
  bool CanStrike(Slot slot, int64_t time_us) const {
    const Actor& target = context_.actors[slot];
    return filter_.Admits(target, time_us - swing_.lag_us) &&
           std::find(victims_.begin(), victims_.end(), target.serial) == victims_.end() &&
           std::none_of(contacts_.begin(), contacts_.end(),
                        [&](const BladeContact& contact) { return contact.slot == slot; });
  }

  // False if a wall is in the way.
  bool AddContact(int64_t time_us, Slot slot, const NearestHitbox& nearest, const Vec3& from,
                  const PosedBody& attacker, const PosedBody& target) {
    const Vec3 eye = context_.scene.EyeOf(attacker_, attacker);
    const View view = swing_.ViewAt(context_.scene, time_us);
    const Sight sight(view, context_.budget, {context_.rules, swing_.credit, Passage::kLineOfFire});
    if (!sight.IsClear(eye, nearest.point, &context_.actors[slot])) {
      if (TraceObserver* observer = context_.results.observer()) {
        observer->OnBlockedLine({swing_.credit, slot, nearest.hitbox, eye, nearest.point, view});
      }
      return false;
    }
    const Vec3 direction = UnitVector(target.root().position - attacker.root().position)
                               .value_or(context_.scene.FacingOf(attacker_, attacker));
    contacts_.push_back({time_us, slot, nearest.hitbox, nearest.point,
                         UnitVector(from - nearest.point).value_or(-direction), direction, eye});
    return true;
  }

  void Observe(Trace::Kind kind, const Capsule& shape, int64_t time_us) const {
    TraceObserver* observer = context_.results.observer();
    if (observer == nullptr) return;
    observer->OnTrace({swing_.credit, kind, swing_.weapon, shape.a, shape.b,
                       swing_.ViewAt(context_.scene, time_us), shape.radius});
  }

  void ObserveBlade(const Motion& motion, int64_t from_us, int64_t to_us) const {
    // A blade's tip moves a few centimetres in this time.
    constexpr int64_t kStepUs = 4000;
    if (context_.results.observer() == nullptr) return;
    for (int64_t time_us = from_us + kStepUs; time_us < to_us; time_us += kStepUs) {
      Observe(Trace::Kind::kBlade, BladeOf(motion.At(time_us)), time_us);
    }
    Observe(Trace::Kind::kBlade, BladeOf(motion.At(to_us)), to_us);
  }

  void SweepArc() {
    const int64_t to_grid_us =
        ((swing_.grid_us - swing_.from_us) % kArcStepUs + kArcStepUs) % kArcStepUs;
    for (int64_t time_us = swing_.from_us + to_grid_us; time_us <= swing_.to_us;
         time_us += kArcStepUs) {
      if (!context_.budget.Charge(kArcStepCost)) return;
      TestArc(time_us);
    }
  }

  void TestArc(int64_t time_us) {
    const std::optional<PosedBody> attacker = context_.scene.PoseAt(attacker_, time_us);
    if (!attacker) return;
    const Vec3 eye = context_.scene.EyeOf(attacker_, *attacker);
    const Vec3 aim = swing_.aim.At(context_.scene, attacker_, *attacker, time_us);
    Observe(Trace::Kind::kArc, {eye, eye + aim * melee_.reach}, time_us);
    const View view = swing_.ViewAt(context_.scene, time_us);
    for (const Slot slot : view.LivesNear(eye, eye, melee_.reach)) {
      if (!CanStrike(slot, time_us)) continue;
      const auto target = view.PoseOf(context_.actors[slot]);
      const auto nearest =
          target ? NearestWithin(*target, eye, melee_.reach, context_.budget) : std::nullopt;
      if (target && nearest && melee_.arc.Contains(context_.rules.up, aim, nearest->point - eye)) {
        AddContact(time_us, slot, *nearest, eye, *attacker, *target);
      }
    }
  }

  Capsule BladeOf(const PosedBody& attacker) const {
    const Transform bone = attacker.BoneInWorld(bone_);
    const double scale = attacker.scale();
    return {bone.ToParent(melee_.blade.a * scale), bone.ToParent(melee_.blade.b * scale),
            melee_.blade.radius * scale};
  }

  void SweepBlade(const Motion& motion, int64_t from_us, int64_t to_us) {
    ObserveBlade(motion, from_us, to_us);
    if (!motion.is_animated()) return SweepBlend(motion, from_us, to_us);
    const uint64_t cost = PosedBodyCost(motion.At(to_us).effort());
    motion.ForEachPiece(from_us, to_us, [&](const Motion& piece, int64_t begin_us, int64_t end_us) {
      if (context_.budget.Charge(cost)) SweepBlend(piece, begin_us, end_us);
    });
  }

  void SweepBlend(const Motion& motion, int64_t from_us, int64_t to_us) {
    int64_t begin_us = from_us;
    do {
      const View view = swing_.ViewAt(context_.scene, begin_us);
      const bool has_shifts = !view.frames().empty() && swing_.lag_us > 0;
      if (has_shifts && !context_.budget.Charge(kArcStepCost)) return;
      const int64_t end_us = has_shifts ? std::min(begin_us + kRiderPieceUs, to_us) : to_us;
      SweepPiece(motion, view, begin_us, end_us);
      begin_us = end_us;
    } while (begin_us < to_us);
  }

  void SweepPiece(const Motion& motion, const View& view, int64_t from_us, int64_t to_us) {
    const PosedBody first = motion.At(from_us);
    const PosedBody last = motion.At(to_us);
    const double reach = first.reach() + Reach(melee_.blade) * motion.largest_scale();
    const int64_t span_us = to_us - from_us;
    for (const Slot slot :
         view.LivesNear(first.root().position, last.root().position, reach, span_us)) {
      const Actor& target = context_.actors[slot];
      const std::optional<Transform> shift = view.ShiftOf(target);
      const auto advance = [&](const Motion& theirs, int64_t begin_us, int64_t end_us) {
        AdvanceToContact(slot, {motion, begin_us + swing_.lag_us}, {theirs, begin_us, shift},
                         end_us - begin_us, reach);
      };
      context_.scene.ForEachMotion(target, view.seen_us(), view.seen_us() + span_us, advance,
                                   swing_.drawn);
    }
  }

  // Conservative advancement: each step is no longer than the two could need to close the gap
  // between them, so no swing is too fast and no target too thin.
  void AdvanceToContact(Slot slot, const SweptBody& attacker, const SweptBody& target,
                        int64_t duration_us, double reach) {
    if (!CanStrike(slot, attacker.start_us)) return;
    const auto end_us = static_cast<double>(duration_us);
    const auto apart = [&](double elapsed_us) {
      return attacker.After(elapsed_us).root().position - target.After(elapsed_us).root().position;
    };
    const PosedBody target_at_start = target.After(0);
    const double closest = Length(NearestOnSegment(apart(0), apart(end_us), Vec3{}));
    if (closest > reach + target_at_start.reach()) return;
    if (target.motion.is_animated()) {
      const auto advance = [&](const Motion& piece, int64_t from_us, int64_t to_us) {
        if (!context_.budget.Charge(PosedBodyCost(target_at_start.effort()))) return;
        AdvanceToContact(slot, {attacker.motion, attacker.start_us + (from_us - target.start_us)},
                         {piece, from_us, target.shift}, to_us - from_us, reach);
      };
      return target.motion.ForEachPiece(target.start_us, target.start_us + duration_us, advance);
    }

    const double fastest = FastestClosing(attacker.motion, target.motion);
    const bool is_flung = fastest * end_us > kFlungMeters * context_.rules.units_per_meter;
    const ClosingSpeeds speeds = is_flung ? ClosingSpeedsOf(attacker.motion, target)
                                          : ClosingSpeeds(target_at_start.hitbox_count(), fastest);
    double elapsed_us = 0;
    for (int step = 0; context_.budget.Charge(BladeStepCost(speeds.size())); ++step) {
      const int64_t time_us = attacker.start_us + static_cast<int64_t>(elapsed_us);
      const std::optional<double> clear_us =
          TestBlade(slot, time_us, attacker.After(elapsed_us), target.After(elapsed_us), speeds);
      if (!clear_us || elapsed_us >= end_us) return;
      const double shortest_us = step < kMaxExactBladeSteps ? 0 : end_us / kMaxExactBladeSteps;
      elapsed_us = std::min(elapsed_us + std::max(*clear_us, shortest_us), end_us);
    }
  }

  // Of the blade and any hitbox.
  double FastestClosing(const Motion& attacker, const Motion& target) const {
    double of_target = 0;
    for (const Hitbox& hitbox : target.body().hitboxes()) {
      of_target = std::max(of_target, target.PeakSpeed(hitbox.bone, target.body().hitbox_reach()));
    }
    return attacker.PeakSpeed(bone_, Reach(melee_.blade)) * attacker.BlendPerUs() +
           of_target * target.BlendPerUs();
  }

  // With these, a hitbox that is flung away does not shorten the others' steps, nor does the travel
  // that both bodies share.
  ClosingSpeeds ClosingSpeedsOf(const Motion& attacker, const SweptBody& swept) const {
    const Motion& target = swept.motion;
    const double of_blade =
        Distance(attacker.RootVelocity(), swept.RootVelocity()) / kUsPerSecond +
        attacker.PeakSpeedAboutRoot(bone_, Reach(melee_.blade)) * attacker.BlendPerUs();
    ClosingSpeeds speeds;
    for (const Hitbox& hitbox : target.body().hitboxes()) {
      const double of_hitbox = target.PeakSpeedAboutRoot(hitbox.bone, target.body().hitbox_reach());
      speeds.push_back(of_blade + of_hitbox * target.BlendPerUs());
    }
    return speeds;
  }

  // How many microseconds can be skipped, or nothing if there is no more to look for.
  std::optional<double> TestBlade(Slot slot, int64_t time_us, const PosedBody& attacker,
                                  const PosedBody& target, const ClosingSpeeds& speeds) {
    if (!CanStrike(slot, time_us)) return std::nullopt;
    struct Overlap {
      NearestHitbox nearest;
      int32_t priority;
      Vec3 on_blade;

      auto rank() const { return std::pair(-int64_t{priority}, nearest.distance); }
    };
    const Capsule blade = BladeOf(attacker);
    const double shortest_step = blade.radius / 4;
    std::optional<double> clear_us;
    std::optional<Overlap> best;
    target.ForEachHitbox([&](const PosedHitbox& hitbox) {
      const Vec3 on_blade = NearestOnSegment(blade.a, blade.b, hitbox.shape);
      const Vec3 point = NearestPoint(hitbox.shape, on_blade);
      const double distance = Distance(on_blade, point) - blade.radius;
      if (const double speed = speeds[hitbox.index]; speed > 0) {
        const double to_close_us = std::max(distance, shortest_step) / speed;
        clear_us = std::min(to_close_us, clear_us.value_or(to_close_us));
      }
      if (distance > 0) return;
      const Overlap overlap{{hitbox.index, point, distance}, hitbox.priority, on_blade};
      if (!best || overlap.rank() < best->rank()) best = overlap;
    });
    if (!best) return clear_us;
    const bool is_added =
        AddContact(time_us, slot, best->nearest, best->on_blade, attacker, target);
    if (!is_added) return clear_us;
    Observe(Trace::Kind::kBlade, blade, time_us);
    return std::nullopt;
  }

  FrameContext& context_;
  const Swing& swing_;
  std::span<const uint64_t> victims_;
  const Actor& attacker_;
  const MeleeRules& melee_;
  const Index bone_;
  const TargetFilter filter_;
  BladeContacts contacts_;
};

}  // namespace

Vec3 Aim::At(const Scene& scene, const Actor& actor, const PosedBody& pose, int64_t time_us) const {
  if (direction == Vec3{}) return scene.FacingOf(actor, pose);
  const Actor* carrier = carrier_id != 0 ? scene.actors().Find(carrier_id) : nullptr;
  const std::optional<PosedBody> deck =
      carrier != nullptr ? scene.PoseAt(*carrier, time_us) : std::nullopt;
  if (!deck) return direction;
  return UnitVector(Rotate(deck->root().rotation, in_carrier)).value_or(direction);
}

BladeContacts FindContacts(FrameContext& context, const Swing& swing,
                           std::span<const uint64_t> victims) {
  return Sweeper(context, swing, victims).Run();
}

}  // namespace hindsight
