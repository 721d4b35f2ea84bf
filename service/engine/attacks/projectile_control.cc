#include "service/engine/attacks/projectile_control.h"

#include "service/engine/attacks/flight.h"
#include "service/engine/attacks/resting.h"
#include "service/engine/effects/leave_areas.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

using Control = v1::ControlProjectiles;

std::optional<Refusal> CheckWellFormed(const Control& control) {
  if (control.operation() == Control::OPERATION_UNSPECIFIED ||
      !Control::Operation_IsValid(control.operation())) {
    return Refuse(v1::OUTCOME_MALFORMED,
                  "it has no operation, or one that this release does not know");
  }
  if (control.operation() != Control::OPERATION_REDIRECT) return std::nullopt;
  if (control.has_direction() || control.target_id() == 0) {
    RETURN_IF_REFUSED(CheckDirection("direction", control.direction()));
  }
  return CheckAmount("speed_scale", control.speed_scale());
}

// Which projectiles and areas a command is about.
class Selection {
 public:
  Selection(const Rules& rules, const v1::Command& command)
      : control_(command.control_projectiles()),
        owner_id_(command.actor_id()),
        weapon_(rules.items.names.Find(control_.weapon())),
        area_(rules.areas.names.Find(control_.weapon())) {}

  bool names_nothing() const {
    return !control_.weapon().empty() && weapon_ == kNone && area_ == kNone;
  }
  bool Has(const Projectile& projectile) const {
    return Fits(projectile.id, projectile.credit, projectile.weapon == weapon_);
  }
  bool Has(const AreaState& area) const {
    return control_.operation() == Control::OPERATION_REMOVE && !area.is_over &&
           Fits(area.id, area.credit, area.area == area_);
  }

 private:
  bool Fits(uint64_t id, const Credit& credit, bool is_named) const {
    return (control_.id() != 0 ? id == control_.id() : credit.actor_id == owner_id_) &&
           (control_.weapon().empty() || is_named);
  }

  const Control& control_;
  const uint32_t owner_id_;
  const Index weapon_;
  const Index area_;
};

void TakeOver(Request& request, Projectile& projectile) {
  Credit credit = request.credit();
  credit.depth = projectile.credit.depth;
  request.context.projectiles.ChangeOwner(projectile, credit);
  projectile.target_id = 0;
  projectile.drawn_from_us = 0;
  projectile.drawn_to_us = 0;
  projectile.pellet.ignored.clear();
}

// False if it has ended while it caught up.
bool Redirect(Request& request, Projectile& projectile) {
  const Control& control = request.command.control_projectiles();
  const ProjectileRules& kind = KindOf(request.context.rules, projectile);
  if (control.take_over()) TakeOver(request, projectile);
  if (kind.homing && control.target_id() != 0) projectile.target_id = control.target_id();

  Flight flight(request.context, projectile);
  flight.RewindTo(request.rewind.used_us);
  const Vec3 velocity = VelocityAt(projectile, kind, projectile.flown_us);
  const double speed = projectile.resting ? kind.speed : Length(velocity);
  const std::optional<Vec3> direction =
      UnitVector(control.has_direction() ? FromWire(control.direction()) : velocity);
  const bool stays = projectile.resting && !control.has_direction();
  if (!stays && direction && InRange(PositionAt(projectile, kind, projectile.flown_us) / 2)) {
    if (projectile.resting) StartFalling(projectile);
    const double scale = control.has_speed_scale() ? control.speed_scale() : 1;
    Turn(projectile, kind, *direction * std::min(speed * scale, kMaxCoordinate));
    flight.AnnounceArc(FlightCue::KIND_STEER);
  }
  return projectile.flown_us >= request.context.clock.now_us || flight.Advance();
}

// False if it has ended.
bool Operate(Request& request, Projectile& projectile) {
  request.context.budget.Charge(kFlightStepCost);
  switch (request.command.control_projectiles().operation()) {
    case Control::OPERATION_REDIRECT:
      return Redirect(request, projectile);
    case Control::OPERATION_DETONATE:
      Flight(request.context, projectile).SetOff(request.view());
      return false;
    default:
      Flight(request.context, projectile).Vanish();
      return false;
  }
}

}  // namespace

std::optional<Refusal> ControlProjectiles(Request& request) {
  FrameContext& context = request.context;
  const Control& control = request.command.control_projectiles();
  RETURN_IF_REFUSED(CheckWellFormed(control));
  if (control.take_over()) RETURN_IF_REFUSED(request.FindActor());
  const Selection selection(context.rules, request.command);
  if (selection.names_nothing()) {
    return Refusal{v1::OUTCOME_UNKNOWN_WEAPON,
                   NoSuch("weapon or area", control.weapon(), context.rules.items.names)};
  }
  context.budget.Charge(
      ListScanCost(context.projectiles.all().size() + context.areas.all().size()));
  const auto is_selected = [&](const auto& one) { return selection.Has(one); };
  if (std::ranges::none_of(context.projectiles.all(), is_selected) &&
      std::ranges::none_of(context.areas.all(), is_selected)) {
    const char* const hint =
        context.areas.all().empty() ? "" : "; an area takes only REMOVE, and goes by its own name";
    if (control.id() != 0) {
      return Refuse(v1::OUTCOME_UNKNOWN_PROJECTILE, "no live projectile has the id ", control.id(),
                    hint);
    }
    return Refuse(v1::OUTCOME_UNKNOWN_PROJECTILE, "actor ", request.command.actor_id(),
                  " has no such projectile", hint);
  }

  request.Rewind(nullptr, false);
  for (AreaState& area : context.areas.all()) {
    if (selection.Has(area)) EndArea(context, area, context.event_us);
  }
  context.projectiles.AdvanceFrom(0, [&](Projectile& projectile) {
    return !selection.Has(projectile) || Operate(request, projectile);
  });
  return std::nullopt;
}

}  // namespace hindsight
