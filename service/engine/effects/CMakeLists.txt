hindsight_library(effects
  SOURCES attack.cc attributes.cc damage.cc death.cc defenses.cc effects.cc runs.cc
  LINK hindsight_state)
