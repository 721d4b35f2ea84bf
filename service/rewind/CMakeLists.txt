hindsight_library(rewind
  SOURCES broad_phase.cc cull_kernels.cc history.cc ingest_kernels.cc posed_body.cc raycast.cc track.cc
  LINK hindsight_geometry hwy::hwy absl::function_ref)
# Highway includes these once for each CPU target.
set_source_files_properties(cull_kernels.cc ingest_kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
