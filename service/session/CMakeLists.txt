hindsight_library(session SOURCES checkpoint.cc in_place.cc session.cc
  LINK hindsight_content hindsight_match hindsight_formats)
