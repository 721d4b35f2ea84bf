hindsight_library(session SOURCES checkpoint.cc session.cc
  LINK hindsight_content hindsight_match hindsight_formats)
