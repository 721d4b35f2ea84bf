# Highway includes these once for each CPU target.
set(kernels box_kernels.cc ingest_kernels.cc ray_kernel.cc)
hindsight_library(rewind
  SOURCES box_tree.cc broad_phase.cc history.cc part_sweep.cc posed_body.cc track.cc
          ${kernels}
  LINK hindsight_geometry hwy::hwy absl::function_ref)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It passes 32-byte vectors on every target, but only to functions that are always inlined.
set_source_files_properties(ray_kernel.cc PROPERTIES COMPILE_OPTIONS -Wno-psabi)
