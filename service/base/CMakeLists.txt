hindsight_library(base SOURCES portable_math.cc quoted.cc LINK absl::strings)
