hindsight_library(telemetry SOURCES histogram.cc log.cc match_meter.cc metrics.cc process.cc
  LINK hindsight_session prometheus-cpp::core absl::time)
target_compile_definitions(hindsight_telemetry PUBLIC HINDSIGHT_VERSION="${PROJECT_VERSION}")
