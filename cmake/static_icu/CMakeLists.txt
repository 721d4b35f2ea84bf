# tools/scripts/static-libraries.sh copies this into ICU's source. Hindsight only folds case and composes
# accents, whose tables are in ICU's code, so the 30 MB of its data are left out.
cmake_minimum_required(VERSION 3.22)
project(StaticIcu CXX)
file(GLOB sources source/common/*.cpp source/stubdata/*.cpp)
add_library(icuuc STATIC ${sources})
target_include_directories(icuuc PRIVATE source/common)
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_STATIC_IMPLEMENTATION)
# Quicker to build, and it is used only while tables load.
target_compile_options(icuuc PRIVATE -O0)
