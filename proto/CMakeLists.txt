set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
file(GLOB all_protos CONFIGURE_DEPENDS hindsight/v1/*.proto)

# All that the linter needs built.
add_custom_target(hindsight_generated)

# Makes a library of the files named. With GRPC they get service stubs too.
function(hindsight_proto_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "PROTOS;LINK")
  set(suffixes pb.cc pb.h)
  if(arg_GRPC)
    list(APPEND suffixes grpc.pb.cc grpc.pb.h)
    set(grpc_flags "--grpc_out=${generated}"
                   "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  endif()
  add_library(${target} STATIC)
  foreach(proto IN LISTS arg_PROTOS)
    list(TRANSFORM suffixes PREPEND "${generated}/${proto}." OUTPUT_VARIABLE outputs)
    add_custom_command(OUTPUT ${outputs}
      COMMAND protobuf::protoc "-I${CMAKE_CURRENT_SOURCE_DIR}" "--cpp_out=${generated}"
              ${grpc_flags} "${CMAKE_CURRENT_SOURCE_DIR}/${proto}.proto"
      DEPENDS ${proto}.proto ${all_protos} VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
    list(APPEND all_outputs ${outputs})
  endforeach()
  add_custom_target(${target}_sources DEPENDS ${all_outputs})
  add_dependencies(${target} ${target}_sources)
  add_dependencies(hindsight_generated ${target}_sources)
  # Generated files reuse names of internal linkage, so they cannot share a unit.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -w)
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${generated}>")
  target_link_libraries(${target} PUBLIC ${arg_LINK})
endfunction()

set(messages actions animation character checkpoint client commands conversation cosmetics effects files frame
             geometry inspection items options outcomes preview queries results ruleset setup)
list(TRANSFORM messages PREPEND hindsight/v1/)
hindsight_proto_library(hindsight_proto PROTOS ${messages} LINK protobuf::libprotobuf)

if(HINDSIGHT_SERVER)
  hindsight_proto_library(hindsight_grpc_proto GRPC PROTOS hindsight/v1/service
                          LINK hindsight_proto gRPC::grpc++)
  hindsight_proto_library(hindsight_health_proto GRPC PROTOS grpc/health/v1/health
                          LINK protobuf::libprotobuf gRPC::grpc++)
endif()

set(HINDSIGHT_GENERATED_DIR "${generated}" PARENT_SCOPE)
