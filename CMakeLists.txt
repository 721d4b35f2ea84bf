cmake_minimum_required(VERSION 3.22)
project(Hindsight VERSION 1.0.0 DESCRIPTION "Lag-compensated combat resolution" LANGUAGES C CXX)

option(HINDSIGHT_REMOTE "Build the SDK's client for a remote service" ON)
option(HINDSIGHT_EMBEDDED "Build the SDK with the engine inside" ${PROJECT_IS_TOP_LEVEL})
option(HINDSIGHT_SERVER "Build the hindsight program" ${PROJECT_IS_TOP_LEVEL})
option(HINDSIGHT_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HINDSIGHT_FUZZ "Build the libFuzzer targets (Clang only)" OFF)
option(HINDSIGHT_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(deploy/cmake/targets.cmake)
include(deploy/cmake/dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(service)
