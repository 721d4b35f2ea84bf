hindsight_library(scenarios SOURCES expectation.cc mirror.cc runner.cc scenario.cc
  LINK hindsight_match hindsight_session)
