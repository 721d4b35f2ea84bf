hindsight_library(telemetry
  SOURCES log.cc log_writer.cc match_meter.cc metrics.cc
          metrics_listener.cc process.cc
  LINK hindsight_session prometheus-cpp::core absl::time)
target_link_libraries(hindsight_telemetry PRIVATE nlohmann_json::nlohmann_json PkgConfig::microhttpd)
target_compile_definitions(hindsight_telemetry PUBLIC HINDSIGHT_VERSION="${PROJECT_VERSION}")
