hindsight_library(state SOURCES inventory.cc timers.cc world.cc
  LINK hindsight_level hindsight_rewind hindsight_rules)
