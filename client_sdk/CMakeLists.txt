# All that the two builds share. It has no gRPC and no engine.
hindsight_library(sdk_core
  SOURCES src/core/backend.cc src/core/client.cc src/core/cosmetic_packer.cc
          src/core/cosmetic_unpacker.cc src/core/packed_bones.cc src/core/packed_poses.cc
          src/core/prediction.cc src/core/valid_text.cc
  LINK hindsight_formats hindsight_rules)
target_include_directories(hindsight_sdk_core SYSTEM PRIVATE "${HINDSIGHT_ICU_DIR}")
target_include_directories(hindsight_sdk_core PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

add_library(hindsight_c_objects OBJECT
  src/c/c_changes.cc src/c/c_client.cc src/c/c_commands.cc src/c/c_cosmetics.cc src/c/c_edits.cc
  src/c/c_poses.cc src/c/c_results.cc src/c/c_verdicts.cc)
hindsight_configure(hindsight_c_objects)
target_link_libraries(hindsight_c_objects PRIVATE hindsight_sdk_core absl::function_ref)
target_compile_definitions(hindsight_c_objects PRIVATE HINDSIGHT_VERSION="${PROJECT_VERSION}")

# Makes Hindsight::NAME for C++, and Hindsight::C_NAME, the shared library FILE, for C.
function(hindsight_sdk_build name c_name file create_source backend)
  hindsight_library(${name} SOURCES ${create_source} LINK ${backend})
  add_library(Hindsight::${name} ALIAS hindsight_${name})

  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/src/c/exports.map")
  add_library(hindsight_${c_name} SHARED $<TARGET_OBJECTS:hindsight_c_objects>)
  add_library(Hindsight::${c_name} ALIAS hindsight_${c_name})
  target_link_libraries(hindsight_${c_name} PRIVATE hindsight_${name})
  target_include_directories(hindsight_${c_name} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  # Protobuf and gRPC keep threads and registries that cannot be unloaded.
  target_link_options(hindsight_${c_name} PRIVATE "LINKER:--version-script=${exports},-z,nodelete,--as-needed")
  set_target_properties(hindsight_${c_name} PROPERTIES
    OUTPUT_NAME ${file} LINK_DEPENDS "${exports}"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

if(HINDSIGHT_REMOTE)
  # Failover knows no gRPC, so it can be tested with no network, and under ThreadSanitizer.
  hindsight_library(sdk_remote
    SOURCES src/remote/address_book.cc src/remote/bearer_token.cc src/remote/failover.cc
            src/remote/failover_backend.cc src/remote/failover_moves.cc src/remote/journal.cc
            src/remote/level_copy.cc src/remote/match_recording.cc src/remote/remote_match.cc
            src/remote/shared_stream.cc src/remote/stream_pool.cc src/remote/unread_result.cc
    LINK hindsight_sdk_core)
  hindsight_library(sdk_grpc SOURCES src/remote/grpc_transport.cc LINK hindsight_sdk_remote)
  target_link_libraries(hindsight_sdk_grpc PRIVATE gRPC::grpc++)
  hindsight_sdk_build(client c hindsight src/remote/create_remote.cc hindsight_sdk_grpc)
endif()
if(HINDSIGHT_EMBEDDED)
  hindsight_library(sdk_engine SOURCES src/embedded/embedded.cc LINK hindsight_sdk_core hindsight_session)
  hindsight_sdk_build(embedded c_embedded hindsight_embedded src/embedded/create_embedded.cc hindsight_sdk_engine)
  set_target_properties(hindsight_embedded PROPERTIES OUTPUT_NAME hindsight_embedded_cxx)
endif()
if(HINDSIGHT_GODOT_INCLUDE_DIR)
  add_subdirectory(godot/extension)
endif()
