find_package(GTest CONFIG REQUIRED)

hindsight_library(test_support
  SOURCES bench/rifle_range.cc support/animated_match.cc support/fixtures.cc
          support/hopping_session.cc support/hostile_match.cc support/random_character.cc
          support/random_match.cc support/schema.cc
  LINK hindsight_replay hindsight_bots hindsight_scenarios GTest::gmock)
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
  SOURCES base/assert_test.cc content/content_cache_test.cc content/cookbook_test.cc
          content/files_test.cc content/polygon_test.cc content/table_test.cc
          content/text_test.cc
          engine/animation/bounds_test.cc engine/animation/character_test.cc
          engine/attacks/riders_test.cc engine/attacks/slits_test.cc
          engine/geometry/convex_hull_test.cc engine/geometry/shadow_test.cc
          engine/geometry/shape_test.cc
          engine/level/bvh_test.cc engine/level/level_test.cc engine/level/shapes_test.cc
          engine/match/golden_test.cc engine/match/lasting_test.cc
          engine/match/memory_test.cc engine/match/outcomes_test.cc
          engine/match/scenario_test.cc engine/match/simulation_test.cc
          engine/rewind/broad_phase_test.cc engine/rewind/history_test.cc
          engine/rewind/hitbox_cull_test.cc
          engine/rewind/timeline_test.cc engine/rules/spread_test.cc formats/recording_test.cc
          formats/result_digest_test.cc server/telemetry/telemetry_test.cc
          session/characters_test.cc session/checkpoint_test.cc support/allocations.cc
  LINK hindsight_telemetry)
set_source_files_properties(support/allocations.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

hindsight_test(tool_tests
  SOURCES tools/balance/balance_test.cc tools/doctor/doctor_test.cc tools/inspector/claims_test.cc
          tools/inspector/headline_test.cc tools/replay/disputes_test.cc
          tools/scenarios/runner_test.cc
  LINK hindsight_balance hindsight_doctor hindsight_inspector)

hindsight_library(fuzz_targets
  SOURCES fuzz/character_targets.cc fuzz/fbx_seeds.cc fuzz/file_targets.cc fuzz/targets.cc
  LINK hindsight_test_support hindsight_sdk_remote)
if(HINDSIGHT_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.cc)
  add_executable(fuzz_seeds fuzz/seeds.cc)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzzer PRIVATE hindsight_fuzz_targets)
  target_link_libraries(fuzz_seeds PRIVATE hindsight_fuzz_targets)
endif()

# No gRPC is linked here, so ThreadSanitizer can run it.
hindsight_test(sdk_tests
  SOURCES client_sdk/c_api_test.cc client_sdk/c_structs_test.cc client_sdk/embedded_test.cc client_sdk/failover_test.cc
          client_sdk/failover_traces_test.cc client_sdk/helpers_test.cc client_sdk/stream_pool_test.cc
          client_sdk/tick_sample_test.cc formats/cxx_api1_test.cc formats/format1_test.cc
          formats/format2_test.cc fuzz/targets_test.cc server/rpc/threads_test.cc
  LINK hindsight_c_objects hindsight_embedded hindsight_fuzz_targets hindsight_rpc_support
       hindsight_sdk_remote)

hindsight_library(test_processes
  SOURCES chaos/chaos.cc chaos/fleet.cc support/certificates.cc support/process.cc
  LINK hindsight_client hindsight_load hindsight_sdk_engine hindsight_test_support)
target_compile_definitions(hindsight_test_processes PUBLIC HINDSIGHT_PROGRAM="$<TARGET_FILE:hindsight>")

add_executable(forking_game client_sdk/forking_game.cc)
hindsight_configure(forking_game)
target_link_libraries(forking_game PRIVATE Hindsight::client)

hindsight_test(integration_tests
  SOURCES client_sdk/fork_test.cc server/rpc/lanes_test.cc server/rpc/moves_test.cc
          server/rpc/security_test.cc
          server/rpc/service_test.cc server/rpc/staying_up_test.cc tools/cli/cli_test.cc
          tools/load/load_test.cc
  LINK hindsight_grpc_proto hindsight_health_proto hindsight_test_processes)
target_compile_definitions(integration_tests PRIVATE HINDSIGHT_FORKING_GAME="$<TARGET_FILE:forking_game>")
add_dependencies(integration_tests forking_game hindsight)

add_executable(chaos chaos/chaos_main.cc)
hindsight_configure(chaos)
target_link_libraries(chaos PRIVATE hindsight_test_processes)

find_package(Bullet MODULE REQUIRED)
find_package(embree CONFIG REQUIRED)
add_executable(bench
  bench/bullet_contender.cc bench/embree_contender.cc bench/engine_figures.cc bench/grpc_echo.cc
  bench/history_contender.cc bench/level_figures.cc bench/main.cc bench/pacer.cc
  bench/peer_figures.cc bench/recorded_match.cc bench/ring_contender.cc bench/service_carrier.cc
  bench/socket_echo.cc bench/traces.cc bench/transport_figures.cc)
hindsight_configure(bench)
target_compile_definitions(bench PRIVATE HINDSIGHT_EMBREE=${EMBREE_VERSION_MAJOR})
target_include_directories(bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bench PRIVATE
  hindsight_rpc hindsight_test_processes CLI11::CLI11 embree gRPC::grpc++ ${BULLET_LIBRARIES})
add_dependencies(bench hindsight)
add_test(NAME bench_peers_agree COMMAND bench --quick --only peers)

# Built here for the compiler's warnings and the linter. packaging/package_test.py runs them.
function(hindsight_example name source library)
  add_executable(${name} "${PROJECT_SOURCE_DIR}/client_sdk/examples/${source}")
  hindsight_configure(${name})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()
hindsight_example(game_health game_health.cc Hindsight::client)
hindsight_example(headshot headshot.c Hindsight::c)
hindsight_example(service_health service_health.cc Hindsight::client)
add_executable(ask packaging/ask.c)
hindsight_configure(ask)
target_link_libraries(ask PRIVATE Hindsight::c_embedded)

# Debian's own Python, since that is the one that has its python3-* packages. It is not searched
# for, because `./dev demo` may configure the build before `./dev test` installs it.
set(HINDSIGHT_PYTHON /usr/bin/python3 CACHE FILEPATH "Runs the tests that are written in Python")
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS python_tests)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME ${name} COMMAND "${HINDSIGHT_PYTHON}" -B "${script}" $<TARGET_FILE:hindsight>
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endforeach()

add_test(NAME node_build COMMAND "${PROJECT_SOURCE_DIR}/tools/scripts/build-node.sh")
set_tests_properties(node_build PROPERTIES FIXTURES_SETUP node TIMEOUT 1200)
function(hindsight_node_test name)
  add_test(NAME ${name} COMMAND node ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED node TIMEOUT 1200 ENVIRONMENT HINDSIGHT_BINARY=$<TARGET_FILE:hindsight>)
endfunction()
file(GLOB typescript_tests CONFIGURE_DEPENDS client_sdk/typescript/*.test.js)
hindsight_node_test(typescript_tests --test ${typescript_tests})
hindsight_node_test(node_bench_runs tests/bench/node_tick.js --quick)
hindsight_node_test(play_tests tests/tools/play/play.test.js)
# It plays in real time, and another test's load would be lag.
set_tests_properties(play_tests PROPERTIES RUN_SERIAL ON)

# ./dev unpacks Prometheus and HAProxy there, since installing them would start them.
set(unpacked "${PROJECT_SOURCE_DIR}/build-programs/usr")
get_property(all_tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${all_tests} PROPERTIES
  ENVIRONMENT_MODIFICATION "PATH=path_list_append:${unpacked}/bin:${unpacked}/sbin")
