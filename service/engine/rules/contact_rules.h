// What pellets do at what they meet, and what obstacles let through.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "service/engine/rules/outcome_rules.h"

namespace hindsight {

enum class ContactKind : uint8_t { kLevel, kEnemy, kAlly, kObstacle };
inline constexpr size_t kContactKinds = 4;

enum class Response : uint8_t { kStop, kBounce, kStick, kPierce, kPass };

struct ContactRule {
  Response response = Response::kStop;
  // 0: no limit.
  uint32_t times = 0;
  double damage_scale = 1;
  // False for a grenade's own way of bouncing.
  bool strikes = true;
};

class ContactRules {
 public:
  ContactRule& operator[](ContactKind kind) { return rules_[static_cast<size_t>(kind)]; }
  const ContactRule& operator[](ContactKind kind) const {
    return rules_[static_cast<size_t>(kind)];
  }

  bool Passes(ContactKind kind) const { return (*this)[kind].response == Response::kPass; }
  bool passes_bodies() const { return Passes(ContactKind::kEnemy) && Passes(ContactKind::kAlly); }
  bool Has(Response response) const {
    return std::any_of(rules_.begin(), rules_.end(),
                       [&](const ContactRule& rule) { return rule.response == response; });
  }

 private:
  std::array<ContactRule, kContactKinds> rules_;
};

// What an obstacle may be in the way of.
enum class Passage : uint8_t {
  // A pellet or a blade.
  kShot,
  // The line to an origin or to a blade's victim, or a ray query. `shots_pass_allies` does not open
  // it.
  kLineOfFire,
  kGrenade,
  kBlast,
  kSight,
  // A query for whatever is there.
  kOverlap,
};

class BlockRules {
 public:
  // It blocks everything for everyone.
  BlockRules() { sides_.fill({.allies = true, .enemies = true}); }

  Sides& operator[](Passage passage) { return sides_[static_cast<size_t>(passage)]; }
  const Sides& operator[](Passage passage) const { return sides_[static_cast<size_t>(passage)]; }

 private:
  std::array<Sides, static_cast<size_t>(Passage::kOverlap) + 1> sides_;
};

}  // namespace hindsight
