// The C API: players' commands and queries.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {
namespace {

constexpr uint64_t kTimeFlags =
    HINDSIGHT_HAS_CLIENT_TIME | HINDSIGHT_HAS_LATENCY | HINDSIGHT_HAS_DRAWN_BETWEEN;
// Far more than the service takes. It keeps a garbage count from being used as a length.
constexpr size_t kMaxIgnoreCount = 1 << 20;

// From a hindsight_command or a hindsight_query.
v1::Command TimedCommand(const auto& given) {
  v1::Command command;
  command.set_id(given.id);
  command.set_actor_id(given.actor_id);
  if (HasFlag(given.flags, HINDSIGHT_HAS_CLIENT_TIME)) {
    command.set_client_time_us(given.client_time_us);
  }
  if (HasFlag(given.flags, HINDSIGHT_HAS_LATENCY)) {
    command.mutable_latency()->set_rtt_us(given.rtt_us);
    command.mutable_latency()->set_interp_delay_us(given.interp_delay_us);
  }
  if (HasFlag(given.flags, HINDSIGHT_HAS_DRAWN_BETWEEN)) {
    command.mutable_drawn_between()->set_from_us(given.drawn_from_us);
    command.mutable_drawn_between()->set_to_us(given.drawn_to_us);
  }
  return command;
}

absl::Status CheckCommand(const hindsight_command& given) {
  const uint64_t flags = given.flags;
  RETURN_IF_ERROR(CheckFlags(flags, kTimeFlags | HINDSIGHT_HAS_ORIGIN | HINDSIGHT_HAS_DAMAGE_SCALE |
                                        HINDSIGHT_TRIGGER_HELD | HINDSIGHT_HAS_HALF_ANGLE |
                                        HINDSIGHT_HAS_SPEED_SCALE | HINDSIGHT_HAS_SWEEP_FROM |
                                        HINDSIGHT_HAS_TEAM | HINDSIGHT_BY_TAG));
  if (given.reserved != 0) return absl::InvalidArgumentError("reserved must be 0");
  if (given.ignore_count > (given.ignore_actors != nullptr ? kMaxIgnoreCount : 0)) {
    return absl::InvalidArgumentError("ignore_actors is null, or ignore_count is absurd");
  }
  RETURN_IF_ERROR(NeedsFlag(given.half_angle_degrees != 0, flags, HINDSIGHT_HAS_HALF_ANGLE,
                            "half_angle_degrees needs HINDSIGHT_HAS_HALF_ANGLE"));
  RETURN_IF_ERROR(NeedsFlag(given.speed_scale != 0, flags, HINDSIGHT_HAS_SPEED_SCALE,
                            "speed_scale needs HINDSIGHT_HAS_SPEED_SCALE"));
  RETURN_IF_ERROR(NeedsFlag(given.sweep_from_us != 0, flags, HINDSIGHT_HAS_SWEEP_FROM,
                            "sweep_from_us needs HINDSIGHT_HAS_SWEEP_FROM"));
  return NeedsFlag(given.team != 0, flags, HINDSIGHT_HAS_TEAM, "team needs HINDSIGHT_HAS_TEAM");
}

bool HasDirection(const hindsight_command& given) {
  return given.direction.x != 0 || given.direction.y != 0 || given.direction.z != 0;
}

void FillFire(const hindsight_command& given, v1::Fire& fire) {
  fire.set_weapon(OrEmpty(given.name));
  // A shot with pellets needs none.
  if (HasDirection(given)) FromC(given.direction, fire.mutable_direction());
  if (HasFlag(given.flags, HINDSIGHT_HAS_ORIGIN)) FromC(given.origin, fire.mutable_origin());
  if (HasFlag(given.flags, HINDSIGHT_HAS_DAMAGE_SCALE)) fire.set_damage_scale(given.damage_scale);
  if (HasFlag(given.flags, HINDSIGHT_HAS_SPEED_SCALE)) fire.set_speed_scale(given.speed_scale);
  if (HasFlag(given.flags, HINDSIGHT_HAS_HALF_ANGLE)) {
    fire.set_half_angle_degrees(given.half_angle_degrees);
  }
  fire.set_trigger_held(HasFlag(given.flags, HINDSIGHT_TRIGGER_HELD));
  fire.set_target_id(given.target_id);
  fire.mutable_ignore_actors()->Add(given.ignore_actors, given.ignore_actors + given.ignore_count);
}

void FillActivate(const hindsight_command& given, v1::Activate& activate) {
  if (HasFlag(given.flags, HINDSIGHT_BY_TAG)) {
    activate.set_tag(OrEmpty(given.name));
  } else {
    activate.set_action(OrEmpty(given.name));
  }
  activate.set_weapon(OrEmpty(given.weapon));
  if (HasDirection(given)) FromC(given.direction, activate.mutable_direction());
}

void FillSweep(const hindsight_command& given, v1::Sweep& sweep) {
  sweep.set_weapon(OrEmpty(given.name));
  sweep.set_swing_id(given.swing_id);
  if (HasFlag(given.flags, HINDSIGHT_HAS_SWEEP_FROM)) sweep.set_from_us(given.sweep_from_us);
  if (HasFlag(given.flags, HINDSIGHT_HAS_DAMAGE_SCALE)) sweep.set_damage_scale(given.damage_scale);
}

void FillControl(const hindsight_command& given, v1::ControlProjectiles::Operation operation,
                 v1::ControlProjectiles& control) {
  control.set_operation(operation);
  control.set_id(given.projectile_id);
  control.set_weapon(OrEmpty(given.name));
  if (HasDirection(given)) FromC(given.direction, control.mutable_direction());
  if (HasFlag(given.flags, HINDSIGHT_HAS_SPEED_SCALE)) control.set_speed_scale(given.speed_scale);
  control.set_target_id(given.target_id);
  control.set_take_over(given.take_over != 0);
}

absl::Status FillKind(const hindsight_command& given, v1::Command& command) {
  const char* name = OrEmpty(given.name);
  switch (given.kind) {
    case HINDSIGHT_FIRE:
      FillFire(given, *command.mutable_fire());
      break;
    case HINDSIGHT_RELOAD:
      command.mutable_reload()->set_weapon(name);
      break;
    case HINDSIGHT_EQUIP:
      command.mutable_equip()->set_weapon(name);
      break;
    case HINDSIGHT_USE_ITEM:
      command.mutable_use_item()->set_item(name);
      break;
    case HINDSIGHT_ACTIVATE:
      FillActivate(given, *command.mutable_activate());
      break;
    case HINDSIGHT_STOP:
      command.mutable_stop()->set_action(name);
      break;
    case HINDSIGHT_EXPLODE:
      command.mutable_explode()->set_weapon(name);
      FromC(given.origin, command.mutable_explode()->mutable_center());
      if (HasFlag(given.flags, HINDSIGHT_HAS_TEAM)) command.mutable_explode()->set_team(given.team);
      break;
    case HINDSIGHT_SWEEP:
      FillSweep(given, *command.mutable_sweep());
      break;
    case HINDSIGHT_DETONATE:
      FillControl(given, v1::ControlProjectiles::OPERATION_DETONATE,
                  *command.mutable_control_projectiles());
      break;
    case HINDSIGHT_REDIRECT:
      FillControl(given, v1::ControlProjectiles::OPERATION_REDIRECT,
                  *command.mutable_control_projectiles());
      break;
    case HINDSIGHT_REMOVE:
      FillControl(given, v1::ControlProjectiles::OPERATION_REMOVE,
                  *command.mutable_control_projectiles());
      break;
    default:
      return absl::InvalidArgumentError("the command's kind is not one that this release knows");
  }
  return absl::OkStatus();
}

absl::Status FillQuery(const hindsight_query& given, v1::Query& query) {
  switch (given.kind) {
    case HINDSIGHT_QUERY_RAY:
      FromC(given.origin, query.mutable_ray()->mutable_origin());
      FromC(given.direction, query.mutable_ray()->mutable_direction());
      query.mutable_ray()->set_range(given.range);
      break;
    case HINDSIGHT_QUERY_OVERLAP:
      FromC(given.origin, query.mutable_overlap()->mutable_center());
      query.mutable_overlap()->set_radius(given.range);
      break;
    case HINDSIGHT_QUERY_LINE_OF_SIGHT:
      FromC(given.origin, query.mutable_line_of_sight()->mutable_from());
      FromC(given.to, query.mutable_line_of_sight()->mutable_to());
      break;
    case HINDSIGHT_QUERY_NEAREST_HOSTILE:
      query.mutable_nearest_hostile()->set_range(given.range);
      query.mutable_nearest_hostile()->set_in_sight(given.in_sight != 0);
      break;
    case HINDSIGHT_QUERY_HITBOXES:
      query.mutable_hitboxes()->set_actor_id(given.target_id);
      break;
    default:
      return absl::InvalidArgumentError("the query's kind is not one that this release knows");
  }
  return absl::OkStatus();
}

}  // namespace

extern "C" {

int32_t hindsight_add_command(hindsight_match* match, const hindsight_command* command,
                              size_t struct_size) {
  return Guard({match, command}, [&] {
    ASSIGN_OR_RETURN(const hindsight_command given, ReadStruct(command, struct_size));
    RETURN_IF_ERROR(CheckCommand(given));
    v1::Command out = TimedCommand(given);
    RETURN_IF_ERROR(FillKind(given, out));
    match->frame.add_commands()->Swap(&out);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_pellet(hindsight_match* match, const hindsight_pellet* pellet,
                             size_t struct_size) {
  return Guard({match, pellet}, [&] {
    ASSIGN_OR_RETURN(const hindsight_pellet given, ReadStruct(pellet, struct_size));
    RETURN_IF_ERROR(CheckFlags(given.flags, HINDSIGHT_HAS_BLOCKED_AT));
    RETURN_IF_ERROR(NeedsFlag(given.blocked_at != 0, given.flags, HINDSIGHT_HAS_BLOCKED_AT,
                              "blocked_at needs HINDSIGHT_HAS_BLOCKED_AT"));
    auto& commands = *match->frame.mutable_commands();
    if (commands.empty() || !commands.rbegin()->has_fire()) {
      return absl::FailedPreconditionError("a pellet must follow a HINDSIGHT_FIRE");
    }
    v1::Fire::Pellet& out = *commands.rbegin()->mutable_fire()->add_pellets();
    FromC(given.direction, out.mutable_direction());
    if (HasFlag(given.flags, HINDSIGHT_HAS_BLOCKED_AT)) out.set_blocked_at(given.blocked_at);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_query(hindsight_match* match, const hindsight_query* query,
                            size_t struct_size) {
  return Guard({match, query}, [&] {
    ASSIGN_OR_RETURN(const hindsight_query given, ReadStruct(query, struct_size));
    RETURN_IF_ERROR(CheckFlags(given.flags, kTimeFlags));
    v1::Command out = TimedCommand(given);
    RETURN_IF_ERROR(FillQuery(given, *out.mutable_query()));
    match->frame.add_commands()->Swap(&out);
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
