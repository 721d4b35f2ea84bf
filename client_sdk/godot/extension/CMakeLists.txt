# `./dev godot` has Godot write its header into HINDSIGHT_GODOT_INCLUDE_DIR. The extension links neither C
# library: it loads the one that a match asks for.
add_library(hindsight_godot MODULE EXCLUDE_FROM_ALL entry.cc godot_api.cc native_match.cc sealed_library.cc)
hindsight_configure(hindsight_godot)
target_include_directories(hindsight_godot PRIVATE ../../include)
target_include_directories(hindsight_godot SYSTEM PRIVATE "${HINDSIGHT_GODOT_INCLUDE_DIR}")
target_link_libraries(hindsight_godot PRIVATE ${CMAKE_DL_LIBS})
target_link_options(hindsight_godot PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/client_sdk/src/c/exports.map,-z,defs")
