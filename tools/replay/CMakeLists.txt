hindsight_library(replay
  SOURCES attacks.cc comparison.cc player_report.cc recent_past.cc replay.cc rerun.cc
  LINK hindsight_report hindsight_session)
