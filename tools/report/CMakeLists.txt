hindsight_library(report SOURCES text_table.cc words.cc LINK absl::str_format absl::strings)
