# Rules hold bodies, so a remote client needs this much, and no Highway.
hindsight_library(body SOURCES body.cc LINK hindsight_animation hindsight_geometry)
if(NOT HINDSIGHT_EMBEDDED)
  return()
endif()

# Highway includes these once for each CPU target.
set(kernels internal/box_kernels.cc internal/cull_kernels.cc internal/ingest_kernels.cc internal/ray_kernel.cc)
hindsight_library(rewind
  SOURCES history.cc history_casts.cc hitbox_cull.cc motion.cc posed_body.cc
          internal/animated_ray.cc internal/appearances.cc internal/box_tree.cc internal/broad_phase.cc internal/hitbox_sweep.cc
          internal/pose_cache.cc internal/track.cc ${kernels}
  LINK hindsight_body hwy::hwy absl::function_ref absl::inlined_vector)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It passes 32-byte vectors on every target, but only to functions that are always inlined.
set_source_files_properties(internal/ray_kernel.cc PROPERTIES COMPILE_OPTIONS -Wno-psabi)
