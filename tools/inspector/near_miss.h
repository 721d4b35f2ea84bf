#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/engine/state/trace.h"

namespace hindsight {

// What was in an attack's way.
struct Cover {
  // A surface, or an actor.
  std::string name;
  Vec3 point;
  std::optional<Slot> actor;
};
Cover CoverOf(const Scene& scene, const Obstruction& obstruction, const Vec3& point);

// The nearest points of a line and a body.
struct Clearing {
  uint32_t hitbox = 0;
  // Between their surfaces. 0 if they touch.
  double gap = 0;
  Vec3 on_path;
  Vec3 on_hitbox;
};

// How an attack failed to strike one body.
struct NearMiss {
  enum class Kind : uint8_t {
    // It went past, or fell short.
    kWide,
    kCovered,
    // A ray that was on line.
    kOutOfRange,
    kOutOfReach,
    kOutsideArc,
    kAlreadyStruck,
    kDead,
    // It went through a body that it was told to ignore, or a hitbox that was hidden.
    kIgnored,
    kHidden,
    kOutOfBlast,
    kSheltered,
    // It was in the blast, whose rules leave it out.
    kSpared,
  };

  Kind kind = Kind::kWide;
  // Nothing for a blast.
  std::optional<Trace::Kind> by;
  Slot slot = 0;
  uint32_t actor_id = 0;
  std::string hitbox;
  Clearing clearing;
  // The way that the attack was going.
  Vec3 heading;
  // It comes from a BlockedLine, and so is certain.
  bool is_blocked_line = false;
  // For a ray that left the muzzle.
  bool is_first_leg = false;
  // For one that spread took off its aim: how the aim itself stood, and to which hitbox.
  std::optional<Clearing> of_aim;
  std::string hitbox_of_aim;
  std::optional<Cover> cover;
  // Of a ray or a blast: how far it reaches, and how far the body was.
  double reach = 0;
  double distance = 0;
  // How long before the time seen the body had died.
  int64_t dead_for_us = 0;
  // In metres. The lowest explains the miss best.
  double score = 0;
};

// Keeps the best explanation of why one attack has struck nobody. Each Consider takes an event of
// the frame just played, and is true if that is now the best.
class NearMissSearch {
 public:
  // `swing_id` is a Sweep's.
  NearMissSearch(std::vector<uint32_t> ignored_ids, std::optional<uint64_t> swing_id);

  // `aim` is the shot's, if it has one.
  bool Consider(const Trace& trace, const std::optional<Ray>& aim);
  bool Consider(const BlastTrace& blast);
  bool Consider(const BlockedLine& line);

  const std::optional<NearMiss>& best() const { return best_; }

 private:
  // Whether the attack could have been meant for it.
  bool IsCandidate(const View& view, const Credit& credit, Index weapon, const Actor& actor) const;
  std::optional<NearMiss> MissOfPellet(const Trace& trace, const Actor& actor,
                                       const std::optional<Ray>& aim) const;
  std::optional<NearMiss> MissOfSwing(const Trace& trace, const Actor& actor) const;
  // Whether nothing in the body's box can be near enough to the segment to matter.
  bool IsTooFar(const Rules& rules, const PosedBody& pose, const Vec3& from, const Vec3& to,
                double radius) const;
  bool Keep(const View& view, const Actor& actor, std::optional<NearMiss> miss);

  // In order.
  std::vector<uint32_t> ignored_ids_;
  std::optional<uint64_t> swing_id_;
  std::optional<NearMiss> best_;
  // The actor that a projectile had yet to pass as this step began.
  uint32_t passing_id_ = 0;
};

}  // namespace hindsight
