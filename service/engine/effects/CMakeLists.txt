hindsight_library(effects
  SOURCES aftermath.cc attack.cc attributes.cc damage.cc death.cc defenses.cc effects.cc
          leave_areas.cc modifiers.cc outcomes.cc runs.cc thresholds.cc
  LINK hindsight_state)
