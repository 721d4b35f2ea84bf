include("${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake")

add_subdirectory(report)
add_subdirectory(bots)
add_subdirectory(load)
add_subdirectory(replay)
add_subdirectory(inspector)
add_subdirectory(balance)
add_subdirectory(cli)
