# Stands in for gRPC's own package file in the sealed build, since Debian's names only shared libraries.
# Abseil and RE2 come from HINDSIGHT_SEALED_PREFIX, where tools/scripts/sealed.sh has rebuilt them.
file(GLOB archives "${HINDSIGHT_SEALED_PREFIX}/lib/libabsl_*.a" "${HINDSIGHT_SEALED_PREFIX}/lib/libre2.a")
foreach(name grpc++ grpc gpr upb address_sorting ssl crypto)
  find_library(static_${name} lib${name}.a REQUIRED)
  list(APPEND archives "${static_${name}}")
endforeach()

add_library(gRPC::grpc++ INTERFACE IMPORTED)
target_link_libraries(gRPC::grpc++ INTERFACE
  -Wl,--start-group ${archives} -Wl,--end-group protobuf::libprotobuf cares z ${CMAKE_DL_LIBS})
# A symbol left undefined would be taken from the host.
target_link_options(gRPC::grpc++ INTERFACE "LINKER:-z,defs,--gc-sections")
