hindsight_library(session SOURCES checkpoint.cc match_level.cc session.cc
  LINK hindsight_content hindsight_match hindsight_formats)
