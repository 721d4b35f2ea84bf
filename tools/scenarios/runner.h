#pragma once

#include "service/session/session.h"
#include "tools/scenarios/expectation.h"
#include "tools/scenarios/scenario.h"

namespace hindsight {

// Sees each play of a scenario, for checks of its own.
class ScenarioWitness {
 public:
  virtual ~ScenarioWitness() = default;
  virtual void OnOpen(const v1::MatchSetup& setup) = 0;
  virtual void OnFrame(const v1::Frame& frame, const v1::FrameResult& result) = 0;
};

// Plays it at each of its tick rates, up to the first at which it does not hold. The host's
// `max_simulate_frames` bounds each play. `witness` may be null.
Mismatches RunScenario(const Scenario& scenario, const SessionHost& host,
                       ScenarioWitness* witness = nullptr);

}  // namespace hindsight
