add_executable(hindsight
  balance.cc check.cc common.cc demo.cc doctor.cc import.cc inspect.cc level_summary.cc load.cc
  main.cc prepare.cc replay.cc serve.cc simulate.cc test.cc)
hindsight_configure(hindsight)
# It keeps the C library's malloc. mimalloc is a little quicker, but grants the absurd sizes that a
# damaged level file can ask for.
target_link_libraries(hindsight PRIVATE
  hindsight_balance hindsight_client hindsight_doctor hindsight_import hindsight_inspector
  hindsight_load hindsight_rpc hindsight_scenarios CLI11::CLI11)

# The program looks for the samples here in the build tree too.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/hindsight")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/deploy/content" "${PROJECT_BINARY_DIR}/share/hindsight/content" SYMBOLIC)
