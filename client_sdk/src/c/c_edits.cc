// The C API: the game server's own commands.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {
namespace {

absl::Status CheckEdit(const hindsight_edit& given) {
  RETURN_IF_ERROR(CheckFlags(given.flags, HINDSIGHT_HAS_ROUNDS | HINDSIGHT_HAS_DURABILITY));
  RETURN_IF_ERROR(NeedsFlag(given.rounds != 0, given.flags, HINDSIGHT_HAS_ROUNDS,
                            "rounds needs HINDSIGHT_HAS_ROUNDS"));
  return NeedsFlag(given.durability != 0, given.flags, HINDSIGHT_HAS_DURABILITY,
                   "durability needs HINDSIGHT_HAS_DURABILITY");
}

void FillItem(const hindsight_edit& given, v1::ItemInstance& item) {
  item.set_item(OrEmpty(given.name));
  if (given.count != 0) item.set_count(given.count);
  if (HasFlag(given.flags, HINDSIGHT_HAS_ROUNDS)) item.set_rounds(given.rounds);
  if (HasFlag(given.flags, HINDSIGHT_HAS_DURABILITY)) item.set_durability(given.durability);
}

absl::Status FillEdit(const hindsight_edit& given, v1::Command& command) {
  const char* name = OrEmpty(given.name);
  switch (given.kind) {
    case HINDSIGHT_GIVE_ITEM:
      FillItem(given, *command.mutable_give_item());
      break;
    case HINDSIGHT_TAKE_ITEM:
      command.mutable_take_item()->set_item(name);
      command.mutable_take_item()->set_count(given.count);
      command.mutable_take_item()->set_to_actor_id(given.other_id);
      break;
    case HINDSIGHT_APPLY_EFFECT:
      command.mutable_apply_effect()->set_effect(name);
      command.mutable_apply_effect()->set_source_id(given.other_id);
      break;
    case HINDSIGHT_REMOVE_EFFECT:
      command.mutable_remove_effects()->set_effect(name);
      break;
    case HINDSIGHT_REMOVE_EFFECTS_BY_TAG:
      command.mutable_remove_effects()->set_tag(name);
      break;
    case HINDSIGHT_ADD_TAG:
      command.mutable_set_tags()->add_add(name);
      break;
    case HINDSIGHT_REMOVE_TAG:
      command.mutable_set_tags()->add_remove(name);
      break;
    case HINDSIGHT_SET_ATTRIBUTES:
      command.mutable_set_attributes();
      if (given.level != 0) command.mutable_set_attributes()->set_level(given.level);
      break;
    case HINDSIGHT_HEAL:
      command.mutable_heal()->set_amount(given.amount);
      command.mutable_heal()->set_vital(name);
      break;
    case HINDSIGHT_DEAL_DAMAGE:
      command.mutable_deal_damage()->set_amount(given.amount);
      command.mutable_deal_damage()->set_damage_type(name);
      command.mutable_deal_damage()->set_source_id(given.other_id);
      break;
    case HINDSIGHT_RESET_ROUND:
      command.mutable_reset_round();
      break;
    case HINDSIGHT_EXPORT_ACTOR:
      command.mutable_export_actor();
      break;
    case HINDSIGHT_GRANT_ACTION:
      command.mutable_set_actions()->add_grant(name);
      break;
    case HINDSIGHT_REVOKE_ACTION:
      command.mutable_set_actions()->add_revoke(name);
      break;
    default:
      return absl::InvalidArgumentError("the edit's kind is not one that this release knows");
  }
  return absl::OkStatus();
}

}  // namespace

extern "C" {

int32_t hindsight_add_edit(hindsight_match* match, const hindsight_edit* edit, size_t struct_size) {
  return Guard({match, edit}, [&] {
    ASSIGN_OR_RETURN(const hindsight_edit given, ReadStruct(edit, struct_size));
    RETURN_IF_ERROR(CheckEdit(given));
    v1::Command out;
    out.set_id(given.id);
    out.set_actor_id(given.actor_id);
    RETURN_IF_ERROR(FillEdit(given, out));
    match->frame.add_commands()->Swap(&out);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_attribute(hindsight_match* match, const char* attribute, double value) {
  return Guard({match, attribute}, [&] {
    auto& commands = *match->frame.mutable_commands();
    if (commands.empty() || !commands.rbegin()->has_set_attributes()) {
      return absl::FailedPreconditionError("an attribute must follow a HINDSIGHT_SET_ATTRIBUTES");
    }
    (*commands.rbegin()->mutable_set_attributes()->mutable_values())[attribute] = value;
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
