hindsight_library(load SOURCES open_loop.cc LINK hindsight_bots hindsight_sdk_core)
