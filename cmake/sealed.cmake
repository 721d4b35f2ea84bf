# The sealed libraries: the same objects as the usual C libraries, linked with archives in place of shared
# libraries. tools/scripts/static-libraries.sh leaves those that Debian lacks in HINDSIGHT_SEALED_ARCHIVES.
file(GLOB rebuilt_archives CONFIGURE_DEPENDS "${HINDSIGHT_SEALED_ARCHIVES}/*.a")
set(HINDSIGHT_SEALED_DIR "${PROJECT_SOURCE_DIR}/build-sealed/lib")
set(sealed_core proto base formats geometry animation body rules sdk_core)

# hindsight_sealed(FILE PARTS hindsight_library... ARCHIVES system_library...) makes the target sealed_FILE.
function(hindsight_sealed file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PARTS;ARCHIVES")
  add_library(sealed_${file} SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:hindsight_c_objects>)
  # By file, since a target would bring its shared libraries along.
  set(archives ${rebuilt_archives})
  foreach(part IN LISTS sealed_core arg_PARTS)
    add_dependencies(sealed_${file} hindsight_${part})
    list(APPEND archives "$<TARGET_FILE:hindsight_${part}>")
  endforeach()
  foreach(name IN LISTS arg_ARCHIVES)
    find_library(static_${name} lib${name}.a REQUIRED)
    list(APPEND archives "${static_${name}}")
  endforeach()
  target_link_libraries(sealed_${file} PRIVATE -Wl,--start-group ${archives} -Wl,--end-group)
  # A symbol left undefined would be taken from the host.
  set(exports "${PROJECT_SOURCE_DIR}/client_sdk/src/c/exports.map")
  target_link_options(sealed_${file} PRIVATE
    "LINKER:--version-script=${exports},-z,nodelete,-z,defs,--gc-sections,--strip-all")
  set_target_properties(sealed_${file} PROPERTIES
    OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY "${HINDSIGHT_SEALED_DIR}" LINK_DEPENDS "${exports}"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

hindsight_sealed(hindsight
  PARTS sdk_remote sdk_grpc client
  ARCHIVES grpc++ grpc gpr upb address_sorting ssl crypto cares z zstd)
hindsight_sealed(hindsight_embedded
  PARTS rewind level state effects attacks match content_files without_readers levels characters tables content
        session sdk_engine embedded
  ARCHIVES zstd)
