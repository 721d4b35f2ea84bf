hindsight_library(level SOURCES bvh.cc bvh_node.cc heightfield.cc level.cc solids.cc walls.cc
  LINK hindsight_geometry absl::function_ref absl::inlined_vector absl::strings)
