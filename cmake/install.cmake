# What `cmake --install` and CPack deliver. The component `runtime` is the program and its samples; `sdk` is
# all that a game builds against.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Hindsight")
set(data_dir "${CMAKE_INSTALL_DATADIR}/hindsight")
add_custom_target(hindsight_product)

# Installs the targets hindsight_NAME... as one part of the CMake package.
function(hindsight_export part)
  foreach(name IN LISTS ARGN)
    set_target_properties(hindsight_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS hindsight_${name} EXPORT hindsight_${part}
      LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT sdk
      ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/hindsight" COMPONENT sdk)
    add_dependencies(hindsight_product hindsight_${name})
  endforeach()
  install(EXPORT hindsight_${part} NAMESPACE Hindsight:: DESTINATION "${package_dir}" COMPONENT sdk)
endfunction()

function(hindsight_pkg_config library)
  # Relative to the file itself, so that the installed tree can be moved.
  file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/hindsight.pc.in ${library}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${library}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT sdk)
endfunction()

hindsight_export(core proto base formats geometry animation body rules sdk_core)
if(HINDSIGHT_REMOTE)
  hindsight_export(client sdk_remote sdk_grpc client)
  hindsight_export(c c)
  hindsight_pkg_config(hindsight)
  list(APPEND built_components client c)
endif()
if(HINDSIGHT_EMBEDDED)
  hindsight_export(embedded rewind level state effects attacks match content_files model_readers workbook_reader
                   levels characters tables content session sdk_engine embedded)
  hindsight_export(c_embedded c_embedded)
  hindsight_pkg_config(hindsight_embedded)
  list(APPEND built_components embedded c_embedded)
endif()

configure_file(cmake/HindsightConfig.cmake.in HindsightConfig.cmake @ONLY)
write_basic_package_version_file(HindsightConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/HindsightConfig.cmake" "${PROJECT_BINARY_DIR}/HindsightConfigVersion.cmake"
  DESTINATION "${package_dir}" COMPONENT sdk)
install(DIRECTORY client_sdk/include/hindsight "${HINDSIGHT_GENERATED_DIR}/hindsight"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" COMPONENT sdk
  FILES_MATCHING PATTERN "*.h" PATTERN "service.*" EXCLUDE)
install(DIRECTORY proto/hindsight DESTINATION "${data_dir}/proto" COMPONENT sdk)
install(FILES client_sdk/failover_traces.yaml DESTINATION "${data_dir}" COMPONENT sdk)
install(DIRECTORY client_sdk/examples client_sdk/csharp DESTINATION "${data_dir}" COMPONENT sdk)

if(HINDSIGHT_SERVER)
  add_dependencies(hindsight_product hindsight)
  install(TARGETS hindsight COMPONENT runtime)
  install(DIRECTORY deploy/content DESTINATION "${data_dir}" COMPONENT runtime)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hindsight)
set(CPACK_PACKAGE_CONTACT "The Hindsight project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only the C++ SDK needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libgrpc++-dev, protobuf-compiler-grpc, libzstd-dev, libicu-dev, libhwy-dev, libassimp-dev, \
libmeshoptimizer-dev, libdraco-dev, nlohmann-json3-dev, libpugixml-dev, libzip-dev, libyaml-cpp-dev, zlib1g-dev")
include(CPack)
