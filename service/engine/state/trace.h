// What attacks do on their way, for tools that explain them. None of it is in a result.
#pragma once

#include <cstdint>
#include <optional>

#include "hindsight/v1/results.pb.h"
#include "service/engine/state/view.h"

namespace hindsight {

// A weapon's pellets leave.
struct Departure {
  Credit credit;
  Index weapon = kNone;
  Vec3 origin;
  // Before any spread. Zero if the game gave only pellets.
  Vec3 aim;
  View view;
};

// What a pellet stopped in, bounced off or stuck to. With neither, it is the game's own level.
struct Obstruction {
  std::optional<Slot> actor;
  std::optional<uint32_t> primitive;
};

// One straight piece of an attack.
struct Trace {
  enum class Kind : uint8_t {
    kRay,
    kFlightStep,
    // A blade at one time.
    kBlade,
    // From the eye to the middle of a melee arc, at one time.
    kArc,
  };

  Credit credit;
  Kind kind = Kind::kRay;
  Index weapon = kNone;
  Vec3 from;
  Vec3 to;
  // How it met the targets, at `to`.
  View view;
  double radius = 0;
  uint32_t pellet = 0;
  std::optional<Obstruction> obstruction;
  // These two are for a projectile: which it is, and how long it took from `from`.
  uint64_t projectile_id = 0;
  int64_t duration_us = 0;
};

struct BlastTrace {
  Credit credit;
  Index weapon = kNone;
  Vec3 center;
  View view;
};

// A blade or a blast would have struck this life, had the line to it been clear.
struct BlockedLine {
  Credit credit;
  Slot target = 0;
  uint32_t hitbox = 0;
  Vec3 from;
  Vec3 to;
  View view;
  bool is_blast = false;
};

// A hit, with what the result leaves out.
struct HitTrace {
  Credit credit;
  Slot target = 0;
  // It is whole once the frame is over.
  const v1::Hit* hit = nullptr;
  // Of the moment that was struck.
  View view;
};

// It cannot change a result. What it is given stays valid until the next frame.
class TraceObserver {
 public:
  virtual ~TraceObserver() = default;
  virtual void OnDeparture(const Departure& /*departure*/) {}
  virtual void OnTrace(const Trace& /*trace*/) {}
  virtual void OnBlast(const BlastTrace& /*blast*/) {}
  virtual void OnBlockedLine(const BlockedLine& /*line*/) {}
  virtual void OnHit(const HitTrace& /*hit*/) {}
};

}  // namespace hindsight
