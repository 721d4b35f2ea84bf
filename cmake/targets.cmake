# How every target of this project is compiled.

set(HINDSIGHT_SANITIZERS "" CACHE STRING "A value for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# One unit a folder parses the large headers once, and lets rewind's hot paths be inlined.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

if(HINDSIGHT_SANITIZERS)
  add_compile_options(-fsanitize=${HINDSIGHT_SANITIZERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${HINDSIGHT_SANITIZERS})
endif()

add_custom_target(hindsight_layers
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake"
  COMMENT "Checking the direction of includes" VERBATIM)

function(hindsight_configure target)
  add_dependencies(${target} hindsight_layers)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds differently, so results would depend on the CPU.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-fast-math -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>
    $<$<BOOL:${HINDSIGHT_WERROR}>:-Werror>)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_include_directories(${target} SYSTEM PRIVATE "${HINDSIGHT_PROTOZERO_DIR}")
endfunction()

# hindsight_library(NAME SOURCES file... [LINK target...]) makes the static library hindsight_NAME.
function(hindsight_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(hindsight_${name} STATIC ${arg_SOURCES})
  hindsight_configure(hindsight_${name})
  target_link_libraries(hindsight_${name} PUBLIC ${arg_LINK})
  if(HINDSIGHT_FUZZ)
    target_compile_options(hindsight_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()
