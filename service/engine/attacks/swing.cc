#include "service/engine/attacks/swing.h"

#include "service/engine/attacks/blade_sweep.h"
#include "service/engine/attacks/sight.h"

namespace hindsight {
namespace {

constexpr int64_t kArcStepUs = 10'000;
// A rider's blade is swept in pieces this long, in each of which the view's shifts are held. They
// change only as fast as a carrier's speed does.
constexpr int64_t kRiderPieceUs = 1000;

class Sweeper {
 public:
  Sweeper(FrameContext& context, const Swing& swing, std::span<const uint64_t> victims)
      : context_(context),
        swing_(swing),
        victims_(victims),
        attacker_(*context.actors.Find(swing.credit)),
        melee_(std::get<MeleeRules>(context.rules.weapon(swing.weapon).delivery)),
        settings_{
            {ArchetypeOf(context.rules, attacker_).rig->bones.Find(melee_.bone), melee_.blade},
            swing.lag_us,
            context.rules.units_per_meter},
        filter_(context.rules, swing.credit, context.rules.weapon(swing.weapon)) {}

  BladeContacts Run() {
    if (settings_.blade.bone != kNone) {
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
      Observe(Trace::Kind::kBlade, settings_.blade.InWorld(motion.At(time_us)), time_us);
    }
    Observe(Trace::Kind::kBlade, settings_.blade.InWorld(motion.At(to_us)), to_us);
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
    const BladeSweep sweep(settings_, motion, from_us, to_us, context_.budget);
    const int64_t span_us = to_us - from_us;
    for (const Slot slot : view.LivesTouching(sweep.bounds(), span_us)) {
      if (!CanStrike(slot, from_us)) continue;
      const Actor& target = context_.actors[slot];
      const std::optional<Transform> shift = view.ShiftOf(target);
      const auto strike = [&](const BladeTouch& touch) {
        const bool is_added = AddContact(touch.time_us, slot, touch.nearest, touch.on_blade,
                                         touch.attacker, touch.target);
        if (is_added) Observe(Trace::Kind::kBlade, touch.blade, touch.time_us);
        return is_added;
      };
      bool is_struck = false;
      const auto search = [&](const Motion& theirs, int64_t begin_us, int64_t end_us) {
        if (is_struck) return;
        is_struck = sweep.FindTouches({theirs, begin_us, end_us, shift}, target.ended_us, strike);
      };
      context_.scene.ForEachMotion(target, view.seen_us(), view.seen_us() + span_us, search,
                                   swing_.drawn);
    }
  }

  FrameContext& context_;
  const Swing& swing_;
  std::span<const uint64_t> victims_;
  const Actor& attacker_;
  const MeleeRules& melee_;
  const BladeSweep::Settings settings_;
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
