#pragma once

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/flight_views.h"

namespace hindsight {

// One projectile, from where it has got to up to the frame's time. Whoever ends it must then take
// it out of the match's.
class Flight {
 public:
  Flight(FrameContext& context, Projectile& projectile)
      : context_(context), projectile_(projectile), kind_(KindOf(context.rules, projectile)) {}

  // False once it has ended.
  bool Advance();

  // Ends it where it is, with no blast.
  void Vanish() const;
  // Takes one that is in the air back to a player's time, or to the start of its arc if that is
  // later. Returns the time.
  int64_t RewindTo(int64_t seen_us);
  // Ends it where `view` has it, with its blast on the actors that were there.
  void SetOff(const View& view);

  // Gives clients the arc that it has just begun: as a bounce or a rest, or as a `kind`.
  void AnnounceArc() const;
  void AnnounceArc(FlightCue::Kind kind) const;

 private:
  enum class Progress { kFliesOn, kHasNewArc, kHasEnded };

  const WeaponRules& weapon() const { return context_.rules.weapon(projectile_.weapon); }

  // These three are false if it has ended.
  bool Fly();
  bool Rest(int64_t until_us);
  bool Step(int64_t until_us);

  Progress Meet(const FlightViews& views, const FlightStep& step, PathContents ahead);
  void BounceOrStick(const FlightViews& views, const FlightStep& step, const PelletStop& impact);
  void StopAt(const FlightViews& views, const FlightStep& step, PelletStop stop) const;
  void EndInMidAir(int64_t time_us) const;
  Detonation DetonationAt(View view, const Vec3& position, const PelletStop& impact) const;
  void End(const Detonation& detonation) const;
  void AnnounceEnd(int64_t time_us, const Vec3& position) const;
  void Observe(const FlightViews& views, const PelletPath& path,
               const std::optional<PelletStop>& stop) const;

  FrameContext& context_;
  Projectile& projectile_;
  const ProjectileRules& kind_;
};

}  // namespace hindsight
