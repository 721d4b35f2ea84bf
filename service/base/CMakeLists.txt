hindsight_library(base SOURCES portable_math.cc)
