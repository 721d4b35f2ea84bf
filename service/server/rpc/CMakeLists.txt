# These know no gRPC, so ThreadSanitizer can check them.
hindsight_library(rpc_support
  SOURCES addresses.cc cores.cc thread_pool.cc tokens.cc watchdog.cc
  LINK hindsight_content)

hindsight_library(rpc
  SOURCES call.cc certificates.cc content_loader.cc health_service.cc lane_call.cc
          library_logs.cc listener.cc match_call.cc server.cc shared_stream_call.cc simulate_call.cc
          stream_call.cc tls_files.cc worker.cc
  LINK hindsight_rpc_support hindsight_telemetry)
target_link_libraries(hindsight_rpc PRIVATE hindsight_grpc_proto hindsight_health_proto
  absl::synchronization OpenSSL::SSL
  # Nothing refers to the service's schema or the reflection library by name: they register as they load.
  $<TARGET_OBJECTS:hindsight_grpc_proto>
  "-Wl,--push-state,--no-as-needed" gRPC::grpc++_reflection "-Wl,--pop-state")
if(TARGET absl::log_initialize)
  target_link_libraries(hindsight_rpc PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
