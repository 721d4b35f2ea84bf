find_package(GTest CONFIG REQUIRED)

hindsight_library(test_support
  SOURCES bench/workload.cc support/expectation.cc support/fixtures.cc support/hopping_session.cc
          support/random_match.cc
  LINK hindsight_analysis hindsight_bots GTest::gmock)
target_compile_definitions(hindsight_test_support PUBLIC HINDSIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# hindsight_test(NAME SOURCES file... LINK target...)
function(hindsight_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  hindsight_configure(${name})
  target_link_libraries(${name} PRIVATE hindsight_test_support GTest::gmock_main ${arg_LINK})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS compiled TIMEOUT 1200)
endfunction()

hindsight_test(engine_tests
  SOURCES analysis/analysis_test.cc content/files_test.cc content/table_test.cc geometry/shape_test.cc
          level/level_test.cc match/memory_test.cc match/scenario_test.cc match/simulation_test.cc
          recording/recording_test.cc rewind/history_test.cc rules/spread_test.cc
          session/checkpoint_test.cc support/allocations.cc telemetry/telemetry_test.cc
  LINK hindsight_telemetry)
set_source_files_properties(support/allocations.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
