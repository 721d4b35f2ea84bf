hindsight_library(replay SOURCES comparison.cc player_report.cc replay.cc
  LINK hindsight_report hindsight_session)
