hindsight_library(rewind
  SOURCES broad_phase.cc history.cc kernels.cc posed_body.cc track.cc
  LINK hindsight_geometry hwy::hwy absl::function_ref)
# Highway includes this file once for each CPU target.
set_source_files_properties(kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
