#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/strings/string_view.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/state/match_state.h"
#include "service/engine/state/trace.h"

namespace hindsight {

using ActionCue = v1::CosmeticBatch::ActionCue;
using FlightCue = v1::CosmeticBatch::Flight;
using ShotCue = v1::CosmeticBatch::Shot;

// Who did something to whom, and with what. A Hit and a Damage both begin with it.
struct Attribution {
  const Credit& credit;
  const Actor& target;
  v1::Cause cause;
  // As Hit.weapon.
  absl::string_view weapon;
};

// The only way into a frame's result. It has no way to read one, so no rule can come to depend on
// how results are laid out. A method that returns its entry leaves the rest of it to the caller.
class ResultWriter {
 public:
  // All must outlive it. `observer` may be null.
  ResultWriter(const Rules& rules, v1::FrameResult& result, TraceObserver* observer)
      : rules_(rules), result_(result), observer_(observer) {}

  v1::Verdict& AddVerdict(uint64_t command_id);
  void AddProblem(v1::Problem::Kind kind, uint32_t actor_id, std::string detail);
  v1::Hit& AddHit(const Attribution& attribution);
  v1::Damage& AddDamage(const Attribution& attribution, double amount);
  void AddHealing(const Attribution& attribution, Index vital, double amount);
  v1::ActorChange& AddChange(const Actor& actor);
  void AddPoolChange(Index pool, uint32_t left);

  ShotCue& AddShot(const Credit& credit, const WeaponRules& weapon, const Vec3& origin);
  // With no muzzle flash.
  ShotCue& AddImpacts(const Credit& credit, const WeaponRules& weapon, const Vec3& origin);
  // The last entry if it is this shot's, and otherwise as AddImpacts.
  ShotCue& ContinueShot(const Credit& credit, const WeaponRules& weapon, const Vec3& origin);
  FlightCue& AddFlight(FlightCue::Kind kind, const Projectile& projectile, int64_t time_us,
                       const Vec3& position);
  void AddDetonation(const Credit& credit, const WeaponRules& weapon, int64_t time_us,
                     const Vec3& center, double radius);
  // Its start, or its end if it is over.
  void AddAreaCue(const AreaState& area);
  void AddActionCue(ActionCue::Phase phase, const Actor& actor, const ActionRun& run,
                    int64_t time_us, Index event_tag = kNone);
  void AddReaction(const Actor& actor, const Credit& source, Index tag, const Vec3& direction);
  void AddDeath(const Actor& actor, const Credit& killer, absl::string_view weapon,
                std::span<const uint32_t> assist_ids);

  // Null unless a tool is watching.
  TraceObserver* observer() const { return observer_; }

 private:
  v1::CosmeticBatch& cosmetics() { return *result_.mutable_cosmetics(); }

  const Rules& rules_;
  v1::FrameResult& result_;
  TraceObserver* observer_;
};

void AddFactor(v1::Hit& hit, absl::string_view name, double value, double damage_after);

// `actor_id` is 0 for the level.
void AddImpact(ShotCue& shot, const Vec3& point, const Vec3& normal, const std::string& surface,
               uint32_t actor_id);

}  // namespace hindsight
