hindsight_library(doctor
  SOURCES aims.cc body_checks.cc clamps.cc corrections.cc doctor.cc stamp_error.cc
  LINK hindsight_replay)
