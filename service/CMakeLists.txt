# Each folder is one target, and uses only the folders above it.
add_subdirectory(geometry)
add_subdirectory(rules)
if(HINDSIGHT_EMBEDDED)
  add_subdirectory(rewind)
  add_subdirectory(level)
endif()
