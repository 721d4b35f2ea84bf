# Builds the offline pages that the program writes.

find_path(HINDSIGHT_THREE_DIR three.min.js PATHS /usr/share/javascript/three REQUIRED
          DOC "Where three.js r111 is, as in Debian's libjs-three")

# hindsight_embed_page(SOURCE_FILE HTML_FILE MACRO) fills HTML_FILE with three.js and with the styles
# and scripts that are beside it and in tools/pages. In SOURCE_FILE, MACRO is the result's path, for
# `.incbin`. Call it in the folder whose target compiles SOURCE_FILE.
function(hindsight_embed_page source_file html_file macro)
  cmake_path(ABSOLUTE_PATH html_file)
  cmake_path(GET html_file PARENT_PATH page_dir)
  cmake_path(GET html_file FILENAME name)
  set(shared_dir "${PROJECT_SOURCE_DIR}/tools/pages")
  set(page "${CMAKE_CURRENT_BINARY_DIR}/${name}")

  file(GLOB parts CONFIGURE_DEPENDS
    "${shared_dir}/*.js" "${shared_dir}/*.css" "${page_dir}/*.js" "${page_dir}/*.css")
  add_custom_command(OUTPUT "${page}"
    COMMAND "${CMAKE_COMMAND}" "-DHTML=${html_file}" "-DTHREE_DIR=${HINDSIGHT_THREE_DIR}"
            "-DOUTPUT=${page}" -P "${shared_dir}/assemble.cmake"
    DEPENDS "${html_file}" ${parts} "${shared_dir}/assemble.cmake" VERBATIM)

  # Link-time optimisation would part the assembly that holds the page from the code that reads it.
  set_source_files_properties("${source_file}" PROPERTIES
    OBJECT_DEPENDS "${page}" COMPILE_DEFINITIONS "${macro}=\"${page}\""
    COMPILE_OPTIONS -fno-lto SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
