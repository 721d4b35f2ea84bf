# Highway includes these once for each CPU target.
set(kernels box_kernels.cc ingest_kernels.cc ray_kernel.cc)
hindsight_library(rewind
  SOURCES box_tree.cc broad_phase.cc exact_hit.cc history.cc part_sweep.cc posed_body.cc track.cc
          ${kernels}
  LINK hindsight_geometry hwy::hwy absl::function_ref)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
