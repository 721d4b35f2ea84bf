#include "service/engine/attacks/contacts.h"

namespace hindsight {

Response NextResponse(const WeaponRules& weapon, const Pellet& pellet, ContactKind kind) {
  const ContactRule& rule = weapon.contacts[kind];
  const auto index = static_cast<size_t>(kind);
  const bool is_used_up =
      rule.times > 0 && index < pellet.responses.size() && pellet.responses[index] >= rule.times;
  return is_used_up ? Response::kStop : rule.response;
}

Response NextResponse(const Rules& rules, const Projectile& projectile, const Actor& actor) {
  return NextResponse(rules.weapon(projectile.weapon), projectile.pellet,
                      ContactKindOf(rules, projectile.credit.team, actor));
}

Response Respond(const WeaponRules& weapon, Pellet& pellet, ContactKind kind) {
  const Response response = NextResponse(weapon, pellet, kind);
  if (response == Response::kStop) return response;
  const ContactRule& rule = weapon.contacts[kind];
  pellet.penetration_scale = std::min(pellet.penetration_scale * rule.damage_scale, kMaxFigure);
  if (rule.times > 0) {
    pellet.responses.resize(kContactKinds);
    ++pellet.responses[static_cast<size_t>(kind)];
  }
  return response;
}

}  // namespace hindsight
