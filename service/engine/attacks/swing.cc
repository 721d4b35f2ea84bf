#include "service/engine/attacks/swing.h"

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

constexpr int64_t kArcStepUs = 10'000;

// A body's move over one stretch, read at times that need not be whole microseconds.
struct Motion {
  const Body& body;
  const Stretch& stretch;
  // The stretch's own time at the start of what is being swept.
  int64_t start_us;

  double BlendPerUs() const { return stretch.BlendAt(stretch.begin_us + 1); }
  PosedBody After(double elapsed_us) const {
    return {body, stretch, std::min(stretch.BlendAt(start_us) + BlendPerUs() * elapsed_us, 1.0)};
  }
};

class Sweeper {
 public:
  Sweeper(World& world, const Swing& swing, std::span<const uint64_t> victims)
      : world_(world),
        swing_(swing),
        victims_(victims),
        attacker_(*world.Find(swing.credit)),
        melee_(std::get<MeleeRules>(world.rules.weapon(swing.weapon).delivery)),
        bone_(world.ArchetypeOf(attacker_).rig->bones.Find(melee_.bone)),
        filter_(FilterFor(world.rules, swing.credit, {})) {}

  BladeContacts Run() {
    if (bone_ != kNone) {
      world_.history.track(world_.SlotOf(attacker_))
          .ForEachStretch(swing_.from_us, swing_.to_us,
                          [&](const Stretch& stretch, int64_t from_us, int64_t to_us) {
                            SweepBlade(stretch, from_us, to_us);
                          });
    } else {
      const int64_t to_grid_us =
          ((swing_.grid_us - swing_.from_us) % kArcStepUs + kArcStepUs) % kArcStepUs;
      for (int64_t time_us = swing_.from_us + to_grid_us;
           time_us <= swing_.to_us && world_.Spend(1); time_us += kArcStepUs) {
        TestArc(time_us);
      }
    }
    std::sort(contacts_.begin(), contacts_.end(),
              [&](const BladeContact& a, const BladeContact& b) {
                return std::pair(a.time_us, TieOrder(world_.state.actors[a.slot])) <
                       std::pair(b.time_us, TieOrder(world_.state.actors[b.slot]));
              });
    return std::move(contacts_);
  }

 private:
  bool IsOpen(Slot slot, int64_t time_us) const {
    const Actor& target = world_.state.actors[slot];
    return filter_.Admits(target, time_us - swing_.lag_us) &&
           std::find(victims_.begin(), victims_.end(), target.serial) == victims_.end() &&
           std::none_of(contacts_.begin(), contacts_.end(),
                        [&](const BladeContact& contact) { return contact.slot == slot; });
  }

  // False if a wall is in the way.
  bool Meet(int64_t time_us, Slot slot, const NearestPart& part, const Vec3& from,
            const PosedBody& attacker, const PosedBody& target) {
    const Vec3 eye = world_.EyeOf(attacker_, attacker);
    if (!InSight(world_, eye, part.point, time_us - swing_.lag_us, {.source_id = attacker_.id},
                 &world_.state.actors[slot])) {
      return false;
    }
    const Vec3 direction = UnitVector(target.root().position - attacker.root().position)
                               .value_or(world_.FacingOf(attacker_, attacker));
    contacts_.push_back({time_us, slot, part.part, part.point,
                         UnitVector(from - part.point).value_or(-direction), direction, eye});
    return true;
  }

  void Observe(const Vec3& from, const Vec3& to, int64_t time_us) const {
    if (world_.observer == nullptr) return;
    world_.observer->OnTrace(
        {swing_.credit, v1::CAUSE_MELEE, 0, from, to, time_us - swing_.lag_us});
  }

  void TestArc(int64_t time_us) {
    const std::optional<PosedBody> attacker = world_.PoseAt(attacker_, time_us);
    if (!attacker) return;
    const Vec3 eye = world_.EyeOf(attacker_, *attacker);
    const Vec3 aim = swing_.aim != Vec3{} ? swing_.aim : world_.FacingOf(attacker_, *attacker);
    Observe(eye, eye + aim * melee_.reach, time_us);
    const int64_t seen_us = time_us - swing_.lag_us;
    for (const Slot slot : LivesNear(world_, eye, eye, melee_.reach, seen_us, seen_us)) {
      if (!IsOpen(slot, time_us)) continue;
      const auto target = world_.PoseAt(world_.state.actors[slot], seen_us);
      const auto part = target ? NearestWithin(world_, *target, eye, melee_.reach) : std::nullopt;
      if (target && part && IsWithinArc(world_.rules, melee_.arc, aim, part->point - eye)) {
        Meet(time_us, slot, *part, eye, *attacker, *target);
      }
    }
  }

  Capsule BladeOf(const PosedBody& attacker) const {
    const Transform bone = attacker.BoneInWorld(bone_);
    return {bone.ToParent(melee_.blade.a), bone.ToParent(melee_.blade.b), melee_.blade.radius};
  }

  void SweepBlade(const Stretch& stretch, int64_t from_us, int64_t to_us) {
    const Body& body = world_.ArchetypeOf(attacker_).rig->body;
    const PosedBody first(body, stretch, stretch.BlendAt(from_us));
    const PosedBody last(body, stretch, stretch.BlendAt(to_us));
    Observe(BladeOf(last).a, BladeOf(last).b, to_us);
    const double reach = first.reach() + Reach(melee_.blade);
    for (const Slot slot : LivesNear(world_, first.root().position, last.root().position, reach,
                                     from_us - swing_.lag_us, to_us - swing_.lag_us)) {
      const Track& track = world_.history.track(slot);
      track.ForEachStretch(from_us - swing_.lag_us, to_us - swing_.lag_us,
                           [&](const Stretch& theirs, int64_t begin_us, int64_t end_us) {
                             Close(slot, {body, stretch, begin_us + swing_.lag_us},
                                   {track.body(), theirs, begin_us}, end_us - begin_us, reach);
                           });
    }
  }

  // Each step is no longer than the two could need to close the gap between them, so no swing is
  // too fast and no target too thin.
  void Close(Slot slot, const Motion& attacker, const Motion& target, int64_t duration_us,
             double reach) {
    const auto end_us = static_cast<double>(duration_us);
    const auto apart = [&](double elapsed_us) {
      return attacker.After(elapsed_us).root().position - target.After(elapsed_us).root().position;
    };
    if (!IsOpen(slot, attacker.start_us) ||
        Length(NearestOnSegment(apart(0), apart(end_us), Vec3{})) >
            reach + target.After(0).reach()) {
      return;
    }
    double target_rate = 0;
    for (const BodyPart& part : target.body.parts()) {
      target_rate = std::max(target_rate,
                             PeakTravelRate(target.stretch, part.bone, target.body.part_reach()));
    }
    const double speed_per_us =
        PeakTravelRate(attacker.stretch, bone_, Reach(melee_.blade)) * attacker.BlendPerUs() +
        target_rate * target.BlendPerUs();
    for (double elapsed_us = 0; world_.Spend(1 + target.body.parts().size() / 2);) {
      const int64_t time_us = attacker.start_us + static_cast<int64_t>(elapsed_us);
      const std::optional<double> gap =
          Touch(slot, time_us, attacker.After(elapsed_us), target.After(elapsed_us));
      if (!gap || elapsed_us >= end_us || speed_per_us == 0) return;
      elapsed_us =
          std::min(elapsed_us + std::max(*gap, melee_.blade.radius / 4) / speed_per_us, end_us);
    }
  }

  // The gap between the blade and the body, or nothing if there is no more to look for.
  std::optional<double> Touch(Slot slot, int64_t time_us, const PosedBody& attacker,
                              const PosedBody& target) {
    if (!IsOpen(slot, time_us)) return std::nullopt;
    const Capsule blade = BladeOf(attacker);
    const auto rank = [&](const NearestPart& part) {
      return std::pair(-int64_t{target.body().parts()[part.part].priority}, part.distance);
    };
    double gap = kMaxFigure;
    std::optional<NearestPart> touched;
    Vec3 touched_from;
    for (uint32_t index = 0; index < target.body().parts().size(); ++index) {
      const Shape shape = target.PartInWorld(index);
      const Vec3 spine = NearestOnSegment(blade.a, blade.b, shape);
      const Vec3 point = NearestPoint(shape, spine);
      const NearestPart part{index, point, Distance(spine, point) - blade.radius};
      gap = std::min(gap, part.distance);
      if (part.distance > 0 || (touched && rank(*touched) <= rank(part))) continue;
      touched = part;
      touched_from = spine;
    }
    if (!touched || !Meet(time_us, slot, *touched, touched_from, attacker, target)) return gap;
    Observe(blade.a, blade.b, time_us);
    return std::nullopt;
  }

  World& world_;
  const Swing& swing_;
  std::span<const uint64_t> victims_;
  const Actor& attacker_;
  const MeleeRules& melee_;
  const Index bone_;
  const TargetFilter filter_;
  BladeContacts contacts_;
};

}  // namespace

BladeContacts FindContacts(World& world, const Swing& swing, std::span<const uint64_t> victims) {
  return Sweeper(world, swing, victims).Run();
}

}  // namespace hindsight
