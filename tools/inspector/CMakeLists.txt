find_path(HINDSIGHT_THREE_DIR three.min.js PATHS /usr/share/javascript/three REQUIRED
          DOC "Where three.js r111 is, as in Debian's libjs-three")

file(GLOB page_sources CONFIGURE_DEPENDS page/*.js page/*.css page/*.html)
set(page "${CMAKE_CURRENT_BINARY_DIR}/inspector.html")
add_custom_command(OUTPUT "${page}"
  COMMAND "${CMAKE_COMMAND}" "-DPAGE_DIR=${CMAKE_CURRENT_SOURCE_DIR}/page"
          "-DTHREE_DIR=${HINDSIGHT_THREE_DIR}" "-DOUTPUT=${page}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/assemble_page.cmake"
  DEPENDS ${page_sources} assemble_page.cmake VERBATIM)

hindsight_library(inspector SOURCES inspector.cc inspector_page.cc near_miss.cc LINK hindsight_replay)
# Link-time optimisation would part the assembly that holds the page from the code that reads it.
set_source_files_properties(inspector_page.cc PROPERTIES
  OBJECT_DEPENDS "${page}" COMPILE_DEFINITIONS "HINDSIGHT_INSPECTOR_PAGE=\"${page}\""
  COMPILE_OPTIONS -fno-lto SKIP_UNITY_BUILD_INCLUSION ON)
