#include "service/engine/rules/compile_contacts.h"

namespace hindsight {
namespace {

using Rule = v1::Contacts::Rule;

constexpr uint32_t kMaxRicochets = 16;

Response ResponseOf(const Rule& given) {
  switch (given.response()) {
    case Rule::RESPONSE_BOUNCE:
      return Response::kBounce;
    case Rule::RESPONSE_STICK:
      return Response::kStick;
    case Rule::RESPONSE_PIERCE:
      return Response::kPierce;
    case Rule::RESPONSE_PASS:
      return Response::kPass;
    default:
      return Response::kStop;
  }
}

ContactRule CompileRule(const Place& place, const Rule& given, const v1::Weapon& weapon) {
  const ContactRule rule{ResponseOf(given), given.times(),
                         given.has_damage_scale() ? given.damage_scale() : 1};
  place.Require(given.response() != Rule::RESPONSE_UNSPECIFIED, "a response is needed");
  const bool repeats = rule.response != Response::kStop && rule.response != Response::kPass;
  place.Require(repeats || (given.times() == 0 && !given.has_damage_scale()),
                "only BOUNCE, STICK and PIERCE have `times` and `damage_scale`");
  if (!weapon.has_hitscan()) return rule;
  place.Require(rule.response != Response::kStick, "only a projectile can stick");
  place.Require(
      rule.response != Response::kBounce || (rule.times > 0 && rule.times <= kMaxRicochets),
      "a hitscan pellet that bounces needs `times`, from 1 to 16");
  return rule;
}

ContactRules DefaultContacts(const v1::Weapon& weapon, const Rules& rules) {
  ContactRules contacts;
  if (rules.source.shots_pass_allies()) contacts[ContactKind::kAlly].response = Response::kPass;
  if (!weapon.projectile().has_bounce()) return contacts;
  contacts[ContactKind::kLevel].response = Response::kBounce;
  contacts[ContactKind::kObstacle] = {.response = Response::kBounce, .strikes = false};
  contacts[ContactKind::kEnemy].response = Response::kPass;
  contacts[ContactKind::kAlly].response = Response::kPass;
  return contacts;
}

}  // namespace

ContactRules CompileContacts(const Place& place, const v1::Weapon& given, const Rules& rules) {
  ContactRules contacts = DefaultContacts(given, rules);
  const v1::Contacts& written = given.contacts();
  place.Require(!given.has_contacts() || !given.has_melee(), "a blade has no contacts");
  const auto set = [&](bool is_written, const char* field, const Rule& rule, ContactKind kind) {
    if (is_written) contacts[kind] = CompileRule(place.Field(field), rule, given);
  };
  set(written.has_level(), "level", written.level(), ContactKind::kLevel);
  set(written.has_enemy(), "enemy", written.enemy(), ContactKind::kEnemy);
  set(written.has_ally(), "ally", written.ally(), ContactKind::kAlly);
  set(written.has_obstacle(), "obstacle", written.obstacle(), ContactKind::kObstacle);

  // A ball that had used up its count would be stopped by the wall that it was still in.
  const ContactRule& level = contacts[ContactKind::kLevel];
  place.Field("level.times")
      .Require(level.response != Response::kPierce || level.times == 0 ||
                   given.projectile().radius() == 0,
               "only a pellet with no radius can count the walls that it pierces");
  return contacts;
}

bool MakesDirectHits(const v1::Weapon& weapon) {
  const auto strikes = [](const Rule& rule) {
    return rule.response() != Rule::RESPONSE_UNSPECIFIED && rule.response() != Rule::RESPONSE_PASS;
  };
  const v1::Contacts& contacts = weapon.contacts();
  return !weapon.projectile().has_bounce() || strikes(contacts.enemy()) ||
         strikes(contacts.ally()) || strikes(contacts.obstacle());
}

}  // namespace hindsight
