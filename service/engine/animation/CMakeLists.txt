hindsight_library(animation
  SOURCES animator.cc blend_space.cc character.cc clip.cc keyframes.cc playback.cc poser.cc
  LINK hindsight_base hindsight_proto absl::inlined_vector absl::statusor absl::strings)
