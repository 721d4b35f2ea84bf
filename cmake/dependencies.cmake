# Finds only what the chosen parts need: a remote client has no mesh readers, an embedded one no gRPC.

if(HINDSIGHT_SERVER AND NOT (HINDSIGHT_REMOTE AND HINDSIGHT_EMBEDDED))
  message(FATAL_ERROR "HINDSIGHT_SERVER needs HINDSIGHT_REMOTE and HINDSIGHT_EMBEDDED")
endif()
if(HINDSIGHT_TESTS AND NOT HINDSIGHT_SERVER)
  message(FATAL_ERROR "HINDSIGHT_TESTS needs HINDSIGHT_SERVER")
endif()

find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
# Debian has no package file for Protobuf, and gRPC's expects Protobuf to be found already.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(zstd CONFIG REQUIRED)
find_path(HINDSIGHT_PROTOZERO_DIR protozero/pbf_reader.hpp REQUIRED
          DOC "Where the headers of protozero are, as in Debian's libprotozero-dev")
find_path(HINDSIGHT_ICU_DIR unicode/utf8.h REQUIRED
          DOC "Where the headers of ICU are. A remote client uses a macro, and links none of it.")

# Linked statically it takes a little less CPU, but would miss the distribution's security updates.
if(HINDSIGHT_REMOTE)
  find_package(gRPC CONFIG REQUIRED)
endif()

if(HINDSIGHT_EMBEDDED)
  find_package(Iconv REQUIRED)
  find_package(ICU REQUIRED COMPONENTS uc)
  find_package(hwy CONFIG REQUIRED)
  find_package(assimp CONFIG REQUIRED)
  find_package(ZLIB REQUIRED)
  find_path(HINDSIGHT_TINYGLTF_DIR tiny_gltf.h REQUIRED
            DOC "Where the header of tinygltf is, as in Debian's libtinygltf-dev")
  find_package(meshoptimizer CONFIG REQUIRED)
  find_package(draco CONFIG REQUIRED)
  find_package(nlohmann_json CONFIG REQUIRED)
  find_package(pugixml CONFIG REQUIRED)
  # Debian's package file for libzip fails unless its command-line tools are installed too.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
  find_package(yaml-cpp CONFIG REQUIRED)
  if(TARGET yaml-cpp::yaml-cpp)
    set(HINDSIGHT_YAML_TARGET yaml-cpp::yaml-cpp)
  else()
    set(HINDSIGHT_YAML_TARGET yaml-cpp)
  endif()
endif()

if(HINDSIGHT_SERVER)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto SSL)
  pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
  find_package(prometheus-cpp CONFIG REQUIRED)
  find_package(CLI11 CONFIG REQUIRED)
endif()
