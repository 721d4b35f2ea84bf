hindsight_library(level SOURCES bvh.cc heightfield.cc level.cc solids.cc walls.cc
  LINK hindsight_geometry embree absl::function_ref absl::inlined_vector absl::statusor absl::strings)
target_compile_definitions(hindsight_level PRIVATE HINDSIGHT_EMBREE=${EMBREE_VERSION_MAJOR})
